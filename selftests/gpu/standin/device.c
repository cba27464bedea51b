// SPDX-License-Identifier: MIT
/* Devices and contexts. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "standin.h"

atomic_int sticky_result, running_count;

static pthread_mutex_t door = PTHREAD_MUTEX_INITIALIZER;
static __thread int context_depth;

static int setting(const char *name, int otherwise)
{
	const char *text = getenv(name);

	return text ? atoi(text) : otherwise;
}

int admit(void)
{
	pthread_mutex_lock(&door);
	pthread_mutex_unlock(&door);
	return context_depth ? sticky_result : INVALID_CONTEXT;
}

int admit_when_idle(void)
{
	pthread_mutex_lock(&door);
	while (running_count)
		usleep(100);
	pthread_mutex_unlock(&door);
	return admit();
}

int cuInit(unsigned int flags)
{
	return setting("STANDIN_GPUS", 1) ? 0 : NO_DEVICE;
}

int cuGetErrorString(int result, const char **text)
{
	*text = result == NO_DEVICE	  ? "no device is detected" :
		result == ILLEGAL_ADDRESS ? "an illegal memory access" :
					    NULL;
	return *text ? 0 : CUDA_INVALID_VALUE;
}

int cuDeviceGetCount(int *count)
{
	*count = setting("STANDIN_GPUS", 1);
	return 0;
}

int cuDeviceGet(int *device, int ordinal)
{
	*device = ordinal;
	return 0;
}

int cuDeviceGetAttribute(int *value, enum cuda_attribute attribute, int device)
{
	const int values[] = {
		[CUDA_MAX_BLOCK_THREADS] = BLOCK_THREADS,
		[CUDA_MAX_BLOCK_DEPTH] = BLOCK_DEPTH,
		[CUDA_MAX_BLOCK_SHARED_BYTES] = BLOCK_SHARED_BYTES,
		[CUDA_WARP_SIZE] = 32,
		[CUDA_MAX_BLOCK_REGISTERS] = BLOCK_REGISTERS,
		[CUDA_PROCESSORS] = PROCESSORS,
		[CUDA_HAS_UNIFIED_ADDRESSES] = 1,
		[CUDA_GENERATION] = setting("STANDIN_GENERATION", 9),
	};

	*value = values[attribute];
	return 0;
}

int cuDeviceGetName(char *name, int size, int device)
{
	snprintf(name, size, "stand-in %d", device);
	return 0;
}

int cuDeviceGetUuid_v2(uint8_t *uuid, int device)
{
	memset(uuid, device + 1, 16);
	return 0;
}

int cuDeviceTotalMem_v2(size_t *bytes, int device)
{
	*bytes = MEMORY_BYTES;
	return 0;
}

int cuCtxCreate_v2(void **context, unsigned int flags, int device)
{
	*context = &door;
	return cuCtxPushCurrent_v2(*context);
}

int cuCtxDestroy_v2(void *context)
{
	return 0;
}

int cuCtxPushCurrent_v2(void *context)
{
	if (context != &door)
		return INVALID_CONTEXT;
	context_depth++;
	return 0;
}

int cuCtxPopCurrent_v2(void **context)
{
	if (context_depth-- <= 0)
		abort();
	*context = &door;
	return 0;
}
