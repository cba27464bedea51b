// SPDX-License-Identifier: MIT
/*
 * Reads, writes and fills agree with pixels.c for each shape, format and sampler. A format and a
 * sampler are data to a kernel, so each shape needs only two kernels.
 */
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <sys/mman.h>

#include "front_end.h"
#include "harness.h"
#include "pixels.h"

#define ITEMS 128
#define WILD 16 /* the first items, whose coordinates are far outside or are no numbers */
#define PAGE 4096
#define MAX_FORMATS 128

/* How the kernels are told what to call: one of these, plus 4 times the enum pixel_kind. */
enum {
	BY_FLOAT,
	BY_INT,
	NO_SAMPLER,
	QUERIES,
};

static const char source[] =
	"#define READ(call, value) case call: out[i] = BITS(value); break;\n"
	"#if SAMPLED\n"
	"#define SAMPLE READ\n"
	"#else\n"
	"#define SAMPLE(call, value)\n"
	"#endif\n"
	"#define READS(kind, name) \\\n"
	"	SAMPLE(4 * kind, name(image, sampler, real[i].AT)) \\\n"
	"	SAMPLE(4 * kind + 1, name(image, sampler, whole[i].AT)) \\\n"
	"	READ(4 * kind + 2, name(image, whole[i].AT))\n"
	"#if DEPTH\n"
	"#define BITS(value) as_uint4((float4)(value, 0, 0, 1))\n"
	"#else\n"
	"#define BITS as_uint4\n"
	"#endif\n"
	"kernel void read(read_only IMAGE image, int call, global int4 *whole, global uint4 *out,\n"
	"		 global float4 *real, sampler_t sampler) {\n"
	"	size_t i = get_global_id(0);\n"
	"	switch (call) {\n"
	"	READS(0, read_imagef)\n"
	"#if !DEPTH\n"
	"	READS(1, read_imagei)\n"
	"	READS(2, read_imageui)\n"
	"#endif\n"
	"	default:\n"
	"		out[0] = (uint4)(get_image_width(image), SIZES, 0);\n"
	"		out[1].x = get_image_channel_order(image);\n"
	"		out[1].y = get_image_channel_data_type(image);\n"
	"	}\n"
	"}\n"
	"kernel void write(write_only IMAGE image, int call, global int4 *whole, global uint4 *in) {\n"
	"	size_t i = get_global_id(0);\n"
	"#if DEPTH\n"
	"	write_imagef(image, whole[i].AT, as_float(in[i].x));\n"
	"#else\n"
	"	if (call == 0) write_imagef(image, whole[i].AT, as_float4(in[i]));\n"
	"	if (call == 4) write_imagei(image, whole[i].AT, as_int4(in[i]));\n"
	"	if (call == 8) write_imageui(image, whole[i].AT, in[i]);\n"
	"#endif\n"
	"}\n";

FIXTURE(images)
{
	struct rig rig;
	char *source;
	cl_image_format formats[MAX_FORMATS];
	cl_uint format_count;
	unsigned char *page; /* between two that fault */
	struct picture picture;
	size_t bytes;
	cl_mem image;
	cl_int4 whole[ITEMS];
	cl_float4 real[ITEMS];
	cl_uint4 values[ITEMS];
};

FIXTURE_VARIANT(images)
{
	cl_mem_object_type type;
	const char *definitions;
	int dimensions;
	int size[3];
	bool is_depth;
};

#define SHAPE(name, TYPE, at, sizes, ...)                                                      \
	FIXTURE_VARIANT_ADD(images, name)                                                      \
	{                                                                                      \
		CL_MEM_OBJECT_IMAGE##TYPE,                                                     \
			"#define IMAGE " #name "_t\n#define AT " #at "\n#define SIZES " sizes, \
			__VA_ARGS__                                                            \
	}
#define HEIGHT "get_image_height(image)"
#define LAYERS "(uint)get_image_array_size(image)"

