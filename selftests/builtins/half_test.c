// SPDX-License-Identifier: MIT
/* The functions of half that no sweep reaches: those of images, sub-groups and work-groups. */
#include <math.h>

#include "fixture.h"
#include "front_end.h"
#include "number.h"

#define ITEMS 32
#define SUB_GROUP 16

static const char image_source[] =
	"#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
	"kernel void run(read_only image1d_t from, write_only image1d_t to) {\n"
	"	const sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;\n"
	"	int i = get_global_id(0);\n"
	"	write_imageh(to, i, read_imageh(from, i) + read_imageh(from, linear, i + 0.25f));\n"
	"}\n";

TEST_F(cl, images_are_read_and_written)
{
	const cl_image_desc desc = { .image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = ITEMS };
	const cl_image_format floats = { CL_RGBA, CL_FLOAT }, halves = { CL_RGBA, CL_HALF_FLOAT };
	cl_kernel kernel = build_kernel(&self->rig, image_source, "run");
	cl_half to[4 * ITEMS] = {};
	float from[4 * ITEMS];

	for (int i = 0; i < 4 * ITEMS; i++)
		from[i] = i + 0.25f;
	SET_ARG(kernel, 0, rig_image(&self->rig, CL_MEM_USE_HOST_PTR, &floats, &desc, from));
	SET_ARG(kernel, 1, rig_image(&self->rig, CL_MEM_USE_HOST_PTR, &halves, &desc, to));
	rig_run(&self->rig, kernel, ITEMS, ITEMS);
	for (int i = 4; i < 4 * ITEMS; i++)
		EXPECT_TRUE(load_number(&types[HALF], to, i) == 2 * i - 0.5);
}

static const char group_source[] = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
				   "kernel void run(global float *out) {\n"
				   "	half x = get_local_id(0) + 0.5h;\n"
				   "	out += 5 * get_local_id(0);\n"
				   "	out[0] = sub_group_reduce_max(x);\n"
				   "	out[1] = sub_group_scan_exclusive_min(x);\n"
				   "	out[2] = sub_group_shuffle_xor(x, 1);\n"
				   "	out[3] = work_group_scan_inclusive_add(x);\n"
				   "	out[4] = work_group_broadcast(x, 21);\n"
				   "}\n";

TEST_F(cl, groups_combine_halves)
{
	cl_kernel kernel = build_kernel(&self->rig, group_source, "run");
	float out[ITEMS][5];

	SET_ARG(kernel, 0, rig_host_buffer(&self->rig, sizeof(out), out));
	rig_run(&self->rig, kernel, ITEMS, ITEMS);
	for (int i = 0; i < ITEMS; i++) {
		int first = i - i % SUB_GROUP;

		EXPECT_TRUE(out[i][0] == first + SUB_GROUP - 0.5);
		EXPECT_TRUE(out[i][1] == (i == first ? INFINITY : first + 0.5));
		EXPECT_TRUE(out[i][2] == (i ^ 1) + 0.5);
		EXPECT_TRUE(out[i][3] == (i + 1) * (i + 1) / 2.0);
		EXPECT_TRUE(out[i][4] == 21.5);
	}
}

TEST_HARNESS_MAIN
