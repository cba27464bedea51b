// SPDX-License-Identifier: MIT
/* What a kernel says of itself. */
#include <string.h>

#include "core/uuid.h"
#include "level_zero/context.h"
#include "level_zero/kernel.h"

static uint32_t saturate(uint64_t value)
{
	return value < UINT32_MAX ? value : UINT32_MAX;
}

static uint32_t max_group_size(ze_kernel_handle_t kernel)
{
	const uint32_t *required = kernel->core->required_size;
	const uint32_t max = kernel->object.context->device->max_group_size;
	const uint64_t items = (uint64_t)required[0] * required[1] * required[2];

	return items && items < max ? items : max;
}

static void answer_extensions(ze_kernel_handle_t kernel, void *next)
{
	ze_kernel_preferred_group_size_properties_t *preferred =
		lz_find_next(next, ZE_STRUCTURE_TYPE_KERNEL_PREFERRED_GROUP_SIZE_PROPERTIES);
	ze_kernel_max_group_size_properties_ext_t *max =
		lz_find_next(next, ZE_STRUCTURE_TYPE_KERNEL_MAX_GROUP_SIZE_EXT_PROPERTIES);

	if (preferred)
		preferred->preferredMultiple = kernel->object.context->device->group_multiple;
	if (max)
		max->maxGroupSize = max_group_size(kernel);
}

ze_result_t zeKernelGetProperties(ze_kernel_handle_t kernel, ze_kernel_properties_t *properties)
{
	ze_result_t err = lz_check_query(&LZ_CALL, kernel, LZ_KERNEL, properties);
	const struct core_kernel *core;
	uint32_t sub_group_size;
	const void *binary;
	size_t size;

	if (err)
		return err;
	core = kernel->core;
	sub_group_size = core->sub_group_size ?: 1;
	*properties = (ze_kernel_properties_t){
		.stype = properties->stype,
		.pNext = properties->pNext,
		.numKernelArgs = core->arg_count,
		.requiredGroupSizeX = core->required_size[0],
		.requiredGroupSizeY = core->required_size[1],
		.requiredGroupSizeZ = core->required_size[2],
		.requiredSubgroupSize = core->requires_sub_group_size ? sub_group_size : 0,
		.maxSubgroupSize = sub_group_size,
		.maxNumSubgroups = (max_group_size(kernel) + sub_group_size - 1) / sub_group_size,
		.localMemSize = saturate(core_kernel_local_bytes(core, kernel->args)),
		.privateMemSize = saturate(core->private_bytes),
	};
	binary = core_program_binary(core->program, &size);
	core_make_uuid(properties->uuid.mid, binary, size);
	core_make_uuid(properties->uuid.kid, core->name, strlen(core->name));
	answer_extensions(kernel, properties->pNext);
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelGetName(ze_kernel_handle_t kernel, size_t *size, char *name)
{
	ze_result_t err = lz_check_query(&LZ_CALL, kernel, LZ_KERNEL, size);

	if (!err)
		lz_give_text(size, name, kernel->core->name);
	return err;
}

/* @text points at the application's pointer to its buffer. */
ze_result_t zeKernelGetSourceAttributes(ze_kernel_handle_t kernel, uint32_t *size, char **text)
{
	ze_result_t err = lz_check_query(&LZ_CALL, kernel, LZ_KERNEL, size);
	size_t room;

	if (err)
		return err;
	room = *size;
	lz_give_text(&room, text ? *text : NULL, kernel->core->attributes);
	*size = room;
	return ZE_RESULT_SUCCESS;
}
