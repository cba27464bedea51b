// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "core/image.h"
#include "level_zero/context.h"
#include "level_zero/sampler.h"

static const uint8_t address_modes[] = {
	[ZE_SAMPLER_ADDRESS_MODE_NONE] = HALTER_ADDRESS_NONE,
	[ZE_SAMPLER_ADDRESS_MODE_REPEAT] = HALTER_ADDRESS_REPEAT,
	[ZE_SAMPLER_ADDRESS_MODE_CLAMP] = HALTER_ADDRESS_EDGE,
	[ZE_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER] = HALTER_ADDRESS_BORDER,
	[ZE_SAMPLER_ADDRESS_MODE_MIRROR] = HALTER_ADDRESS_MIRROR,
};

static const uint8_t filters[] = {
	[ZE_SAMPLER_FILTER_MODE_NEAREST] = HALTER_FILTER_NEAREST,
	[ZE_SAMPLER_FILTER_MODE_LINEAR] = HALTER_FILTER_LINEAR,
};

static void release_sampler(struct core_ref *ref)
{
	ze_sampler_handle_t sampler = lz_object_of(ref, struct _ze_sampler_handle_t);

	lz_object_end(&sampler->object);
	free(sampler);
}

ze_result_t zeSamplerCreate(ze_context_handle_t context, ze_device_handle_t device,
			    const ze_sampler_desc_t *desc, ze_sampler_handle_t *result)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_create(&call, context, device, desc, result) ?:
				  lz_check_cpu(&call, device->core, "samplers");
	ze_sampler_handle_t sampler;

	if (err)
		return err;
	if (desc->addressMode >= ARRAY_SIZE(address_modes) ||
	    desc->filterMode >= ARRAY_SIZE(filters))
		return lz_refuse(&call, ZE_RESULT_ERROR_INVALID_ENUMERATION,
				 "address mode %u or filter mode %u is unknown", desc->addressMode,
				 desc->filterMode);
	sampler = malloc(sizeof(*sampler));
	if (!sampler)
		return lz_no_memory(&call);
	lz_object_init(&sampler->object, LZ_SAMPLER, context, release_sampler);
	sampler->bits = address_modes[desc->addressMode] | filters[desc->filterMode] |
			(desc->isNormalized ? HALTER_SAMPLER_NORMALISED : 0);
	*result = sampler;
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeSamplerDestroy(ze_sampler_handle_t sampler)
{
	return lz_destroy(&LZ_CALL, sampler, LZ_SAMPLER);
}
