/* SPDX-License-Identifier: MIT */
/*
 * The compute devices, and the facts that an API reports about them.
 *
 * Throughout core, an int result is 0 or a negative errno, a call that fails has changed nothing,
 * and any thread may make any call.
 */
#ifndef HALTER_CORE_DEVICE_H
#define HALTER_CORE_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum core_device_type {
	CORE_TYPE_DEFAULT, /* the user has not chosen: each API has its own default */
	CORE_TYPE_CPU,
	CORE_TYPE_GPU,
	CORE_TYPE_ACCELERATOR,
};

#define CORE_UUID_SIZE 16

#define CORE_MAX_GPUS 16
#define CORE_MAX_DEVICES (CORE_MAX_GPUS + 1)

struct core_device {
	/* NULL for the CPU. A GPU has only buffers, and kernels that need nothing but those. */
	struct core_gpu *gpu;
	uint8_t uuid[CORE_UUID_SIZE];
	uint8_t driver_uuid[CORE_UUID_SIZE];
	const char *name;
	const char *vendor;
	uint32_t vendor_id;
	enum core_device_type type;
	uint32_t units;
	uint32_t clock_mhz; /* 0 if unknown */
	uint32_t vector_bytes; /* of a native vector register */
	uint32_t group_multiple; /* local sizes whose x is a multiple of this run best */
	uint32_t max_group_size; /* in all, and in the first two dimensions */
	uint32_t max_group_depth; /* in the third */
	uint32_t max_arg_bytes; /* of a kernel's argument block */
	uint32_t memory_align; /* of every core_memory, in bytes */
	uint32_t cache_line_bytes;
	uint64_t cache_bytes;
	uint64_t memory_bytes;
	uint64_t max_alloc_bytes;
	uint64_t local_bytes; /* of one work-group */
	uint64_t timer_resolution_ns;
	bool has_fma;
	bool has_dedicated_local_memory;
	bool shares_host_memory; /* kernels can use any address of the application's */
	bool is_shared; /* with other processes, and so can its events be; it exports dma-bufs */
};

/*
 * Returns the CPU's device, which lasts as long as the process. Returns NULL, after a report of the
 * cause, if a setting is bad or the chosen kind of device cannot be opened.
 */
const struct core_device *core_device_get(void);

/* How many devices the user has asked for: at least one. Only for GPUs does this open anything. */
unsigned int core_device_count(void);

/* One of those, the GPUs first. Returns NULL as core_device_get() does, or if no GPU was found. */
const struct core_device *core_device_at(unsigned int index);

/* Whether that one is a GPU, or stands for the GPU that was not found. */
bool core_device_is_gpu(unsigned int index);

/* Whether it is a GPU that a kernel's fault has made useless to this process. */
bool core_device_is_lost(const struct core_device *any);

/* The clock of all timestamps, in nanoseconds. */
uint64_t core_device_time(void);

#endif
