/* SPDX-License-Identifier: MIT */
/* A kernel's PTX, and the machine code that the driver makes of it when a launch first needs that. */
#ifndef HALTER_CORE_GPU_CODE_H
#define HALTER_CORE_GPU_CODE_H

#include "core/gpu/gpu.h"

struct core_gpu_function {
	struct core_gpu_function *next;
	struct core_gpu *gpu;
	uint32_t registers; /* that a work-item may have */
	void *image;
	struct core_chore load, unload;

	/* Once it is loaded, which it is by the time that the executor has claimed the GPU. */
	void *module, *handle;
	int result;
};

struct core_gpu_code {
	const char *ptx; /* NULL if the program was not built for a GPU */
	pthread_mutex_t lock; /* held while a function is added */
	struct core_gpu_function *_Atomic functions;
};

void core_gpu_code_init(struct core_gpu_code *code, const char *ptx);
void core_gpu_code_fini(struct core_gpu_code *code);

/* Returns code for groups of @items. Or else NULL, and in *@log the cause, which the caller frees. */
const struct core_gpu_function *core_gpu_code_get(struct core_gpu_code *code, struct core_gpu *gpu,
						  uint32_t items, char **log);

#endif
