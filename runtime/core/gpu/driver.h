/* SPDX-License-Identifier: MIT */
/*
 * What Halter uses of NVIDIA's driver API, declared here so that building needs no SDK. Handles and
 * the GPU's addresses are plain pointers, which they are to the ABI.
 */
#ifndef HALTER_CORE_GPU_DRIVER_H
#define HALTER_CORE_GPU_DRIVER_H

#include <stddef.h>
#include <stdint.h>

#define CUDA_LIBRARY "libcuda.so.1"

/* The results that Halter tells apart. Each function below returns one, or 0. */
#define CUDA_INVALID_VALUE 1
#define CUDA_OUT_OF_MEMORY 2
#define CUDA_NOT_INITIALIZED 3
#define CUDA_NOT_READY 600

enum cuda_attribute {
	CUDA_MAX_BLOCK_THREADS = 1,
	CUDA_MAX_BLOCK_DEPTH = 4,
	CUDA_MAX_BLOCK_SHARED_BYTES = 8,
	CUDA_WARP_SIZE = 10,
	CUDA_MAX_BLOCK_REGISTERS = 12,
	CUDA_CLOCK_KHZ = 13,
	CUDA_PROCESSORS = 16,
	CUDA_L2_BYTES = 38,
	CUDA_HAS_UNIFIED_ADDRESSES = 41,
	CUDA_GENERATION = 75,
};

enum cuda_jit_option {
	CUDA_JIT_MAX_REGISTERS = 0,
	CUDA_JIT_ERROR_LOG = 5,
	CUDA_JIT_ERROR_LOG_BYTES = 6,
};

#define CUDA_MAX_DYNAMIC_SHARED_BYTES 8
#define CUDA_INPUT_PTX 1
#define CUDA_STREAM_NON_BLOCKING 1
#define CUDA_HOST_MAPPED 2
#define CUDA_MEMORY_UNIFIED 4

struct cuda_side {
	size_t x, y;
	int type;
	const void *host, *address, *array;
	size_t pitch;
};

struct cuda_rectangle {
	struct cuda_side from, to;
	size_t width, height;
};

/* Applies X to each function's symbol and parameters. */
#define CUDA_FUNCTIONS(X)                                                                          \
	X(cuInit, unsigned int flags)                                                              \
	X(cuGetErrorString, int result, const char **text)                                         \
	X(cuDeviceGetCount, int *count)                                                            \
	X(cuDeviceGet, int *device, int ordinal)                                                   \
	X(cuDeviceGetAttribute, int *value, enum cuda_attribute attribute, int device)             \
	X(cuDeviceGetName, char *name, int size, int device)                                       \
	X(cuDeviceGetUuid_v2, uint8_t *uuid, int device)                                           \
	X(cuDeviceTotalMem_v2, size_t *bytes, int device)                                          \
	X(cuCtxCreate_v2, void **context, unsigned int flags, int device)                          \
	X(cuCtxDestroy_v2, void *context)                                                          \
	X(cuCtxPushCurrent_v2, void *context)                                                      \
	X(cuCtxPopCurrent_v2, void **context)                                                      \
	X(cuStreamCreate, void **stream, unsigned int flags)                                       \
	X(cuStreamQuery, void *stream)                                                             \
	X(cuStreamSynchronize, void *stream)                                                       \
	X(cuMemAlloc_v2, void **address, size_t size)                                              \
	X(cuMemFree_v2, void *address)                                                             \
	X(cuMemHostAlloc, void **address, size_t size, unsigned int flags)                         \
	X(cuMemFreeHost, void *address)                                                            \
	X(cuMemcpyAsync, void *to, const void *from, size_t size, void *stream)                    \
	X(cuMemcpy2DAsync_v2, const struct cuda_rectangle *copy, void *stream)                     \
	X(cuMemsetD32Async, void *to, unsigned int word, size_t count, void *stream)               \
	X(cuLinkCreate_v2, unsigned int count, enum cuda_jit_option *options, uintptr_t *values,   \
	  void **link)                                                                             \
	X(cuLinkAddData_v2, void *link, int type, const void *data, size_t size, const char *name, \
	  unsigned int count, enum cuda_jit_option *options, uintptr_t *values)                    \
	X(cuLinkComplete, void *link, void **image, size_t *size)                                  \
	X(cuLinkDestroy, void *link)                                                               \
	X(cuModuleLoadData, void **module, const void *image)                                      \
	X(cuModuleUnload, void *module)                                                            \
	X(cuModuleGetFunction, void **function, void *module, const char *name)                    \
	X(cuFuncSetAttribute, void *function, int attribute, int value)                            \
	X(cuOccupancyMaxActiveBlocksPerMultiprocessor, int *blocks, void *function, int threads,   \
	  size_t shared_bytes)                                                                     \
	X(cuLaunchKernel, void *function, unsigned int blocks_x, unsigned int blocks_y,            \
	  unsigned int blocks_z, unsigned int threads_x, unsigned int threads_y,                   \
	  unsigned int threads_z, unsigned int shared_bytes, void *stream, void **params,          \
	  void **extra)

#define CUDA_MEMBER(name, ...) int (*name)(__VA_ARGS__);

struct cuda_driver {
	CUDA_FUNCTIONS(CUDA_MEMBER)
};

extern struct cuda_driver cuda;

/* Fills in the table, once. Returns NULL, or why it cannot, which lasts until the thread's next dlerror(). */
const char *cuda_load(void);

/* The driver's words for a result. */
const char *cuda_explain(int result);

#endif
