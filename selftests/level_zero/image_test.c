// SPDX-License-Identifier: MIT
/* What Level Zero's layouts, swizzles and samplers mean to kernels that come as SPIR-V. */
#include "fixture.h"

#define SWIZZLE(name) ZE_IMAGE_FORMAT_SWIZZLE_##name
#define SWIZZLED(layout, type, x, y, z, w) \
	{ ZE_IMAGE_FORMAT_LAYOUT_##layout, \
	  ZE_IMAGE_FORMAT_TYPE_##type,     \
	  SWIZZLE(x),                      \
	  SWIZZLE(y),                      \
	  SWIZZLE(z),                      \
	  SWIZZLE(w) }
#define PLAIN(layout, type) SWIZZLED(layout, type, R, G, B, A)
#define SHAPE(name, ...) DESC(image, IMAGE, .type = ZE_IMAGE_TYPE_##name, __VA_ARGS__)
#define CREATE(desc) zeImageCreate(self->rig.context, self->rig.device, desc, &image)

#define CLK_BGRA 0x10b6

static void copy(struct rig *rig, ze_image_handle_t image, const void *from, void *to)
{
	ze_command_list_handle_t list = rig_list(rig, 0);
	ze_command_queue_handle_t queue = rig_queue(rig);

	if (from)
		CHECK(zeCommandListAppendImageCopyFromMemory(list, image, from, NULL, NULL, 0,
							     NULL));
	else
		CHECK(zeCommandListAppendImageCopyToMemory(list, to, image, NULL, NULL, 0, NULL));
	rig_submit(queue, list);
	CHECK(zeCommandQueueSynchronize(queue, FOREVER));
}

/* Makes it argument @index of @kernel. @pixels may be NULL. */
static ze_image_handle_t give_image(struct rig *rig, ze_kernel_handle_t kernel, uint32_t index,
				    ze_image_desc_t *desc, const void *pixels)
{
	ze_image_handle_t image;

	desc->flags = pixels ? 0 : ZE_IMAGE_FLAG_KERNEL_WRITE;
	CHECK(zeImageCreate(rig->context, rig->device, desc, &image));
	if (pixels)
		copy(rig, image, pixels, NULL);
	SET_ARG(kernel, index, image);
	return image;
}

static void give_sampler(struct rig *rig, ze_kernel_handle_t kernel, const ze_sampler_desc_t *desc)
{
	ze_sampler_handle_t sampler;

	CHECK(zeSamplerCreate(rig->context, rig->device, desc, &sampler));
	SET_ARG(kernel, 1, sampler);
	CHECK(zeSamplerDestroy(sampler));
}

TEST_F(ze, samplers_address_and_filter)
{
	static const struct {
		ze_sampler_address_mode_t mode;
		bool linear, normalised;
		float x, expected;
	} cases[] = {
		{ ZE_SAMPLER_ADDRESS_MODE_NONE, false, false, 2.75f, 30 },
		{ ZE_SAMPLER_ADDRESS_MODE_NONE, true, false, 2.75f, 32.5f },
		{ ZE_SAMPLER_ADDRESS_MODE_NONE, false, true, 0.3f, 20 },
		{ ZE_SAMPLER_ADDRESS_MODE_CLAMP, false, false, 9, 40 },
		{ ZE_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER, true, false, 4, 20 },
		{ ZE_SAMPLER_ADDRESS_MODE_REPEAT, true, true, 2, 25 },
		{ ZE_SAMPLER_ADDRESS_MODE_MIRROR, false, true, 1.375f, 30 },
	};
	struct rig *rig = &self->rig;
	ze_kernel_handle_t kernel = rig_kernel(rig, "image", "sample");
	ze_image_handle_t image = give_image(
		rig, kernel, 0, SHAPE(2D, .format = PLAIN(32, FLOAT), .width = 4, .height = 1),
		(float[]){ 10, 20, 30, 40 });
	float *colour = rig_memory(rig, 4 * sizeof(*colour));

	SET_ARG(kernel, 3, colour);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		give_sampler(rig, kernel,
			     DESC(sampler, SAMPLER, .addressMode = cases[i].mode,
				  .filterMode = cases[i].linear,
				  .isNormalized = cases[i].normalised));
		SET_ARG(kernel, 2, (float){ cases[i].x });
		rig_run(rig, kernel, 1);
		EXPECT_TRUE(colour[0] == cases[i].expected && !colour[1] && !colour[2] &&
			    colour[3] == 1)
		{
			TH_LOG("case %zu gives %g %g %g %g", i, colour[0], colour[1], colour[2],
			       colour[3]);
		}
	}
	CHECK(zeImageDestroy(image));
}

