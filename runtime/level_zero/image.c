// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "level_zero/context.h"
#include "level_zero/image.h"

#define KNOWN_FLAGS (ZE_IMAGE_FLAG_KERNEL_WRITE | ZE_IMAGE_FLAG_BIAS_UNCACHED)

/* Older headers lack it. It is a depth image's one component. */
#define SWIZZLE_D (ZE_IMAGE_FORMAT_SWIZZLE_X + 1)

static const enum core_image_shape shapes[] = {
	[ZE_IMAGE_TYPE_1D] = CORE_IMAGE_1D, [ZE_IMAGE_TYPE_1DARRAY] = CORE_IMAGE_1D_ARRAY,
	[ZE_IMAGE_TYPE_2D] = CORE_IMAGE_2D, [ZE_IMAGE_TYPE_2DARRAY] = CORE_IMAGE_2D_ARRAY,
	[ZE_IMAGE_TYPE_3D] = CORE_IMAGE_3D, [ZE_IMAGE_TYPE_BUFFER] = CORE_IMAGE_1D_BUFFER,
};

static const enum halter_encoding encodings[] = {
	[ZE_IMAGE_FORMAT_TYPE_UINT] = HALTER_UINT,   [ZE_IMAGE_FORMAT_TYPE_SINT] = HALTER_SINT,
	[ZE_IMAGE_FORMAT_TYPE_UNORM] = HALTER_UNORM, [ZE_IMAGE_FORMAT_TYPE_SNORM] = HALTER_SNORM,
	[ZE_IMAGE_FORMAT_TYPE_FLOAT] = HALTER_FLOAT,
};

#define TYPE(name) (1u << ZE_IMAGE_FORMAT_TYPE_##name)
#define INTEGER (TYPE(UINT) | TYPE(SINT))
#define FIXED (INTEGER | TYPE(UNORM) | TYPE(SNORM))

static const struct {
	uint8_t bits[4];
	unsigned int types;
} layouts[] = {
	[ZE_IMAGE_FORMAT_LAYOUT_8] = { { 8 }, FIXED },
	[ZE_IMAGE_FORMAT_LAYOUT_8_8] = { { 8, 8 }, FIXED },
	[ZE_IMAGE_FORMAT_LAYOUT_8_8_8_8] = { { 8, 8, 8, 8 }, FIXED },
	[ZE_IMAGE_FORMAT_LAYOUT_16] = { { 16 }, FIXED | TYPE(FLOAT) },
	[ZE_IMAGE_FORMAT_LAYOUT_16_16] = { { 16, 16 }, FIXED | TYPE(FLOAT) },
	[ZE_IMAGE_FORMAT_LAYOUT_16_16_16_16] = { { 16, 16, 16, 16 }, FIXED | TYPE(FLOAT) },
	[ZE_IMAGE_FORMAT_LAYOUT_32] = { { 32 }, INTEGER | TYPE(FLOAT) },
	[ZE_IMAGE_FORMAT_LAYOUT_32_32] = { { 32, 32 }, INTEGER | TYPE(FLOAT) },
	[ZE_IMAGE_FORMAT_LAYOUT_32_32_32_32] = { { 32, 32, 32, 32 }, INTEGER | TYPE(FLOAT) },
	[ZE_IMAGE_FORMAT_LAYOUT_10_10_10_2] = { { 10, 10, 10, 2 }, FIXED },
	[ZE_IMAGE_FORMAT_LAYOUT_5_6_5] = { { 5, 6, 5 }, TYPE(UNORM) },
	[ZE_IMAGE_FORMAT_LAYOUT_5_5_5_1] = { { 5, 5, 5, 1 }, TYPE(UNORM) },
	[ZE_IMAGE_FORMAT_LAYOUT_4_4_4_4] = { { 4, 4, 4, 4 }, TYPE(UNORM) },
};

static _Atomic uint64_t last_id;

/* As on a GPU, a colour that the layout lacks is zero, and an alpha that it lacks is one. */
static uint8_t source_of(const uint8_t *bits, unsigned int swizzle, unsigned int channel)
{
	if (swizzle == ZE_IMAGE_FORMAT_SWIZZLE_0)
		return CORE_SWIZZLE_ZERO;
	if (swizzle == ZE_IMAGE_FORMAT_SWIZZLE_1)
		return CORE_SWIZZLE_ONE;
	if (swizzle == SWIZZLE_D)
		return 0;
	if (swizzle == ZE_IMAGE_FORMAT_SWIZZLE_X)
		swizzle = channel;
	if (bits[swizzle])
		return swizzle;
	return swizzle == ZE_IMAGE_FORMAT_SWIZZLE_A ? CORE_SWIZZLE_ONE : CORE_SWIZZLE_ZERO;
}

