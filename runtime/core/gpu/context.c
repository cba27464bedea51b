// SPDX-License-Identifier: MIT
/*
 * Halter has a context of its own on each GPU that it uses. In the one that CUDA programs share, the
 * application's streams could hold up the stop, and its calls would wait for Halter's kernels.
 */
#include <string.h>

#include "compiler/abi.h"
#include "core/gpu/gpu.h"

#define STOP_BYTES ((size_t)HALTER_GPU_STOP_WORDS * HALTER_GPU_STOP_PITCH)

static pthread_mutex_t open_lock = PTHREAD_MUTEX_INITIALIZER;

/* It is a copy, since a fill may be a kernel, for which a full GPU has no room. */
int core_gpu_set_stop(struct core_gpu *gpu, bool stop)
{
	return cuda.cuMemcpyAsync(gpu->stop_words, gpu->stop_values + stop * STOP_BYTES, STOP_BYTES, gpu->stop_stream) ?:
		       cuda.cuStreamSynchronize(gpu->stop_stream);
}

static int furnish(struct core_gpu *gpu)
{
	int result = cuda.cuStreamCreate(&gpu->stop_stream, CUDA_STREAM_NON_BLOCKING) ?:
			     cuda.cuStreamCreate(&gpu->host_stream, CUDA_STREAM_NON_BLOCKING);

	for (unsigned int i = 0; i < CORE_GPU_STREAMS && !result; i++)
		result = cuda.cuStreamCreate(&gpu->streams[i], CUDA_STREAM_NON_BLOCKING);
	if (!result)
		result = cuda.cuMemAlloc_v2(&gpu->stop_words, STOP_BYTES) ?:
				 cuda.cuMemHostAlloc((void **)&gpu->stop_values, 2 * STOP_BYTES, 0);
	if (result)
		return result;
	memset(gpu->stop_values, 0, STOP_BYTES);
	memset(gpu->stop_values + STOP_BYTES, 1, STOP_BYTES);
	return core_gpu_set_stop(gpu, false);
}

static int open_context(struct core_gpu *gpu)
{
	void *context;
	int result = cuda.cuCtxCreate_v2(&context, 0, gpu->handle);

	if (result)
		return result;
	result = furnish(gpu);
	core_gpu_leave();
	if (result)
		cuda.cuCtxDestroy_v2(context);
	else
		gpu->context = context;
	return result;
}

int core_gpu_enter(struct core_gpu *gpu)
{
	int result = 0;

	if (core_gpu_is_inherited())
		return CUDA_NOT_INITIALIZED;
	if (!gpu->context) {
		pthread_mutex_lock(&open_lock);
		result = gpu->context ? 0 : open_context(gpu);
		pthread_mutex_unlock(&open_lock);
	}
	return result ?: cuda.cuCtxPushCurrent_v2(gpu->context);
}

void core_gpu_leave(void)
{
	void *context;

	cuda.cuCtxPopCurrent_v2(&context);
}
