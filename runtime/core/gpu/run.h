/* SPDX-License-Identifier: MIT */
/* How a GPU's executor runs slices. It has claimed the GPU. */
#ifndef HALTER_CORE_GPU_RUN_H
#define HALTER_CORE_GPU_RUN_H

#include "core/gpu/gpu.h"
#include "core/job.h"
#include "core/text.h"

core_run_fn core_gpu_run_launch, core_gpu_run_copy, core_gpu_run_fill;

/* What a slice is cut into parts of. */
struct core_gpu_work {
	/* Queues *@count units from @first on @stream, or lowers that. Returns the driver's result. */
	int (*issue)(const struct core_gpu_work *work, void *stream, uint64_t first,
		     uint64_t *count);
	struct core_event *command;
	uint64_t least; /* with fewer units in a part, the GPU would not be full */
};

/* Does as a core_run_fn. Nothing is in flight when it returns. */
int core_gpu_pump(const struct core_gpu_work *work, struct core_slice *slice);

/* Notes that @result has failed @command, for its report. Returns an errno, or 0 for no failure. */
int core_gpu_fail(struct core_event *command, int result);

void core_gpu_describe_failure(struct core_text *text, const struct core_event *command);

#endif
