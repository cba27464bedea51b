// SPDX-License-Identifier: MIT
#include "level_zero/kernel.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/group.h"
#include "level_zero/context.h"
#include "level_zero/module.h"

#define INDIRECT_FLAGS                                                                 \
	(ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST | ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE | \
	 ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED)

static void release_kernel(struct core_ref *ref)
{
	ze_kernel_handle_t kernel = lz_object_of(ref, struct _ze_kernel_handle_t);

	for (uint32_t i = 0; i < kernel->core->arg_count; i++)
		if (kernel->states[i].image)
			core_ref_put(kernel->states[i].image);
	core_program_put(kernel->core->program);
	lz_object_end(&kernel->object);
	free(kernel);
}

static ze_result_t create_kernel(const struct lz_call *call, const struct core_kernel *core,
				 ze_kernel_handle_t *result)
{
	size_t states_size = core->arg_count * sizeof(struct lz_kernel_arg);
	ze_kernel_handle_t kernel = calloc(1, sizeof(*kernel) + states_size + core->arg_bytes);

	if (!kernel)
		return lz_no_memory(call);
	lz_object_init(&kernel->object, LZ_KERNEL, call->context, release_kernel);
	core_program_get(core->program);
	kernel->core = core;
	kernel->args = (char *)&kernel->states[core->arg_count];
	for (unsigned int d = 0; d < 3; d++)
		kernel->group_size[d] = core->required_size[d] ?: 1;
	*result = kernel;
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelCreate(ze_module_handle_t module, const ze_kernel_desc_t *desc,
			   ze_kernel_handle_t *result)
{
	const uint32_t known = ZE_KERNEL_FLAG_FORCE_RESIDENCY | ZE_KERNEL_FLAG_EXPLICIT_RESIDENCY;
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_query(&call, module, LZ_MODULE, result) ?:
				  lz_check_pointer(&call, desc, "the descriptor");
	const struct core_program *program;

	if (!err)
		err = lz_check_pointer(&call, desc->pKernelName, "the name") ?:
			      lz_check_flags(&call, desc->flags, known, "the descriptor");
	if (err)
		return err;
	if (!core_program_find_kernel(module->own, desc->pKernelName))
		return lz_refuse(&call, ZE_RESULT_ERROR_INVALID_KERNEL_NAME,
				 "the module has no kernel '%s'", desc->pKernelName);
	program = lz_module_executable(module);
	if (!program)
		return lz_refuse(&call, ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED,
				 "the module imports '%s', and has not been linked",
				 core_program_symbol(module->own, CORE_IMPORTS, 0) ?: "");
	return create_kernel(&call, core_program_find_kernel(program, desc->pKernelName), result);
}

ze_result_t zeKernelDestroy(ze_kernel_handle_t kernel)
{
	return lz_destroy(&LZ_CALL, kernel, LZ_KERNEL);
}

ze_result_t lz_check_group_size(const struct lz_call *call, const struct core_kernel *kernel,
				const uint32_t size[3])
{
	const uint32_t *required = kernel->required_size;
	const struct core_device *device = call->context->device;
	const uint32_t max = device->max_group_size;
	uint64_t items = 1;

	for (unsigned int d = 0; d < 3 && items <= max; d++)
		items *= size[d];
	if (!items || items > max)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION,
				 "a group of %u x %u x %u does not have from 1 to %u work-items",
				 size[0], size[1], size[2], max);
	if (size[2] > device->max_group_depth)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION,
				 "a group is at most %u deep, not %u", device->max_group_depth,
				 size[2]);
	if (required[0] && memcmp(size, required, sizeof(kernel->required_size)) != 0)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION,
				 "kernel '%s' requires groups of %u x %u x %u", kernel->name,
				 required[0], required[1], required[2]);
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelSetGroupSize(ze_kernel_handle_t kernel, uint32_t x, uint32_t y, uint32_t z)
{
	const uint32_t size[] = { x, y, z };
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check(&call, kernel, LZ_KERNEL) ?:
				  lz_check_group_size(&call, kernel->core, size);

	if (!err)
		memcpy(kernel->group_size, size, sizeof(size));
	return err;
}

