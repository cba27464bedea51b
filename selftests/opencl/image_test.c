// SPDX-License-Identifier: MIT
/* The calls on images and samplers. builtins/image_test.c has the formats and the filters. */
#include "fixture.h"
#include "steps.h"

#define AT(...) ((const size_t[3]){ __VA_ARGS__ })
#define SHAPE(type, ...) (&(cl_image_desc){ .image_type = CL_MEM_OBJECT_IMAGE##type, __VA_ARGS__ })
#define FLAT(width, height, ...) \
	SHAPE(2D, .image_width = width, .image_height = height, __VA_ARGS__)
#define FORMAT(order, type) (&(cl_image_format){ CL_##order, CL_##type })
#define SHORTS FORMAT(R, UNSIGNED_INT16)
#define NO_EVENTS 0, NULL, NULL

#define CREATE(...) clCreateImage(self->rig.context, __VA_ARGS__, &self->status)
#define IMAGE(...) rig_image(&self->rig, __VA_ARGS__)

static void count_up(cl_ushort *values, int count)
{
	for (int i = 0; i < count; i++)
		values[i] = i;
}

TEST_F(cl, the_required_formats_are_offered)
{
	static const cl_channel_order orders[] = { CL_R, CL_RG, CL_RGBA };
	cl_uint count, plain = 0, others = 0;
	cl_image_format formats[128];

	EXPECT_TRUE(QUERY(cl_bool, Device, self->rig.device, CL_DEVICE_IMAGE_SUPPORT));
	CHECK(clGetSupportedImageFormats(self->rig.context, CL_MEM_KERNEL_READ_AND_WRITE,
					 CL_MEM_OBJECT_IMAGE2D, 128, formats, &count));
	for (cl_uint i = 0; i < count; i++) {
		const cl_channel_order order = formats[i].image_channel_order;

		for (int j = 0; j < 3; j++)
			plain += order == orders[j];
		others += order == CL_BGRA || order == CL_sRGBA || order == CL_DEPTH;
	}
	EXPECT_EQ(3 * 12, plain);
	EXPECT_EQ(4 + 1 + 2, others);
	EXPECT_EQ(CL_INVALID_VALUE,
		  clGetSupportedImageFormats(self->rig.context, 0, CL_MEM_OBJECT_BUFFER, 0, NULL,
					     &count));
}

