// SPDX-License-Identifier: MIT
/* Long copies and fills in a kernel are right, and can be stopped. */
#include "fixture.h"

#define BYTES 70000

static const char source[] =
	"struct large { long16 a[3001]; };\n"
	"kernel void work(global uchar *p, uint to, uint from, uint n, uint how)\n"
	"{\n"
	"	if (how == 0) __builtin_memmove(p + to, p + from, n);\n"
	"	if (how == 1) __builtin_memset(p + to, from, n);\n"
	"	if (how == 2) __builtin_memmove((global int4 *)p + 1, (global int4 *)p, 40004);\n"
	"}\n"
	"kernel void hoard(global struct large *p)\n"
	"{\n"
	"	_Pragma(\"nounroll\") for (int i = 0; i < 1000; i++)\n"
	"		p[i & 1] = p[~i & 1];\n"
	"}\n";

TEST_F(cl, moves_and_fills_of_any_length)
{
	static const cl_uint cases[][4] = {
		{ 3, 1000, 50001, 0 }, { 1000, 3, 50001, 0 }, { 1, 0, 32768, 0 },  { 0, 1, 63, 0 },
		{ 9, 5, 0, 0 },	       { 7, 200, 40000, 1 },  { 16, 0, 40004, 2 },
	};
	static unsigned char want[BYTES], got[BYTES];
	struct rig *rig = &self->rig;
	cl_kernel kernel = rig_kernel(rig, source, "work", NULL);

	for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
		const cl_uint *args = cases[i];
		cl_mem buffer;

		for (size_t at = 0; at < BYTES; at++)
			want[at] = at * 2654435761u >> 13;
		buffer = rig_buffer(rig, BYTES, want);
		SET_ARG(kernel, 0, buffer);
		for (cl_uint arg = 0; arg < 4; arg++)
			SET_ARG(kernel, 1 + arg, args[arg]);
		rig_run(rig, kernel, 1, 1);
		rig_read(rig, buffer, got, BYTES);
		if (args[3] == 1)
			memset(want + args[0], (int)args[1], args[2]);
		else
			memmove(want + args[0], want + args[1], args[2]);
		EXPECT_EQ(0, memcmp(got, want, BYTES)) TH_LOG("case %zu", i);
	}
}

/* Its one group would take minutes. */
TEST_F(cl, a_short_loop_of_long_copies_is_stopped)
{
	struct rig *rig = &self->rig;
	cl_kernel kernel = rig_kernel(rig, source, "hoard", NULL);
	cl_event *event = rig_event(rig);
	const size_t items = 1024;

	SET_ARG(kernel, 0, rig_buffer(rig, 2 * 3001 * sizeof(cl_long16), NULL));
	CHECK(__ti_set_kernel_timeout_ms(kernel, 5));
	CHECK(clEnqueueNDRangeKernel(rig_queue(rig, LIMITED), kernel, 1, NULL, &items, &items, 0,
				     NULL, event));
	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, final_status(*event));
}

TEST_HARNESS_MAIN