SHAPE(image1d, 1D, x, "1,1", 1, { 7, 1, 1 }, false);
SHAPE(image1d_buffer, 1D_BUFFER, x, "1,1", 1, { 61, 1, 1 }, false);
SHAPE(image1d_array, 1D_ARRAY, xy, LAYERS ",1", 1, { 7, 3, 1 }, false);
SHAPE(image2d, 2D, xy, "get_image_dim(image).y,1", 2, { 7, 5, 1 }, false);
SHAPE(image2d_array, 2D_ARRAY, xyzw, HEIGHT "," LAYERS, 2, { 5, 4, 3 }, false);
SHAPE(image3d, 3D, xyzw, "get_image_dim(image).y,get_image_depth(image)", 3, { 5, 4, 3 }, false);
SHAPE(image2d_array_depth, 2D_ARRAY, xyzw, HEIGHT "," LAYERS, 2, { 5, 4, 3 }, true);

#define STATE FIXTURE_DATA(images)
#define VARIANT FIXTURE_VARIANT(images)

FIXTURE_SETUP(images)
{
	char *pages = mmap(NULL, 3ul * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	ASSERT_EQ(0, mprotect(pages + PAGE, PAGE, PROT_READ | PROT_WRITE));
	self->page = (unsigned char *)pages + PAGE;
	rig_open(&self->rig, 0);
	ASSERT_LT(0, asprintf(&self->source, "%s\n#define DEPTH %d\n#define SAMPLED %d\n%s",
			      variant->definitions, variant->is_depth,
			      variant->type != CL_MEM_OBJECT_IMAGE1D_BUFFER, source));
	CHECK(clGetSupportedImageFormats(self->rig.context, 0, variant->type, MAX_FORMATS,
					 self->formats, &self->format_count));
	ASSERT_LE(self->format_count, MAX_FORMATS);
	srand48(1);
}

FIXTURE_TEARDOWN(images)
{
	rig_close(&self->rig);
	free(self->source);
	munmap(self->page - PAGE, 3ul * PAGE);
}

/* By turns it starts or ends at a page that faults, is not aligned, or has gaps between its rows. */
static bool make_image(STATE *self, const VARIANT *variant, cl_uint number)
{
	const cl_image_format *format = &self->formats[number];
	const int *size = variant->size;
	const size_t row = (size[0] + (number % 2 && size[1] > 1)) * pixel_bytes(format);
	const size_t slice = row * (size[1] + (number % 2 && size[2] > 1));
	const size_t offsets[] = { 0, PAGE - slice * size[2], 3 };
	const bool is_1d_array = variant->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
	cl_image_desc desc = {
		.image_type = variant->type,
		.image_width = size[0],
		.image_height = size[1],
		.image_depth = size[2],
		.image_array_size = is_1d_array ? size[1] : size[2],
		.image_row_pitch = row,
		.image_slice_pitch = size[2] > 1 ? slice : 0,
	};
	unsigned char *bytes = self->page + offsets[number % 3];

	if (variant->is_depth != (format->image_channel_order == CL_DEPTH))
		return false;
	self->bytes = slice * size[2];
	self->picture = (struct picture){
		*format, variant->dimensions, { size[0], size[1], size[2] }, { row, slice }, bytes
	};
	for (int i = 0; i < PAGE; i++)
		self->page[i] = lrand48();
	if (variant->type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
		desc.buffer = rig_host_buffer(&self->rig, self->bytes, bytes);
	self->image = rig_image(&self->rig, desc.buffer ? 0 : CL_MEM_USE_HOST_PTR, format, &desc,
				desc.buffer ? NULL : bytes);
	return true;
}

static cl_kernel make_kernel(STATE *self, const char *name)
{
	cl_kernel kernel = build_kernel(&self->rig, self->source, name);

	SET_ARG(kernel, 2, rig_host_buffer(&self->rig, sizeof(self->whole), self->whole));
	SET_ARG(kernel, 3, rig_host_buffer(&self->rig, sizeof(self->values), self->values));
	return kernel;
}

static void run(STATE *self, cl_kernel kernel, int call)
{
	SET_ARG(kernel, 0, self->image);
	SET_ARG(kernel, 1, call + 4 * (int)pixel_kind(&self->picture.format));
	rig_run(&self->rig, kernel, ITEMS, 32);
}

static double number_of(const STATE *self, cl_uint bits)
{
	float real;

	memcpy(&real, &bits, sizeof(real));
	if (pixel_kind(&self->picture.format) == PIXEL_REAL)
		return real;
	return pixel_kind(&self->picture.format) == PIXEL_SIGNED ? (double)(int)bits : bits;
}

/* They are multiples of a power of two, so that no rounding can choose another pixel. */
static void choose_coordinates(STATE *self, bool normalised)
{
	static const float wild[] = { NAN, INFINITY, -INFINITY, 0x1p31f, -0x1p31f, 3e38f, 0 };
	static const int far[] = { INT_MIN, INT_MAX, 1 << 28, -(1 << 30), 0 };

	for (int i = 0; i < ITEMS; i++) {
		for (int axis = 0; axis < 3; axis++) {
			const int size = self->picture.size[axis];
			const int reach = i % 2 ? 1 : 5;
			const float unit =
				normalised && axis < self->picture.dimensions ? 1 : (float)size;

			self->real[i].s[axis] =
				i < WILD ?
					wild[lrand48() % 7] :
					(float)(lrand48() % (32 * reach + 1) - 16 * (reach - 1)) /
						32 * unit;
			self->whole[i].s[axis] =
				i < WILD ? far[lrand48() % 5] : (int)(lrand48() % (size + 2)) - 1;
		}
	}
}

static bool reads_agree(STATE *self, const struct sampling *sampling, int call)
{
	const cl_image_format *format = &self->picture.format;
	const double tolerance = sampling->linear || pixel_is_srgb(format) ? 1e-6 : 0;

	for (int i = call == BY_FLOAT ? WILD : 0; i < ITEMS; i++) {
		double at[3], colour[4], greatest;

		for (int axis = 0; axis < 3; axis++)
			at[axis] = call == BY_FLOAT ? (double)self->real[i].s[axis] :
						      self->whole[i].s[axis];
		greatest = picture_sample(&self->picture, sampling, at, colour);
		for (int c = 0; c < 4; c++) {
			const double want =
				pixel_kind(format) == PIXEL_REAL ? (float)colour[c] : colour[c];
			const double got = number_of(self, self->values[i].s[c]);

			if (got == want || (isnan(got) && isnan(want)) ||
			    (tolerance && fabs(got - want) <= tolerance * greatest + 0x1p-146))
				continue;
			printf("# format %#x %#x, call %d, sampler %d %#x %d, at %g %g %g: channel %d is %g, not %g\n",
			       format->image_channel_order, format->image_channel_data_type, call,
			       sampling->normalised, sampling->addressing, sampling->linear, at[0],
			       at[1], at[2], c, got, want);
			return false;
		}
	}
	return true;
}

static void set_sampler(STATE *self, cl_kernel kernel, const struct sampling *sampling)
{
	cl_sampler sampler =
		clCreateSampler(self->rig.context, sampling->normalised, sampling->addressing,
				sampling->linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, NULL);

	SET_ARG(kernel, 5, sampler);
	CHECK(clReleaseSampler(sampler));
}

static bool samples_agree(STATE *self, cl_kernel kernel, int number)
{
	const struct sampling sampling = { number & 1, CL_ADDRESS_NONE + number / 4, number & 2 };

	if (sampling.linear && pixel_kind(&self->picture.format) != PIXEL_REAL)
		return true;
	choose_coordinates(self, sampling.normalised);
	set_sampler(self, kernel, &sampling);
	run(self, kernel, BY_FLOAT);
	if (!reads_agree(self, &sampling, BY_FLOAT))
		return false;
	if (sampling.normalised || sampling.linear || sampling.addressing >= CL_ADDRESS_REPEAT)
		return true;
	run(self, kernel, BY_INT);
	return reads_agree(self, &sampling, BY_INT);
}

TEST_F(images, reads)
{
	const struct sampling none = { .addressing = CL_ADDRESS_NONE };
	cl_kernel kernel = make_kernel(self, "read");
	int tried = 0;

	SET_ARG(kernel, 4, rig_host_buffer(&self->rig, sizeof(self->real), self->real));
	set_sampler(self, kernel, &none);
	for (cl_uint i = 0; i < self->format_count; i++) {
		if (!make_image(self, variant, i))
			continue;
		run(self, kernel, QUERIES);
		EXPECT_EQ(0, memcmp(variant->size, &self->values[0], sizeof(variant->size)));
		EXPECT_EQ(0, memcmp(&self->formats[i], &self->values[1], sizeof(cl_image_format)));

		choose_coordinates(self, false);
		run(self, kernel, NO_SAMPLER);
		EXPECT_TRUE(reads_agree(self, &none, NO_SAMPLER));
		for (int j = 0; j < 20 && variant->type != CL_MEM_OBJECT_IMAGE1D_BUFFER; j++)
			ASSERT_TRUE(samples_agree(self, kernel, j));
		tried++;
	}
	EXPECT_GT(tried, 1);
}

static cl_uint choose_value(enum pixel_kind kind)
{
	static const float edges[] = { 0,	   -0.0f,      1,	   -1,
				       0.5f,	   NAN,	       INFINITY,   -INFINITY,
				       65504,	   65520,      0x1p-24f,   0x1p-25f,
				       0x1.8p-24f, 0x1.002p0f, 0x1.006p0f, 0.002f };
	const float real = lrand48() % 3 ? (float)(drand48() * 2.5 - 1.25) : edges[lrand48() % 16];
	cl_uint bits;

	memcpy(&bits, &real, sizeof(bits));
	return kind == PIXEL_REAL ? bits : (cl_uint)((int)mrand48() >> lrand48() % 32);
}

/* Writes one item's colour to the copy of the picture in @expected, a page. */
static void expect_write(const STATE *self, unsigned char *expected, const int *at, int item)
{
	struct picture copy = self->picture;
	double colour[4];

	copy.bytes = expected + (copy.bytes - self->page);
	for (int c = 0; c < 4; c++)
		colour[c] = number_of(self, self->values[item].s[c]);
	picture_write(&copy, at, colour);
}

static bool writes_agree(const STATE *self, const unsigned char *expected)
{
	const cl_image_format *format = &self->picture.format;

	for (int i = 0; i < PAGE; i++) {
		if (abs(self->page[i] - expected[i]) <= pixel_is_srgb(format))
			continue;
		printf("# format %#x %#x: byte %td is %#x, not %#x\n", format->image_channel_order,
		       format->image_channel_data_type, self->page + i - self->picture.bytes,
		       self->page[i], expected[i]);
		return false;
	}
	return true;
}

/* Each pixel is written once, and the other items write just outside or far from the image. */
static void choose_writes(STATE *self)
{
	const int *size = self->picture.size;

	for (int i = 0; i < ITEMS; i++) {
		const int at[] = { i % size[0], i / size[0] % size[1],
				   i / size[0] / size[1] % size[2] };
		const int axis = size[i % 3] > 1 ? i % 3 : 0;
		const int outside[] = { -1, size[axis], INT_MIN, INT_MAX };

		memcpy(&self->whole[i], at, sizeof(at));
		if (i >= size[0] * size[1] * size[2])
			self->whole[i].s[axis] = outside[i % 4];
		for (int c = 0; c < 4; c++)
			self->values[i].s[c] = choose_value(pixel_kind(&self->picture.format));
	}
}

/* All but the first pixel of each row. */
static void fill(STATE *self, unsigned char *expected, int item)
{
	const int *size = self->picture.size;
	const size_t origin[] = { 1, 0, 0 }, region[] = { size[0] - 1, size[1], size[2] };

	CHECK(clEnqueueFillImage(self->rig.queue, self->image, &self->values[item], origin, region,
				 0, NULL, NULL));
	CHECK(clFinish(self->rig.queue));
	for (int i = 0; i < size[0] * size[1] * size[2]; i++)
		if (self->whole[i].s[0])
			expect_write(self, expected, self->whole[i].s, item);
}

TEST_F(images, writes_and_fills)
{
	cl_kernel kernel = make_kernel(self, "write");
	unsigned char expected[PAGE];
	int tried = 0;

	for (cl_uint i = 0; i < self->format_count; i++) {
		if (!make_image(self, variant, i))
			continue;
		memcpy(expected, self->page, PAGE);
		choose_writes(self);
		run(self, kernel, 0);
		for (int item = 0; item < ITEMS; item++)
			expect_write(self, expected, self->whole[item].s, item);
		ASSERT_TRUE(writes_agree(self, expected));
		for (int item = 0; item < 8; item++) {
			fill(self, expected, item);
			ASSERT_TRUE(writes_agree(self, expected));
		}
		tried++;
	}
	EXPECT_GT(tried, 1);
}

TEST_HARNESS_MAIN
