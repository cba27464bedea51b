// SPDX-License-Identifier: MIT
/* After a kernel's fault the driver fails every call in the same way, until the process ends. */
#include <errno.h>

#include "core/gpu/run.h"

int core_gpu_fail(struct core_event *command, int result)
{
	struct core_gpu *gpu = command->queue->gpu;

	if (!result)
		return 0;
	command->gpu_result = result;
	if (!gpu->lost) {
		gpu->lost = cuda.cuStreamSynchronize(gpu->stop_stream);
		command->has_lost_gpu = gpu->lost;
	}
	return -EIO;
}

void core_gpu_describe_failure(struct core_text *text, const struct core_event *command)
{
	const char *cause = cuda_explain(command->gpu_result);

	if (command->plan.kind == CORE_WORK_DISPATCH)
		core_text_add(text, "kernel '%s'", command->plan.launch.kernel->name);
	else
		core_text_add(text, "a command");
	if (command->has_lost_gpu)
		core_text_add(text, " faulted on the GPU (%s), which is now lost to this process",
			      cause);
	else if (command->gpu_result == command->queue->gpu->lost)
		core_text_add(text,
			      " cannot run, since an earlier fault has cost this process the GPU");
	else
		core_text_add(text, " was refused by NVIDIA's driver (%s)", cause);
}