TEST_F(ze, layouts_and_swizzles_convert)
{
	static const ze_srgb_ext_desc_t srgb = { ZE_STRUCTURE_TYPE_SRGB_EXT_DESC, NULL, true };
	static const struct {
		ze_image_format_t from, to;
		uint64_t pixel, expected;
		const void *next;
	} cases[] = {
		{ PLAIN(8_8_8_8, UNORM), SWIZZLED(8_8_8_8, UNORM, A, B, G, R), 0x12345678,
		  0x78563412, NULL },
		{ SWIZZLED(8_8, UNORM, G, 1, 0, R), PLAIN(8_8_8_8, UNORM), 0x1234, 0x3400ff12,
		  NULL },
		{ SWIZZLED(8_8, UNORM, R, X, X, X), PLAIN(8_8_8_8, UNORM), 0x1234, 0xff001234,
		  NULL },
		{ PLAIN(4_4_4_4, UNORM), PLAIN(8_8_8_8, UNORM), 0x1234, 0x11223344, NULL },
		{ PLAIN(5_6_5, UNORM), PLAIN(5_5_5_1, UNORM), 0x07e1, 0x83e1, NULL },
		{ PLAIN(10_10_10_2, SNORM), PLAIN(16_16_16_16, FLOAT), 0xc00801ff,
		  0xbc000000bc003c00, NULL },
		{ PLAIN(32_32, FLOAT), PLAIN(16_16, SNORM), 0xc00000003e800000, 0x80012000, NULL },
		{ PLAIN(8_8_8_8, UNORM), PLAIN(8_8_8_8, UNORM), 0xbcff00bc, 0xbcff0080, &srgb },
	};
	struct rig *rig = &self->rig;
	ze_kernel_handle_t kernel = rig_kernel(rig, "image", "move_real");

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		ze_image_desc_t *desc = SHAPE(2D, .pNext = cases[i].next, .format = cases[i].from,
					      .width = 1, .height = 1);
		ze_image_handle_t from = give_image(rig, kernel, 0, desc, &cases[i].pixel), to;
		uint64_t got = 0;

		desc->pNext = NULL;
		desc->format = cases[i].to;
		to = give_image(rig, kernel, 1, desc, NULL);
		rig_run(rig, kernel, 1);
		copy(rig, to, NULL, &got);
		EXPECT_EQ(cases[i].expected, got);
		CHECK(zeImageDestroy(from));
		CHECK(zeImageDestroy(to));
	}
}

/* SPIR-V does not say whether an integer pixel is signed. */
TEST_F(ze, unsigned_pixels_saturate_in_three_dimensions)
{
	struct rig *rig = &self->rig;
	ze_kernel_handle_t kernel = rig_kernel(rig, "image", "move_integer");
	int *sizes = rig_memory(rig, 8 * sizeof(*sizes));
	uint32_t pixels[24], got[24];
	ze_image_handle_t from, to;

	for (int i = 0; i < 24; i++)
		pixels[i] = i % 5 ? 10u * i : UINT32_MAX - i;
	from = give_image(rig, kernel, 0,
			  SHAPE(3D, .format = PLAIN(32, UINT), .width = 4, .height = 3, .depth = 2),
			  pixels);
	to = give_image(rig, kernel, 1,
			SHAPE(2DARRAY, .format = SWIZZLED(8_8_8_8, UINT, B, G, R, A), .width = 4,
			      .height = 3, .arraylevels = 2),
			NULL);
	SET_ARG(kernel, 2, sizes);
	CHECK(zeKernelSetGroupSize(kernel, 4, 3, 2));
	rig_run(rig, kernel, 1);
	copy(rig, to, NULL, got);
	for (int i = 0; i < 24; i++)
		EXPECT_EQ(0x01000000 | (i % 5 ? 10u * i : 255) << 16, got[i]);
	EXPECT_EQ(0, memcmp((int[]){ 4, 3, 2, 0, 4, 3, 2, CLK_BGRA }, sizes, 8 * sizeof(*sizes)));
	CHECK(zeImageDestroy(from));
	CHECK(zeImageDestroy(to));
}

