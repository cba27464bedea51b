// SPDX-License-Identifier: MIT
/* A program binary of every format version loads, and gives the results that it always gave. */
#include "kselftest_harness.h"

#include "core/binary.h"
#include "support.h"

#define ITEMS 32
#define SUB_GROUP 16

struct pair {
	cl_char tag;
	cl_float2 scale;
};

static cl_program load(struct rig *rig, unsigned int version)
{
	static unsigned char binary[1 << 16];
	const unsigned char *start = binary;
	struct core_binary_header header;
	cl_program program;
	char path[64];
	size_t size;
	FILE *file;
	cl_int err;

	snprintf(path, sizeof(path), "selftests/promises/binaries/format_%u.bin", version);
	file = fopen(path, "r");
	if (!file)
		return NULL;
	size = fread(binary, 1, sizeof(binary), file);
	fclose(file);
	memcpy(&header, binary, sizeof(header));
	if (header.version != version)
		return NULL;
	program =
		clCreateProgramWithBinary(rig->context, 1, &rig->device, &size, &start, NULL, &err);
	CHECK(err);
	CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
	return program;
}

TEST(each_format_version_runs)
{
	static const int primes[] = { 2, 3, 5, 7 };
	const cl_image_format format = { CL_R, CL_SIGNED_INT32 };
	const cl_image_desc shape = { .image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 2 };
	const struct pair pair = { 9, { { 0, 2.5f } } };
	cl_int pixels[] = { 1000, 2000 }, got[ITEMS];
	struct rig rig;

	rig_open(&rig, 0);
	for (unsigned int version = 1; version <= CORE_BINARY_VERSION; version++) {
		cl_mem out = rig_buffer(&rig, sizeof(got), NULL);
		cl_program program = load(&rig, version);
		cl_kernel kernel;

		ASSERT_NE(NULL, program) TH_LOG("no binary of version %u is stored", version);
		kernel = rig_kernel_of(&rig, program, "stored");
		SET_ARG(kernel, 0, out);
		SET_LOCAL_ARG(kernel, 1, sizeof(got));
		CHECK(clSetKernelArg(kernel, 2, sizeof(pair), &pair));
		SET_ARG(kernel, 3, rig_image(&rig, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels));
		rig_run(&rig, kernel, ITEMS, ITEMS);
		rig_read(&rig, out, got, sizeof(got));
		for (int id = 0, other = ITEMS - 1; id < ITEMS; id++, other--)
			EXPECT_EQ(2 * other + primes[other % 4] + 100 + 9 + 10 + pixels[id > 0] +
					  SUB_GROUP + ITEMS - 1,
				  got[id]);
		CHECK(clReleaseProgram(program));
	}
	rig_close(&rig);
}

TEST_HARNESS_MAIN
