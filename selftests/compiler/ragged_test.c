// SPDX-License-Identifier: MIT
/* Local sizes that do not divide the global size. */
#include "fixture.h"

#define COLUMNS 37
#define ROWS 7
#define SLICES 3

/* The last work-item of a group tells all the others how many they are. */
static const char source[] =
	"kernel void k(global int4 *out) {\n"
	"	local int count;\n"
	"	int4 own = (int4)(get_local_size(0), get_enqueued_local_size(1), get_group_id(2), 0);\n"
	"	if (get_local_linear_id() == 0) count = 0;\n"
	"	barrier(CLK_LOCAL_MEM_FENCE);\n"
	"	atomic_inc(&count);\n"
	"	barrier(CLK_LOCAL_MEM_FENCE);\n"
	"	own.w = count;\n"
	"	out[((get_global_id(2) - 3) * 7 + get_global_id(1) - 2) * 37 + get_global_id(0) - 1] += own;\n"
	"}";

static const size_t offset[] = { 1, 2, 3 }, global[] = { COLUMNS, ROWS, SLICES };
static const size_t local[] = { 16, 4, 2 };

static int size_at(int dimension, int id)
{
	int left = (int)(global[dimension] - id / local[dimension] * local[dimension]);

	return left < (int)local[dimension] ? left : (int)local[dimension];
}

TEST_F(cl, each_work_item_runs_once_and_knows_its_group)
{
	static cl_int4 got[SLICES * ROWS * COLUMNS];
	cl_kernel kernel = rig_kernel(&self->rig, source, "k", "-cl-std=CL3.0");
	cl_mem out = rig_buffer(&self->rig, sizeof(got), NULL);

	SET_ARG(kernel, 0, out);
	rig_launch(&self->rig, kernel, 3, offset, global, local);
	rig_read(&self->rig, out, got, sizeof(got));
	for (int i = 0; i < SLICES * ROWS * COLUMNS; i++) {
		int x = i % COLUMNS, y = i / COLUMNS % ROWS, z = i / COLUMNS / ROWS;

		ASSERT_EQ(size_at(0, x), got[i].s[0]);
		ASSERT_EQ(4, got[i].s[1]);
		ASSERT_EQ(z / 2, got[i].s[2]);
		ASSERT_EQ(size_at(0, x) * size_at(1, y) * size_at(2, z), got[i].s[3]);
	}
}

TEST_F(cl, older_languages_and_the_option_forbid_it)
{
	static const char *const options[] = { "", "-cl-std=CL3.0 -cl-uniform-work-group-size" };

	for (int i = 0; i < 2; i++) {
		cl_kernel kernel = rig_kernel(&self->rig, "kernel void k() {}", "k", options[i]);

		EXPECT_REFUSED(CL_INVALID_WORK_GROUP_SIZE, "divide",
			       clEnqueueNDRangeKernel(self->rig.queue, kernel, 1, NULL, global,
						      local, 0, NULL, NULL));
	}
}

TEST_HARNESS_MAIN