TEST_F(ze, an_image_has_a_size_and_an_id)
{
	const ze_image_format_t format = PLAIN(16_16, SINT);
	ze_image_memory_properties_exp_t memory = {};
	ze_image_allocation_ext_properties_t ids[2] = {};
	ze_image_handle_t image;

	CHECK(CREATE(SHAPE(3D, .format = format, .width = 5, .height = 3, .depth = 2)));
	CHECK(zeImageGetMemoryPropertiesExp(image, &memory));
	EXPECT_EQ(20, memory.rowPitch);
	EXPECT_EQ(60, memory.slicePitch);
	EXPECT_EQ(120, memory.size);
	CHECK(zeImageGetAllocPropertiesExt(self->rig.context, image, &ids[0]));
	CHECK(zeImageDestroy(image));

	CHECK(CREATE(SHAPE(BUFFER, .format = format, .width = 22)));
	CHECK(zeImageGetMemoryPropertiesExp(image, &memory));
	EXPECT_EQ(24, memory.size);
	CHECK(zeImageGetAllocPropertiesExt(self->rig.context, image, &ids[1]));
	EXPECT_NE(ids[0].id, ids[1].id);
	CHECK(zeImageDestroy(image));
}

static int filters_of(struct rig *rig, ze_image_format_t format)
{
	ze_image_properties_t properties = { .stype = ZE_STRUCTURE_TYPE_IMAGE_PROPERTIES };

	CHECK(zeImageGetProperties(rig->device, SHAPE(1D, .format = format, .width = 1),
				   &properties));
	return (int)properties.samplerFilterFlags;
}

TEST_F(ze, limits_hold_and_bad_descriptors_are_refused)
{
	ze_device_image_properties_t limits = { .stype =
							ZE_STRUCTURE_TYPE_DEVICE_IMAGE_PROPERTIES };
	const ze_image_format_t bytes = PLAIN(8, UINT), media = PLAIN(NV12, UINT),
				odd = PLAIN(8, FLOAT);
	const int point = ZE_IMAGE_SAMPLER_FILTER_FLAG_POINT;
	struct rig *rig = &self->rig;
	ze_sampler_handle_t sampler;
	ze_image_handle_t image;

	EXPECT_EQ(point, filters_of(rig, bytes));
	EXPECT_EQ(point | ZE_IMAGE_SAMPLER_FILTER_FLAG_LINEAR,
		  filters_of(rig, (ze_image_format_t)PLAIN(8, UNORM)));
	EXPECT_EQ(0, filters_of(rig, media));

	CHECK(zeDeviceGetImageProperties(rig->device, &limits));
	CHECK(CREATE(SHAPE(1DARRAY, .format = bytes, .width = limits.maxImageDims1D,
			   .arraylevels = limits.maxImageArraySlices)));
	CHECK(zeImageDestroy(image));
	EXPECT_REFUSED(
		UNSUPPORTED_SIZE, "limit",
		CREATE(SHAPE(BUFFER, .format = bytes, .width = limits.maxImageBufferSize + 1)));
	EXPECT_REFUSED(UNSUPPORTED_SIZE, "depth 0",
		       CREATE(SHAPE(3D, .format = bytes, .width = 1, .height = 1)));
	EXPECT_REFUSED(UNSUPPORTED_IMAGE_FORMAT, "layout 15",
		       CREATE(SHAPE(1D, .format = media, .width = 1)));
	EXPECT_REFUSED(UNSUPPORTED_IMAGE_FORMAT, "type 4",
		       CREATE(SHAPE(1D, .format = odd, .width = 1)));
	EXPECT_REFUSED(UNSUPPORTED_FEATURE, "mipmaps",
		       CREATE(SHAPE(1D, .width = 1, .miplevels = 1)));
	EXPECT_REFUSED(INVALID_ENUMERATION, "swizzle 99",
		       CREATE(SHAPE(1D, .format.y = 99, .width = 1)));
	EXPECT_REFUSED(INVALID_ENUMERATION, "image type 6", CREATE(DESC(image, IMAGE, .type = 6)));
	EXPECT_REFUSED(INVALID_ENUMERATION, "address mode 5",
		       zeSamplerCreate(rig->context, rig->device,
				       DESC(sampler, SAMPLER, .addressMode = 5), &sampler));
}

TEST_HARNESS_MAIN