TEST_F(cl, an_image_describes_itself)
{
	cl_ushort host[64];
	cl_mem rows = IMAGE(CL_MEM_USE_HOST_PTR, SHORTS,
			    SHAPE(1D_ARRAY, .image_width = 3, .image_array_size = 4,
				  .image_row_pitch = 8, .image_slice_pitch = 16),
			    host);
	cl_mem solid = clCreateImage3D(self->rig.context, 0, SHORTS, 2, 3, 4, 0, 0, NULL, NULL);
	const struct {
		cl_image_info name;
		size_t of_rows, of_solid;
	} answers[] = {
		{ CL_IMAGE_WIDTH, 3, 2 },	  { CL_IMAGE_HEIGHT, 0, 3 },
		{ CL_IMAGE_DEPTH, 0, 4 },	  { CL_IMAGE_ARRAY_SIZE, 4, 0 },
		{ CL_IMAGE_ELEMENT_SIZE, 2, 2 },  { CL_IMAGE_ROW_PITCH, 8, 4 },
		{ CL_IMAGE_SLICE_PITCH, 16, 12 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(answers); i++) {
		EXPECT_EQ(answers[i].of_rows, QUERY(size_t, Image, rows, answers[i].name));
		EXPECT_EQ(answers[i].of_solid, QUERY(size_t, Image, solid, answers[i].name));
	}
	EXPECT_EQ(CL_R, QUERY(cl_image_format, Image, rows, CL_IMAGE_FORMAT).image_channel_order);
	EXPECT_EQ(CL_MEM_OBJECT_IMAGE3D, QUERY(cl_mem_object_type, MemObject, solid, CL_MEM_TYPE));
	EXPECT_EQ((void *)host, QUERY(void *, MemObject, rows, CL_MEM_HOST_PTR));
	CHECK(clReleaseMemObject(solid));
}

TEST_F(cl, bad_images_are_refused)
{
	cl_mem buffer = rig_buffer(&self->rig, 30, NULL);
	cl_ushort host[64];

	EXPECT_NOT_MADE(CL_INVALID_IMAGE_DESCRIPTOR, "is NULL", CREATE(0, SHORTS, NULL, NULL));
	EXPECT_NOT_MADE(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "is NULL",
			CREATE(0, NULL, FLAT(4, 4), NULL));
	EXPECT_NOT_MADE(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "not a format",
			CREATE(0, FORMAT(RGB, FLOAT), FLAT(4, 4), NULL));
	EXPECT_NOT_MADE(CL_IMAGE_FORMAT_NOT_SUPPORTED, "not offered",
			CREATE(0, FORMAT(Rx, FLOAT), FLAT(4, 4), NULL));
	EXPECT_NOT_MADE(CL_IMAGE_FORMAT_NOT_SUPPORTED, "not offered",
			CREATE(0, FORMAT(DEPTH, FLOAT), SHAPE(1D, .image_width = 4), NULL));
	EXPECT_NOT_MADE(CL_INVALID_IMAGE_SIZE, "height 0", CREATE(0, SHORTS, FLAT(4, 0), NULL));
	EXPECT_NOT_MADE(CL_INVALID_IMAGE_SIZE, "16385", CREATE(0, SHORTS, FLAT(16385, 1), NULL));
	EXPECT_NOT_MADE(CL_INVALID_IMAGE_DESCRIPTOR, "mipmap",
			CREATE(0, SHORTS, FLAT(4, 4, .num_mip_levels = 2), NULL));
	EXPECT_NOT_MADE(CL_INVALID_IMAGE_DESCRIPTOR, "need a host pointer",
			CREATE(0, SHORTS, FLAT(4, 4, .image_row_pitch = 8), NULL));
	for (int i = 0; i < 3; i++)
		EXPECT_NOT_MADE(CL_INVALID_IMAGE_DESCRIPTOR, "do not suit",
				CREATE(CL_MEM_COPY_HOST_PTR, SHORTS,
				       FLAT(4, 4, .image_row_pitch = AT(6, 9, 1ul << 63)[i]),
				       host));
	EXPECT_NOT_MADE(CL_INVALID_IMAGE_SIZE, "do not suit",
			clCreateImage2D(self->rig.context, CL_MEM_USE_HOST_PTR, SHORTS, 4, 4, 6,
					host, &self->status));
	EXPECT_NOT_MADE(CL_INVALID_HOST_PTR, "host pointer", CREATE(0, SHORTS, FLAT(4, 4), host));
	EXPECT_NOT_MADE(CL_INVALID_IMAGE_DESCRIPTOR, "no buffer",
			CREATE(0, SHORTS, SHAPE(1D_BUFFER, .image_width = 4), NULL));
	EXPECT_NOT_MADE(CL_INVALID_IMAGE_SIZE, "needs 32 bytes",
			CREATE(0, SHORTS, FLAT(4, 4, .buffer = buffer), NULL));
}

TEST_F(cl, a_buffer_and_an_image_do_not_pass_for_each_other)
{
	cl_mem image = IMAGE(0, SHORTS, FLAT(4, 4), NULL),
	       buffer = rig_buffer(&self->rig, 32, NULL);
	cl_command_queue queue = self->rig.queue;
	cl_ushort host[16] = {};

	EXPECT_REFUSED(CL_INVALID_MEM_OBJECT, "is an image",
		       clEnqueueReadBuffer(queue, image, true, 0, 2, host, NO_EVENTS));
	EXPECT_REFUSED(CL_INVALID_MEM_OBJECT, "is an image",
		       clEnqueueFillBuffer(queue, image, host, 2, 0, 2, NO_EVENTS));
	EXPECT_NOT_MADE(CL_INVALID_MEM_OBJECT, "is an image",
			clEnqueueMapBuffer(queue, image, true, CL_MAP_READ, 0, 2, NO_EVENTS,
					   &self->status));
	EXPECT_REFUSED(CL_INVALID_MEM_OBJECT, "is a buffer",
		       clEnqueueFillImage(queue, buffer, host, AT(0), AT(1, 1, 1), NO_EVENTS));
	EXPECT_EQ(CL_INVALID_MEM_OBJECT, clGetImageInfo(buffer, CL_IMAGE_WIDTH, 0, NULL, NULL));
}

TEST_F(cl, regions_move_between_images_buffers_and_the_host)
{
	const cl_image_desc *solid =
		SHAPE(3D, .image_width = 4, .image_height = 3, .image_depth = 3,
		      .image_row_pitch = 10, .image_slice_pitch = 40);
	cl_mem layers = IMAGE(
		0, SHORTS,
		SHAPE(2D_ARRAY, .image_width = 3, .image_height = 2, .image_array_size = 3), NULL);
	cl_mem rows =
		IMAGE(0, SHORTS, SHAPE(1D_ARRAY, .image_width = 2, .image_array_size = 5), NULL);
	const cl_ushort expected[] = { 26, 27, 0, 31, 32, 0, 46, 47, 0, 51, 52, 0, 1, 2, 0 };
	cl_mem buffer = rig_buffer(&self->rig, 32, NULL), source;
	cl_command_queue queue = self->rig.queue;
	cl_ushort host[60], got[15] = {};

	count_up(host, 60);
	source = IMAGE(CL_MEM_COPY_HOST_PTR, SHORTS, solid, host);
	CHECK(clEnqueueCopyImage(queue, source, layers, AT(1, 1, 1), AT(1, 0, 1), AT(2, 2, 2),
				 NO_EVENTS));
	CHECK(clEnqueueCopyImageToBuffer(queue, layers, buffer, AT(1, 0, 1), AT(2, 2, 2), 6,
					 NO_EVENTS));
	CHECK(clEnqueueCopyBufferToImage(queue, buffer, rows, 6, AT(0), AT(2, 4, 1), NO_EVENTS));
	CHECK(clEnqueueWriteImage(queue, rows, false, AT(0, 4), AT(2, 1, 1), 0, 0, host + 1,
				  NO_EVENTS));
	CHECK(clEnqueueReadImage(queue, rows, true, AT(0), AT(2, 5, 1), 0, 6, got, NO_EVENTS));
	EXPECT_EQ(0, memcmp(expected, got, sizeof(got)));
}

TEST_F(cl, bad_transfers_are_refused)
{
	cl_mem image = IMAGE(CL_MEM_HOST_READ_ONLY, SHORTS, FLAT(4, 4), NULL);
	cl_mem other = IMAGE(0, FORMAT(R, SIGNED_INT16), FLAT(4, 4), NULL);
	cl_mem buffer = rig_buffer(&self->rig, 30, NULL);
	cl_command_queue queue = self->rig.queue;
	const size_t *all = AT(4, 4, 1);
	cl_ushort host[16] = {};

	EXPECT_REFUSED(CL_INVALID_VALUE, "leaves an image of 4,4,1",
		       clEnqueueReadImage(queue, image, true, AT(1), all, 0, 0, host, NO_EVENTS));
	EXPECT_REFUSED(CL_INVALID_VALUE, "leaves",
		       clEnqueueFillImage(queue, image, host, AT(0, SIZE_MAX), all, NO_EVENTS));
	EXPECT_REFUSED(CL_INVALID_VALUE, "empty",
		       clEnqueueFillImage(queue, image, host, AT(0), AT(4, 4), NO_EVENTS));
	EXPECT_REFUSED(CL_INVALID_VALUE, "row pitch 6",
		       clEnqueueReadImage(queue, image, true, AT(0), all, 6, 0, host, NO_EVENTS));
	EXPECT_REFUSED(CL_INVALID_VALUE, "no slices",
		       clEnqueueReadImage(queue, image, true, AT(0), all, 0, 32, host, NO_EVENTS));
	EXPECT_REFUSED(CL_INVALID_OPERATION, "image's flags forbid",
		       clEnqueueWriteImage(queue, image, true, AT(0), all, 0, 0, host, NO_EVENTS));
	EXPECT_REFUSED(CL_INVALID_VALUE, "do not fit",
		       clEnqueueCopyImageToBuffer(queue, image, buffer, AT(0), all, 0, NO_EVENTS));
	EXPECT_REFUSED(CL_IMAGE_FORMAT_MISMATCH, "differ",
		       clEnqueueCopyImage(queue, image, other, AT(0), AT(0), all, NO_EVENTS));
	EXPECT_REFUSED(
		CL_MEM_COPY_OVERLAP, "overlaps",
		clEnqueueCopyImage(queue, image, image, AT(0), AT(1, 1), AT(2, 2, 1), NO_EVENTS));
	CHECK(clEnqueueCopyImage(queue, image, image, AT(0), AT(2), AT(2, 4, 1), NO_EVENTS));
}

TEST_F(cl, regions_side_by_side_can_be_mapped_for_writing)
{
	cl_ushort host[20], *parts[2];
	cl_mem image = IMAGE(CL_MEM_USE_HOST_PTR, SHORTS, FLAT(4, 4, .image_row_pitch = 10), host);
	cl_command_queue queue = self->rig.queue;
	size_t row, slice = 1;

	for (int i = 0; i < 2; i++)
		parts[i] = clEnqueueMapImage(queue, image, true, CL_MAP_WRITE, AT(2ul * i, 1),
					     AT(2, 3, 1), &row, &slice, NO_EVENTS, NULL);
	EXPECT_EQ(&host[5], parts[0]);
	EXPECT_EQ(&host[7], parts[1]);
	EXPECT_EQ(10, row);
	EXPECT_EQ(0, slice);
	EXPECT_NOT_MADE(CL_INVALID_OPERATION, "already",
			clEnqueueMapImage(queue, image, true, CL_MAP_WRITE, AT(3), AT(1, 2, 1),
					  &row, NULL, NO_EVENTS, &self->status));
	for (int i = 0; i < 2; i++)
		CHECK(clEnqueueUnmapMemObject(queue, image, parts[i], NO_EVENTS));
	EXPECT_EQ(0, QUERY(cl_uint, MemObject, image, CL_MEM_MAP_COUNT));
}

TEST_F(cl, an_image_can_lie_in_a_buffer_or_an_image)
{
	const cl_float colour[] = { 0.5f, 0, 1, 0.5f };
	cl_mem buffer = rig_buffer(&self->rig, 24, NULL);
	cl_mem plain = IMAGE(0, FORMAT(RGBA, UNORM_INT8),
			     FLAT(2, 2, .image_row_pitch = 12, .buffer = buffer), NULL);
	const cl_image_desc *same = FLAT(2, 2, .image_row_pitch = 12, .mem_object = plain);
	cl_mem curved = IMAGE(0, FORMAT(sRGBA, UNORM_INT8), same, NULL);
	cl_uint got[6];

	EXPECT_EQ(buffer, QUERY(cl_mem, Image, plain, CL_IMAGE_BUFFER));
	CHECK(clEnqueueFillImage(self->rig.queue, curved, colour, AT(1), AT(1, 2, 1), NO_EVENTS));
	rig_read(&self->rig, buffer, got, sizeof(got));
	for (int i = 0; i < 6; i++)
		EXPECT_EQ(i % 3 == 1 ? 0x80ff00bc : 0, got[i]);
	EXPECT_NOT_MADE(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "its format",
			CREATE(0, FORMAT(R, FLOAT), same, NULL));
}

TEST_F(cl, samplers)
{
	const cl_sampler_properties linear[] = { CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0 };
	const cl_sampler_properties twice[] = { linear[0], linear[1], linear[0], linear[1], 0 };
	cl_context context = self->rig.context;
	cl_sampler sampler = clCreateSamplerWithProperties(context, linear, NULL);
	cl_sampler_properties given[3];

	EXPECT_EQ(CL_FILTER_LINEAR, QUERY(cl_uint, Sampler, sampler, CL_SAMPLER_FILTER_MODE));
	EXPECT_EQ(CL_ADDRESS_CLAMP, QUERY(cl_uint, Sampler, sampler, CL_SAMPLER_ADDRESSING_MODE));
	EXPECT_TRUE(QUERY(cl_bool, Sampler, sampler, CL_SAMPLER_NORMALIZED_COORDS));
	CHECK(clGetSamplerInfo(sampler, CL_SAMPLER_PROPERTIES, sizeof(given), given, NULL));
	EXPECT_EQ(0, memcmp(linear, given, sizeof(given)));
	CHECK(clReleaseSampler(sampler));
	EXPECT_NOT_MADE(CL_INVALID_VALUE, "twice",
			clCreateSamplerWithProperties(context, twice, &self->status));
	EXPECT_NOT_MADE(
		CL_INVALID_VALUE, "no property",
		clCreateSampler(context, true, CL_FILTER_LINEAR, CL_FILTER_LINEAR, &self->status));
}

static const char source[] =
	"constant sampler_t wraps = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;\n"
	"kernel void add(read_only image2d_t from, read_write image2d_t to, global int *unused) {\n"
	"	int2 at = (int2)(get_global_id(0), 0);\n"
	"	uint4 next = read_imageui(from, wraps, (float2)((at.x + 1.5f) / 4, 0));\n"
	"	write_imageui(to, at, read_imageui(to, at) + next);\n"
	"	atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);\n"
	"	write_imageui(to, at, read_imageui(to, at) * 10);\n"
	"}\n"
	"kernel void sample(sampler_t sampler) {}\n";

TEST_F(cl, images_and_samplers_as_arguments)
{
	cl_program program = rig_program(&self->rig, source, "-cl-std=CL3.0 -cl-kernel-arg-info");
	cl_kernel add = rig_kernel_of(&self->rig, program, "add");
	cl_ushort host[] = { 1, 2, 3, 4 };
	cl_mem from = CREATE(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, SHORTS, FLAT(4, 1), host);
	cl_mem to = IMAGE(CL_MEM_USE_HOST_PTR, SHORTS, FLAT(4, 1), host);
	cl_mem line = IMAGE(0, SHORTS, SHAPE(1D, .image_width = 4), NULL);
	cl_mem buffer = cell_new(&self->rig);
	cl_event gate = rig_user_event(&self->rig);

	EXPECT_EQ(CL_KERNEL_ARG_ACCESS_READ_ONLY,
		  QUERY(cl_uint, KernelArg, add, 0, CL_KERNEL_ARG_ACCESS_QUALIFIER));
	EXPECT_EQ(CL_KERNEL_ARG_ACCESS_READ_WRITE,
		  QUERY(cl_uint, KernelArg, add, 1, CL_KERNEL_ARG_ACCESS_QUALIFIER));
	EXPECT_REFUSED(CL_INVALID_MEM_OBJECT, "needs an image", clSetKernelArg(add, 0, 8, &buffer));
	EXPECT_REFUSED(CL_INVALID_MEM_OBJECT, "needs a buffer", clSetKernelArg(add, 2, 8, &to));
	EXPECT_REFUSED(CL_INVALID_ARG_VALUE, "another shape", clSetKernelArg(add, 0, 8, &line));
	EXPECT_REFUSED(CL_INVALID_ARG_VALUE, "flags forbid", clSetKernelArg(add, 1, 8, &from));
	EXPECT_REFUSED(CL_INVALID_SAMPLER, "needs a sampler",
		       clSetKernelArg(rig_kernel_of(&self->rig, program, "sample"), 0, 8, &to));
	EXPECT_REFUSED(CL_INVALID_SAMPLER, "needs a sampler",
		       clSetKernelArg(rig_kernel_of(&self->rig, program, "sample"), 0, 8, NULL));

	SET_ARG(add, 0, from);
	SET_ARG(add, 1, to);
	SET_ARG(add, 2, buffer);
	CHECK(clEnqueueNDRangeKernel(self->rig.queue, add, 1, NULL, AT(4), NULL, 1, &gate, NULL));
	CHECK(clReleaseMemObject(from));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	CHECK(clFinish(self->rig.queue));
	EXPECT_EQ(0, memcmp((cl_ushort[]){ 30, 50, 70, 50 }, host, sizeof(host)));
}

TEST_HARNESS_MAIN
