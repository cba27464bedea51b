// SPDX-License-Identifier: MIT
/* However a kernel contrives not to end, it is stopped, and its queue goes on. */
#define QUEUE_PROPERTIES LIMITED
#include "fixture.h"
#include "steps.h"

#define LIMIT_MS 10

/* Each kernel is given zeros in p[0] and p[1], and may write p[2]. */
static const char source[] =
	"kernel void empty_loop(global int *p) { for (;;); }\n"
	"kernel void goto_loop_with_two_entries(global int *p)\n"
	"{\n"
	"	uint x = p[0];\n"
	"	if (get_global_id(0) & 1)\n"
	"		goto second;\n"
	"first:	x = x * 3 + 2;\n"
	"second:	x ^= 6;\n"
	"	if (x != p[1] + 1)\n"
	"		goto first;\n"
	"	p[2] = x;\n"
	"}\n"
	"kernel void loop_with_a_barrier(global int *p)\n"
	"{\n"
	"	local int ring[64];\n"
	"	size_t i = get_local_id(0);\n"
	"	int x = p[0];\n"
	"	do {\n"
	"		ring[i] = x;\n"
	"		barrier(CLK_LOCAL_MEM_FENCE);\n"
	"		x = ring[(i + 1) % 64];\n"
	"		barrier(CLK_LOCAL_MEM_FENCE);\n"
	"	} while (!p[1]);\n"
	"	p[2] = x;\n"
	"}\n"
	"kernel void spin_on_an_atomic(global int *p) { while (atomic_cmpxchg(p, 1, 2) != 1); }\n"
	"kernel void loop_of_one_item(global int *p)\n"
	"{\n"
	"	if (get_global_id(0) == 77)\n"
	"		while (!p[0]);\n"
	"}\n"
	"__attribute__((noinline)) int climb(uint x, int goal)\n"
	"{\n"
	"	while (x != goal)\n"
	"		x = x * 5 + 2;\n"
	"	return x;\n"
	"}\n"
	"kernel void loop_in_a_function(global int *p) { p[2] = climb(p[0], p[1] + 1); }\n"
	"kernel void a_billion_short_items(global int *p) { atomic_xchg(p + 2, get_global_id(0)); }\n";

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