static bool is_srgb(const ze_image_desc_t *desc)
{
	const ze_srgb_ext_desc_t *srgb = lz_find_next(desc->pNext, ZE_STRUCTURE_TYPE_SRGB_EXT_DESC);

	return srgb && srgb->sRGB;
}

static bool is_offered(const ze_image_format_t *format, bool srgb)
{
	if (srgb)
		return format->layout == ZE_IMAGE_FORMAT_LAYOUT_8_8_8_8 &&
		       format->type == ZE_IMAGE_FORMAT_TYPE_UNORM;
	return format->layout < ARRAY_SIZE(layouts) &&
	       layouts[format->layout].types & 1u << format->type;
}

/* Programs try formats to learn which there are, so a lack is not logged. */
static ze_result_t find_format(const struct lz_call *call, const ze_image_desc_t *desc,
			       struct core_format *format)
{
	const ze_image_format_t *given = &desc->format;
	const unsigned int swizzle[] = { given->x, given->y, given->z, given->w };
	const bool srgb = is_srgb(desc);

	if (given->type >= ARRAY_SIZE(encodings))
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ENUMERATION,
				 "format type %u is unknown", given->type);
	if (!is_offered(given, srgb))
		return lz_decline(call, ZE_RESULT_ERROR_UNSUPPORTED_IMAGE_FORMAT,
				  "there is no %sformat of layout %u and type %u",
				  srgb ? "sRGB " : "", given->layout, given->type);

	memcpy(format->bits, layouts[given->layout].bits, sizeof(format->bits));
	format->encoding = srgb ? HALTER_SRGB : encodings[given->type];
	if (format->encoding == HALTER_FLOAT && format->bits[0] == 16)
		format->encoding = HALTER_HALF;
	format->is_depth = swizzle[0] == SWIZZLE_D;
	for (unsigned int i = 0; i < ARRAY_SIZE(swizzle); i++) {
		if (swizzle[i] > SWIZZLE_D)
			return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ENUMERATION,
					 "swizzle %u is unknown", swizzle[i]);
		format->swizzle[i] = source_of(format->bits, swizzle[i], i);
	}
	return ZE_RESULT_SUCCESS;
}

static ze_result_t check_desc(const struct lz_call *call, const ze_image_desc_t *desc)
{
	if (desc->type >= ARRAY_SIZE(shapes))
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ENUMERATION,
				 "image type %u is unknown", desc->type);
	if (desc->miplevels)
		return lz_refuse(call, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE, "there are no mipmaps");
	return lz_check_flags(call, desc->flags, KNOWN_FLAGS, "the descriptor");
}

static ze_result_t describe(const struct lz_call *call, const ze_image_desc_t *desc,
			    struct core_image *image)
{
	struct core_image_layout layout = {
		.width = desc->width,
		.height = desc->height,
		.depth = desc->depth,
		.layers = desc->arraylevels,
	};
	ze_result_t err = check_desc(call, desc) ?: find_format(call, desc, &layout.format);

	if (err)
		return err;
	layout.shape = shapes[desc->type];
	/* A buffer's width is in bytes. A part of a pixel counts as a whole one. */
	if (desc->type == ZE_IMAGE_TYPE_BUFFER && desc->width)
		layout.width = (desc->width - 1) / core_format_bytes(&layout.format) + 1;
	if (core_image_init(image, &layout))
		return lz_refuse(
			call, ZE_RESULT_ERROR_UNSUPPORTED_SIZE,
			"width %lu, height %u, depth %u or array levels %u is 0 or over its limit",
			desc->width, desc->height, desc->depth, desc->arraylevels);
	return ZE_RESULT_SUCCESS;
}

static void release_image(struct core_ref *ref)
{
	ze_image_handle_t image = lz_object_of(ref, struct _ze_image_handle_t);

	core_image_end(&image->core);
	lz_object_end(&image->object);
	free(image);
}

