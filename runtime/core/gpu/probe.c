// SPDX-License-Identifier: MIT
/* Finds the GPUs. That makes no context, and so takes none of their memory. */
#include <stdio.h>
#include <string.h>

#include "compiler/abi.h"
#include "core/gpu/gpu.h"
#include "core/util.h"

#define NVIDIA_PCI_ID 0x10de
#define CACHE_LINE_BYTES 128

static pthread_once_t probe_once = PTHREAD_ONCE_INIT;
static struct core_gpu gpus[CORE_MAX_GPUS];
static unsigned int gpu_count;
static char absence[256];
static bool is_inherited;

static uint32_t attribute(const struct core_gpu *gpu, enum cuda_attribute name)
{
	int value = 0;

	cuda.cuDeviceGetAttribute(&value, name, gpu->handle);
	return value;
}

static void describe(struct core_gpu *gpu, size_t memory_bytes)
{
	struct core_device *device = &gpu->device;

	device->gpu = gpu;
	device->name = gpu->name;
	device->vendor = "Halter";
	device->vendor_id = NVIDIA_PCI_ID;
	device->type = CORE_TYPE_GPU;
	device->units = attribute(gpu, CUDA_PROCESSORS);
	device->clock_mhz = attribute(gpu, CUDA_CLOCK_KHZ) / 1000;
	device->vector_bytes = sizeof(float);
	device->group_multiple = attribute(gpu, CUDA_WARP_SIZE);
	device->max_group_size = attribute(gpu, CUDA_MAX_BLOCK_THREADS);
	device->max_group_depth = attribute(gpu, CUDA_MAX_BLOCK_DEPTH);
	device->max_arg_bytes = HALTER_GPU_MAX_ARG_BYTES;
	device->memory_align = HALTER_KERNEL_ALIGN;
	device->cache_line_bytes = CACHE_LINE_BYTES;
	device->cache_bytes = attribute(gpu, CUDA_L2_BYTES);
	device->memory_bytes = memory_bytes;
	device->max_alloc_bytes = memory_bytes / 2;
	device->local_bytes = attribute(gpu, CUDA_MAX_BLOCK_SHARED_BYTES);
	device->timer_resolution_ns = 1;
	device->has_fma = true;
	device->has_dedicated_local_memory = true;
	gpu->block_registers = attribute(gpu, CUDA_MAX_BLOCK_REGISTERS);
}

static int add_gpu(int ordinal)
{
	struct core_gpu *gpu = &gpus[gpu_count];
	char name[sizeof(gpu->name) - sizeof("Halter on ")];
	size_t memory_bytes;
	int result;

	result = cuda.cuDeviceGet(&gpu->handle, ordinal)			?:
			 cuda.cuDeviceGetName(name, sizeof(name), gpu->handle)	?:
			 cuda.cuDeviceGetUuid_v2(gpu->device.uuid, gpu->handle) ?:
			 cuda.cuDeviceTotalMem_v2(&memory_bytes, gpu->handle);
	if (result)
		return result;
	if (attribute(gpu, CUDA_GENERATION) < HALTER_GPU_GENERATION ||
	    !attribute(gpu, CUDA_HAS_UNIFIED_ADDRESSES)) {
		snprintf(absence, sizeof(absence),
			 "%s lacks compute capability %d.0 or unified addresses", name,
			 HALTER_GPU_GENERATION);
		return 0;
	}
	snprintf(gpu->name, sizeof(gpu->name), "Halter on %s", name);
	describe(gpu, memory_bytes);
	pthread_mutex_init(&gpu->busy, NULL);
	STAILQ_INIT(&gpu->chores);
	gpu->index = gpu_count++;
	return 0;
}

static void disown(void)
{
	is_inherited = true;
}

static void probe(void)
{
	const char *fault = cuda_load();
	int count = 0, result;

	if (fault) {
		snprintf(absence, sizeof(absence), "NVIDIA's driver cannot be loaded: %s", fault);
		return;
	}
	pthread_atfork(NULL, NULL, disown);
	result = cuda.cuInit(0) ?: cuda.cuDeviceGetCount(&count);
	for (int i = 0; i < count && gpu_count < CORE_MAX_GPUS; i++)
		result = add_gpu(i) ?: result;
	if (result || !count)
		snprintf(absence, sizeof(absence), "NVIDIA's driver says: %s",
			 result ? cuda_explain(result) : "there is no device");
}

unsigned int core_gpu_count(void)
{
	pthread_once(&probe_once, probe);
	return gpu_count;
}

struct core_gpu *core_gpu_at(unsigned int index)
{
	return &gpus[index];
}

const char *core_gpu_absence(void)
{
	pthread_once(&probe_once, probe);
	return absence;
}

bool core_gpu_is_inherited(void)
{
	return is_inherited;
}
