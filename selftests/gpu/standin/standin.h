/* SPDX-License-Identifier: MIT */
/*
 * A stand-in for libcuda.so.1, after NVIDIA's documentation, with which the executor's logic is
 * tested where there is no GPU. It cannot run PTX: every kernel is the C twin of act.cl. Where the
 * documentation leaves the driver a choice, it makes the one that is worst for Halter.
 *
 * STANDIN_GPUS is how many there are (1), and STANDIN_GENERATION their compute capability (9).
 */
#ifndef HALTER_SELFTESTS_GPU_STANDIN_H
#define HALTER_SELFTESTS_GPU_STANDIN_H

#include <stdatomic.h>
#include <stdbool.h>

#include "core/gpu/driver.h"

#define DECLARE(name, ...) int name(__VA_ARGS__);
CUDA_FUNCTIONS(DECLARE)
int cuMemGetInfo_v2(size_t *free_bytes, size_t *total_bytes);

#define NO_DEVICE 100
#define INVALID_CONTEXT 201
#define INVALID_PTX 218
#define ILLEGAL_ADDRESS 700
#define OUT_OF_RESOURCES 701

#define MEMORY_BYTES (256 << 20)
#define PROCESSORS 4
#define BLOCKS_PER_PROCESSOR 8
#define BLOCK_THREADS 1024
#define BLOCK_DEPTH 64
#define BLOCK_REGISTERS 65536
#define BLOCK_SHARED_BYTES (48 << 10)
#define MOST_SHARED_BYTES (64 << 10) /* for a function that asks */

/* Once it is set, every call returns it. */
extern atomic_int sticky_result;

/* Kernels, in all streams. */
extern atomic_int running_count;

/* What a call that needs a context must return before it does anything, or 0. */
int admit(void);

/* The same for one that waits until the GPU is idle. No other is admitted meanwhile. */
int admit_when_idle(void);

/* Where the stand-in keeps @size bytes of its own memory or of pinned memory; or else NULL. */
void *reach(const void *address, size_t size);

#endif
