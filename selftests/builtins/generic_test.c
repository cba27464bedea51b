// SPDX-License-Identifier: MIT
/* The builtins that take pointers work through a generic one, wherever it points. */
#include "fixture.h"
#include "front_end.h"

#define ITEMS 16

static const char source[] =
	"float use(float *p, atomic_int *count) {\n"
	"	vstore3((float3)(1, 2, 3), 0, p);\n"
	"	p[1] = fract(p[1] + 5.25f, p + 3);\n"
	"	vstore_half2(vload2(0, p + 1), 0, (half *)p);\n"
	"	atomic_fetch_add_explicit(count, 1, memory_order_relaxed, memory_scope_work_group);\n"
	"	return dot(vload_half2(0, (half *)p), (float2)(1, 10)) + 100 * p[3];\n"
	"}\n"
	"kernel void run(global float *out, global atomic_int *count) {\n"
	"	local float shared[64];\n"
	"	float own[4];\n"
	"	size_t i = get_local_id(0);\n"
	"	float *places[] = { out + 4 * i, shared + 4 * i, own };\n"
	"	out[4 * i] = use(places[i % 3], count);\n"
	"}\n";

TEST_F(cl, builtins_take_generic_pointers)
{
	cl_kernel kernel = build_kernel(&self->rig, source, "run");
	float out[ITEMS][4];
	int count = 0;

	SET_ARG(kernel, 0, rig_host_buffer(&self->rig, sizeof(out), out));
	SET_ARG(kernel, 1, rig_host_buffer(&self->rig, sizeof(count), &count));
	rig_run(&self->rig, kernel, ITEMS, ITEMS);
	for (int i = 0; i < ITEMS; i++)
		EXPECT_TRUE(out[i][0] == 730.25f);
	EXPECT_EQ(ITEMS, count);
}

TEST_HARNESS_MAIN
