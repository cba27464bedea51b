// SPDX-License-Identifier: MIT
/* However a kernel contrives not to end, it is stopped, and its queue goes on. */
#define QUEUE_PROPERTIES LIMITED
#include "fixture.h"
#include "steps.h"

#define LIMIT_MS 10

static const char source[] = "#include \"selftests/opencl/endless.cl\"";

#define TEST_ENDLESS(name, items)                                 \
	TEST_F(cl, name)                                          \
	{                                                         \
		expect_stop(_metadata, &self->rig, #name, items); \
	}

static void expect_stop(struct __test_metadata *_metadata, struct rig *rig, const char *name,
			size_t global)
{
	cl_kernel kernel = rig_kernel(rig, source, name, NULL);
	cl_event gate = rig_user_event(rig);
	cl_event *event = rig_event(rig);
	cl_mem cell = cell_new(rig);
	const size_t local = 64;
	uint64_t start;

	SET_ARG(kernel, 0, rig_buffer(rig, 3 * sizeof(cl_int), NULL));
	CHECK(__ti_set_kernel_timeout_ms(kernel, LIMIT_MS));
	CHECK(clEnqueueNDRangeKernel(rig->queue, kernel, 1, NULL, &global, &local, 1, &gate,
				     event));
	start = now_ns();
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, final_status(*event));
	EXPECT_GE(now_ns() - start, LIMIT_MS * 1000000ull);
	rig_await(rig, name);

	EXPECT_EQ(CL_COMPLETE, final_status(step_store(rig, rig->queue, cell, 1, NULL)));
	EXPECT_EQ(1, cell_value(rig, cell));
}

TEST_ENDLESS(empty_loop, 256)
TEST_ENDLESS(goto_loop_with_two_entries, 256)
TEST_ENDLESS(loop_with_a_barrier, 256)
TEST_ENDLESS(spin_on_an_atomic, 256)
TEST_ENDLESS(loop_of_one_item, 256)
TEST_ENDLESS(loop_in_a_function, 256)
TEST_ENDLESS(a_billion_short_items, 1000000000)

TEST_HARNESS_MAIN
