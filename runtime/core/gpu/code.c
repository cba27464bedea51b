// SPDX-License-Identifier: MIT
/*
 * A work-group's items share a fixed number of registers. So that every kernel can have the largest
 * group, and none is cramped in a small one, there is code for each power of two.
 */
#include "core/gpu/code.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/abi.h"
#include "core/file.h"
#include "core/ref.h"
#include "core/util.h"

/* No work-item can have as many, so this limits nothing. */
#define ANY_REGISTERS 256

static void load(struct core_chore *chore)
{
	struct core_gpu_function *function =
		core_container_of(chore, struct core_gpu_function, load);

	function->result = cuda.cuModuleLoadData(&function->module, function->image) ?:
				   cuda.cuModuleGetFunction(&function->handle, function->module,
							    HALTER_GPU_SYMBOL);
	if (!function->result)
		function->result = cuda.cuFuncSetAttribute(
			function->handle, CUDA_MAX_DYNAMIC_SHARED_BYTES,
			HALTER_GPU_LOCAL_START + function->gpu->device.local_bytes);
}

static void unload(struct core_chore *chore)
{
	struct core_gpu_function *function =
		core_container_of(chore, struct core_gpu_function, unload);

	if (function->module)
		cuda.cuModuleUnload(function->module);
	free(function->image);
	free(function);
}

void core_gpu_code_init(struct core_gpu_code *code, const char *ptx)
{
	*code = (struct core_gpu_code){ .ptx = ptx, .lock = PTHREAD_MUTEX_INITIALIZER };
}

void core_gpu_code_fini(struct core_gpu_code *code)
{
	for (struct core_gpu_function *function = code->functions, *next; function;
	     function = next) {
		next = function->next;
		core_gpu_defer(function->gpu, &function->unload);
	}
	pthread_mutex_destroy(&code->lock);
}

/* Unlike a load, this does not wait for the GPU. The driver has a cache for it. */
static int assemble(const char *ptx, struct core_gpu_function *function, char *errors, size_t room)
{
	enum cuda_jit_option options[] = { CUDA_JIT_ERROR_LOG, CUDA_JIT_ERROR_LOG_BYTES,
					   CUDA_JIT_MAX_REGISTERS };
	uintptr_t values[] = { (uintptr_t)errors, room, function->registers };
	void *link, *image;
	size_t size;
	int result;

	result = cuda.cuLinkCreate_v2(CORE_COUNT(options) - (function->registers == ANY_REGISTERS),
				      options, values, &link);
	if (result)
		return result;
	result =
		cuda.cuLinkAddData_v2(link, CUDA_INPUT_PTX, ptx, strlen(ptx) + 1, "kernel", 0, NULL, NULL) ?:
			cuda.cuLinkComplete(link, &image, &size);
	function->image = result ? NULL : malloc(size);
	if (function->image)
		memcpy(function->image, image, size);
	cuda.cuLinkDestroy(link);
	return function->image ? 0 : result ?: CUDA_OUT_OF_MEMORY;
}

static struct core_gpu_function *add(struct core_gpu_code *code, struct core_gpu *gpu,
				     uint32_t registers, char **log)
{
	struct core_gpu_function *function = malloc(sizeof(*function));
	char errors[1024] = "";
	int result;

	if (!function)
		return NULL;
	*function = (struct core_gpu_function){
		.next = code->functions,
		.gpu = gpu,
		.registers = registers,
		.load = { .run = load, .is_awaited = true },
		.unload = { .run = unload },
	};
	result = core_gpu_enter(gpu);
	if (!result) {
		result = assemble(code->ptx, function, errors, sizeof(errors));
		core_gpu_leave();
	}
	if (result) {
		*log = core_format("NVIDIA's driver cannot make its machine code: %s\n%s",
				   cuda_explain(result), errors);
		free(function);
		return NULL;
	}
	core_gpu_defer(gpu, &function->load);
	code->functions = function;
	return function;
}

static struct core_gpu_function *find(const struct core_gpu_code *code, const struct core_gpu *gpu,
				      uint32_t registers)
{
	struct core_gpu_function *function = code->functions;

	while (function && (function->gpu != gpu || function->registers != registers))
		function = function->next;
	return function;
}

const struct core_gpu_function *core_gpu_code_get(struct core_gpu_code *code, struct core_gpu *gpu,
						  uint32_t items, char **log)
{
	struct core_gpu_function *function;
	uint32_t registers = ANY_REGISTERS;

	*log = code->ptx ? NULL : strdup("its program was built for the CPU");
	if (!code->ptx)
		return NULL;
	while (registers * items > gpu->block_registers)
		registers /= 2;
	function = find(code, gpu, registers);
	if (function)
		return function;
	pthread_mutex_lock(&code->lock);
	function = find(code, gpu, registers) ?: add(code, gpu, registers, log);
	pthread_mutex_unlock(&code->lock);
	return function;
}