ze_result_t zeImageCreate(ze_context_handle_t context, ze_device_handle_t device,
			  const ze_image_desc_t *desc, ze_image_handle_t *result)
{
	struct lz_call call = LZ_CALL;
	struct core_image core = {};
	ze_result_t err = lz_check_create(&call, context, device, desc, result)	 ?:
				  lz_check_cpu(&call, context->device, "images") ?:
				  describe(&call, desc, &core);
	ze_image_handle_t image;

	if (err)
		return err;
	if (lz_find_next(desc->pNext, ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMPORT_FD) ||
	    lz_find_next(desc->pNext, ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_EXPORT_DESC))
		return lz_refuse(&call, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE,
				 "an image cannot be imported or exported");
	if (core.bytes > context->device->max_alloc_bytes || core_image_bind(&core, NULL))
		return lz_refuse(&call, ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY,
				 "the device has no room for %zu bytes", core.bytes);
	image = malloc(sizeof(*image));
	if (!image) {
		core_image_end(&core);
		return lz_no_memory(&call);
	}
	lz_object_init(&image->object, LZ_IMAGE, context, release_image);
	image->core = core;
	image->id = ++last_id;
	*result = image;
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeImageDestroy(ze_image_handle_t image)
{
	return lz_destroy(&LZ_CALL, image, LZ_IMAGE);
}

ze_result_t zeImageGetProperties(ze_device_handle_t device, const ze_image_desc_t *desc,
				 ze_image_properties_t *properties)
{
	struct lz_call call = LZ_CALL;
	struct core_format format;
	ze_result_t err = lz_check_query(&call, device, LZ_DEVICE, properties);

	if (!err)
		err = lz_check_pointer(&call, desc, "the descriptor");
	if (!err)
		err = check_desc(&call, desc) ?: find_format(&call, desc, &format);
	if (err == ZE_RESULT_ERROR_UNSUPPORTED_IMAGE_FORMAT || (!err && device->core->gpu)) {
		properties->samplerFilterFlags = 0;
		return ZE_RESULT_SUCCESS;
	}
	if (err)
		return err;
	properties->samplerFilterFlags = ZE_IMAGE_SAMPLER_FILTER_FLAG_POINT;
	if (!(INTEGER & 1u << desc->format.type))
		properties->samplerFilterFlags |= ZE_IMAGE_SAMPLER_FILTER_FLAG_LINEAR;
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeImageGetMemoryPropertiesExp(ze_image_handle_t image,
					  ze_image_memory_properties_exp_t *properties)
{
	ze_result_t err = lz_check_query(&LZ_CALL, image, LZ_IMAGE, properties);

	if (err)
		return err;
	properties->size = image->core.bytes;
	properties->rowPitch = image->core.descriptor.pitch[0];
	/* The layers of a 1D array are rows to core. */
	properties->slicePitch =
		image->core.descriptor.pitch[image->core.shape != CORE_IMAGE_1D_ARRAY];
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeImageGetAllocPropertiesExt(ze_context_handle_t context, ze_image_handle_t image,
					 ze_image_allocation_ext_properties_t *properties)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check(&call, context, LZ_CONTEXT) ?:
				  lz_check_query(&call, image, LZ_IMAGE, properties);

	if (!err)
		properties->id = image->id;
	return err;
}

ze_result_t zeDeviceGetImageProperties(ze_device_handle_t device,
				       ze_device_image_properties_t *properties)
{
	ze_result_t err = lz_check_query(&LZ_CALL, device, LZ_DEVICE, properties);

	if (err)
		return err;
	*properties = (ze_device_image_properties_t){ .stype = properties->stype,
						      .pNext = properties->pNext };
	if (device->core->gpu)
		return ZE_RESULT_SUCCESS;
	properties->maxImageDims1D = CORE_IMAGE_MAX_2D;
	properties->maxImageDims2D = CORE_IMAGE_MAX_2D;
	properties->maxImageDims3D = CORE_IMAGE_MAX_3D;
	properties->maxImageBufferSize = CORE_IMAGE_MAX_BUFFER;
	properties->maxImageArraySlices = CORE_IMAGE_MAX_LAYERS;
	properties->maxSamplers = CORE_MAX_SAMPLER_ARGS;
	properties->maxReadImageArgs = CORE_MAX_IMAGE_ARGS;
	properties->maxWriteImageArgs = CORE_MAX_IMAGE_ARGS;
	return ZE_RESULT_SUCCESS;
}