ze_result_t zeKernelSuggestGroupSize(ze_kernel_handle_t kernel, uint32_t global_x,
				     uint32_t global_y, uint32_t global_z, uint32_t *x, uint32_t *y,
				     uint32_t *z)
{
	const uint64_t global[] = { global_x, global_y, global_z };
	uint32_t *const results[] = { x, y, z };
	struct lz_call call = LZ_CALL;
	ze_result_t err = ZE_RESULT_SUCCESS;
	uint64_t local[3];

	for (unsigned int d = 0; d < 3 && !err; d++)
		err = lz_check_query(&call, kernel, LZ_KERNEL, results[d]);
	if (err)
		return err;
	if (!global_x || !global_y || !global_z)
		return lz_refuse(&call, ZE_RESULT_ERROR_INVALID_GLOBAL_WIDTH_DIMENSION,
				 "%u x %u x %u work-items are none", global_x, global_y, global_z);
	core_choose_local_size(global, call.context->device->units, local);
	for (unsigned int d = 0; d < 3; d++)
		*results[d] = kernel->core->required_size[d] ?: local[d];
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelSuggestMaxCooperativeGroupCount(ze_kernel_handle_t kernel, uint32_t *count)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_query(&call, kernel, LZ_KERNEL, count) ?:
				  lz_check_cpu(&call, call.context->device, "cooperative launches");

	if (!err)
		*count = call.context->device->units;
	return err;
}

ze_result_t zeKernelSetGlobalOffsetExp(ze_kernel_handle_t kernel, uint32_t x, uint32_t y,
				       uint32_t z)
{
	ze_result_t err = lz_check(&LZ_CALL, kernel, LZ_KERNEL);

	if (!err)
		memcpy(kernel->global_offset, (uint32_t[]){ x, y, z },
		       sizeof(kernel->global_offset));
	return err;
}

ze_result_t zeKernelSetTimeoutHALTER(ze_kernel_handle_t kernel, uint64_t nanoseconds)
{
	ze_result_t err = lz_check(&LZ_CALL, kernel, LZ_KERNEL);

	if (!err)
		kernel->timeout_ns = nanoseconds;
	return err;
}

ze_result_t zeKernelSetIndirectAccess(ze_kernel_handle_t kernel,
				      ze_kernel_indirect_access_flags_t flags)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check(&call, kernel, LZ_KERNEL) ?:
				  lz_check_flags(&call, flags, INDIRECT_FLAGS, "the call");

	if (!err)
		kernel->indirect_access = flags;
	return err;
}

ze_result_t zeKernelGetIndirectAccess(ze_kernel_handle_t kernel,
				      ze_kernel_indirect_access_flags_t *flags)
{
	return LZ_ANSWER(kernel, LZ_KERNEL, flags, kernel->indirect_access);
}

/* A preference. Local memory and data share the caches as they come. */
ze_result_t zeKernelSetCacheConfig(ze_kernel_handle_t kernel, ze_cache_config_flags_t flags)
{
	const uint32_t known = ZE_CACHE_CONFIG_FLAG_LARGE_SLM | ZE_CACHE_CONFIG_FLAG_LARGE_DATA;
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check(&call, kernel, LZ_KERNEL);

	return err ?: lz_check_flags(&call, flags, known, "the call");
}

ze_result_t lz_check_launch(struct lz_call *call, ze_kernel_handle_t kernel)
{
	ze_result_t err = lz_check(call, kernel, LZ_KERNEL);
	const struct core_kernel *core;
	uint64_t bytes, limit;

	if (err)
		return err;
	core = kernel->core;
	for (uint32_t i = 0; i < core->arg_count; i++)
		if (!kernel->states[i].is_set)
			return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
					 "argument %u of kernel '%s' is not set", i, core->name);
	bytes = core_kernel_local_bytes(core, kernel->args);
	limit = kernel->object.context->device->local_bytes;
	if (bytes > limit)
		return lz_refuse(call, ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY,
				 "kernel '%s' needs %" PRIu64
				 " bytes of local memory, and there are %" PRIu64,
				 core->name, bytes, limit);
	return ZE_RESULT_SUCCESS;
}
