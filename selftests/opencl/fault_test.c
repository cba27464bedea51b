// SPDX-License-Identifier: MIT
/* A kernel that faults costs its own command. */
#include <limits.h>
#include <sys/mman.h>

#include "fixture.h"
#include "mishap.h"

/* A whole number of pages, so that it ends at its guard. */
#define BYTES (64 << 10)

static const char source[] =
	"#define ID (get_global_id(0) + get_global_size(0) * get_global_id(1))\n"
	"#define K(name) kernel void name(global int *in, global int *out, long n)\n"
	"K(put) { out[ID == 700 ? n : ID] = in[ID]; }\n"
	"K(get) { out[ID] = in[ID == 700 ? n : ID]; }\n"
	"K(null) { if (ID == n) *(global int *)0 = 1; }\n"
	"K(trap) { if (in[ID] == n) __builtin_trap(); out[ID] = 1; }\n"
	"K(debug_trap) { if (in[ID] == n) __builtin_debugtrap(); }\n"
	"K(wild_text) { if (!ID) printf(\"%s\", (constant char *)n); }\n"
	"K(atomic) { atomic_inc(out + n); }\n"
	"K(private_array) { int a[64]; for (int i = 0; i < 64; i++) a[in[i] & 63] = i;\n"
	"  out[ID] = a[n]; }\n"
	"K(local_array) { local int a[64]; a[ID & 63] = 1; barrier(CLK_LOCAL_MEM_FENCE);\n"
	"  out[ID] = a[n]; }\n";

struct launch {
	const char *kernel;
	cl_long n;
	cl_mem in, out;
};

static cl_event launch(struct rig *rig, struct launch launch, cl_uint wait_count,
		       const cl_event *waits)
{
	const size_t global[] = { 64, 16 }, local[] = { 16, 4 };
	cl_kernel kernel = rig_kernel(rig, source, launch.kernel, NULL);
	cl_event *event = rig_event(rig);

	SET_ARG(kernel, 0, launch.in ?: rig_buffer(rig, BYTES, NULL));
	SET_ARG(kernel, 1, launch.out ?: rig_buffer(rig, BYTES, NULL));
	SET_ARG(kernel, 2, launch.n);
	CHECK(clEnqueueNDRangeKernel(rig->queue, kernel, 2, NULL, global, local, wait_count, waits,
				     event));
	return *event;
}

static cl_int outcome(struct rig *rig, const char *kernel, cl_long n)
{
	return final_status(launch(rig, (struct launch){ .kernel = kernel, .n = n }, 0, NULL));
}

static bool faults(struct rig *rig, const char *kernel, cl_long n, const char *report)
{
	return outcome(rig, kernel, n) == CL_OUT_OF_RESOURCES && rig_heard(rig, report) &&
	       mishap_runs(rig);
}

/* The dispatch is large enough to run in strips. */
static bool names_groups(struct rig *rig, size_t size, const char *groups)
{
	static const char text[] =
		"__attribute__((intel_reqd_sub_group_size(16)))\n"
		"kernel void k(global int *p) {\n"
		"if (get_global_id(0) == 1234 && get_global_id(1) == 777) *p = 1; }";
	const size_t global[] = { 2048, 2048 }, local[] = { size, 4 };
	cl_kernel kernel = rig_kernel(rig, text, "k", NULL);
	cl_event *event = rig_event(rig);

	SET_ARG(kernel, 0, (cl_mem)NULL);
	CHECK(clEnqueueNDRangeKernel(rig->queue, kernel, 2, NULL, global, local, 0, NULL, event));
	return final_status(*event) == CL_OUT_OF_RESOURCES && rig_heard(rig, groups);
}

TEST_F(cl, f1_a_strip_names_the_group_of_the_sub_group)
{
	EXPECT_TRUE(names_groups(&self->rig, 16, "in work-group (77, 194, 0)"));
}

TEST_F(cl, f1_a_sub_group_of_several_groups_names_them_all)
{
	EXPECT_TRUE(names_groups(&self->rig, 4, "in work-group (308 to 311, 194, 0)"));
}

TEST_F(cl, f1_a_report_names_the_group_the_address_and_the_argument)
{
	struct rig *rig = &self->rig;
	char *memory = clSVMAlloc(rig->context, 0, BYTES, 0);
	cl_mem out = rig_host_buffer(rig, BYTES, memory);

	EXPECT_EQ(CL_OUT_OF_RESOURCES,
		  final_status(launch(rig, (struct launch){ "put", BYTES / 4 + 2, NULL, out }, 0,
				      NULL)));
	snprintf(
		self->text, sizeof(self->text),
		"halter: fault: kernel 'put' wrote to %p in work-group (3, 2, 0), 8 bytes past the "
		"end of argument 1 'out' (65536 bytes at %p); enqueued by clEnqueueNDRangeKernel",
		memory + BYTES + 8, memory);
	EXPECT_TRUE(rig_heard(rig, self->text));
	clSVMFree(rig->context, memory);
	EXPECT_TRUE(
		faults(rig, "get", BYTES / 4, "0 bytes past the end of argument 0 'in' (65536"));
	EXPECT_TRUE(faults(rig, "get", -1, "kernel 'get' read from 0x"));
	EXPECT_TRUE(faults(rig, "put", -1, ", 4 bytes before argument 1 'out'"));
}

TEST_F(cl, f1_null_pointers)
{
	EXPECT_TRUE(faults(&self->rig, "null", 17,
			   "wrote to 0x0 in work-group (1, 0, 0), through a null pointer"));
	EXPECT_EQ(CL_COMPLETE, outcome(&self->rig, "null", 1024));
	final_status(mishap_launch(&self->rig, mishap_kernel(&self->rig), NULL));
	EXPECT_TRUE(rig_heard(&self->rig, "argument 0 'p', which is NULL"));
}

TEST_F(cl, f1_wild_addresses)
{
	EXPECT_TRUE(faults(&self->rig, "put", 1LL << 58, "halter: fault: kernel 'put'"));
	EXPECT_TRUE(faults(&self->rig, "atomic", INT_MAX, "halter: fault: kernel 'atomic'"));
	EXPECT_TRUE(faults(&self->rig, "private_array", -1, "before its private arrays"));
	EXPECT_TRUE(faults(&self->rig, "local_array", -1, "4 bytes before its local variables"));
}

/* A sanitizer would look at the string first, and end the test. */
#ifndef __SANITIZE_ADDRESS__
TEST_F(cl, f1_a_fault_in_printf_leaves_no_lock_held)
{
	for (int i = 0; i < 2; i++)
		EXPECT_TRUE(faults(&self->rig, "wild_text", 8, "read from 0x"));
}
#endif

TEST_F(cl, f1_traps_fire_only_where_an_item_reaches_them)
{
	EXPECT_EQ(CL_COMPLETE, outcome(&self->rig, "trap", 1));
	EXPECT_TRUE(faults(&self->rig, "trap", 0, "kernel 'trap' ran into a trap in work-group ("));
	EXPECT_TRUE(faults(&self->rig, "debug_trap", 0, "ran into a trap"));
}

TEST_F(cl, f1_a_mapped_file_that_is_too_short)
{
	int fd = memfd_create("empty", 0);
	void *memory = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	cl_mem buffer = rig_host_buffer(&self->rig, BYTES, memory);

	EXPECT_EQ(CL_OUT_OF_RESOURCES,
		  final_status(mishap_launch(&self->rig, mishap_kernel(&self->rig), buffer)));
	EXPECT_TRUE(rig_heard(&self->rig, "0 bytes after the start of argument 0 'p'"));
}

TEST_F(cl, f1_a_fault_stops_the_groups_on_other_units)
{
	const size_t global = QUERY(cl_uint, Device, self->rig.device, CL_DEVICE_MAX_COMPUTE_UNITS);
	cl_kernel kernel = rig_kernel(
		&self->rig,
		"kernel void k(global volatile int *arrived, global int *null) {"
		"  if (atomic_inc(arrived) + 1 == get_global_size(0)) *null = 1; for (;;); }",
		"k", NULL);
	cl_event *event = rig_event(&self->rig);

	SET_ARG(kernel, 0, rig_buffer(&self->rig, sizeof(int), NULL));
	SET_ARG(kernel, 1, (cl_mem)NULL);
	CHECK(clEnqueueNDRangeKernel(self->rig.queue, kernel, 1, NULL, &global, &(size_t){ 1 }, 0,
				     NULL, event));
	EXPECT_EQ(CL_OUT_OF_RESOURCES, final_status(*event));
}

TEST_F(cl, f1_waiters_never_run_and_the_queue_goes_on)
{
	struct rig *rig = &self->rig;
	cl_mem unrun = rig_buffer(rig, BYTES, NULL), run = rig_buffer(rig, BYTES, NULL);
	cl_event gate = rig_user_event(rig);
	cl_event bad = launch(rig, (struct launch){ .kernel = "put", .n = -1 }, 1, &gate);
	cl_event early = launch(rig, (struct launch){ "trap", 1, NULL, unrun }, 1, &bad);
	cl_event next = launch(rig, (struct launch){ "trap", 1, NULL, run }, 0, NULL), late;
	int value;

	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_EQ(WAIT_LIST_FAILED, clWaitForEvents(1, &bad));
	late = launch(rig, (struct launch){ "trap", 1, NULL, unrun }, 1, &early);
	EXPECT_EQ(CL_SUCCESS, clFinish(rig->queue));
	EXPECT_EQ(WAIT_LIST_FAILED, event_status(early));
	EXPECT_EQ(WAIT_LIST_FAILED, event_status(late));
	EXPECT_EQ(CL_COMPLETE, event_status(next));
	rig_read(rig, unrun, &value, sizeof(value));
	EXPECT_EQ(0, value);
	rig_read(rig, run, &value, sizeof(value));
	EXPECT_EQ(1, value);
}

static bool is_in_reach(const char *base, const char *own)
{
	const intptr_t reach = 16LL << 32;

	return own >= base - reach && own < base + reach;
}

TEST_F(cl, f2_no_index_reaches_the_application)
{
	static const size_t sizes[] = { 16, 100 << 10, 3 << 20 };
	static char global[4096];
	struct rig *rig = &self->rig;
	char stack[4096] = {}, *heap = calloc(1, 4096), *large = calloc(1, 8 << 20);
	const char *own[] = { global, stack, heap, large };
	cl_kernel kernel = rig_kernel(rig,
				      "kernel void k(global int4 *p, uint i, int is_signed) {"
				      "  if (is_signed) p[(int)i] = -1; else p[i] = -1; }",
				      "k", NULL);
	unsigned int seed = 1, faulted = 0;

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		char *base = clSVMAlloc(rig->context, 0, sizes[i], 0);

		for (size_t k = 0; k < ARRAY_SIZE(own); k++)
			EXPECT_FALSE(is_in_reach(base, own[k]));
		CHECK(clSetKernelArgSVMPointer(kernel, 0, base));
		for (int k = 0; k < 64; k++) {
			cl_event event;

			SET_ARG(kernel, 1, (cl_uint)(rand_r(&seed) * 2U + 1) >> (k / 2));
			SET_ARG(kernel, 2, k % 2);
			CHECK(clEnqueueTask(rig->queue, kernel, 0, NULL, &event));
			faulted += final_status(event) == CL_OUT_OF_RESOURCES;
			CHECK(clReleaseEvent(event));
		}
		clSVMFree(rig->context, base);
	}
	EXPECT_LT(32, faulted);
	for (size_t k = 0; k < ARRAY_SIZE(own); k++)
		EXPECT_EQ(NULL, memchr(own[k], -1, 4096));
	EXPECT_TRUE(mishap_runs(rig));
	free(large);
	free(heap);
}

TEST_F(cl, f6_a_private_array_too_large_for_the_group)
{
	static const char *const sizes[] = { "-DN=(1L<<22)", "-DN=(1L<<32)", "-DN=(1L<<58)" };
	const size_t items = 256;

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		cl_kernel kernel =
			rig_kernel(&self->rig,
				   "kernel void k(global int *p) { int a[N]; a[p[0]] = 1;"
				   "  barrier(CLK_GLOBAL_MEM_FENCE); p[1] = a[p[2]]; }",
				   "k", sizes[i]);

		SET_ARG(kernel, 0, rig_buffer(&self->rig, 16, NULL));
		EXPECT_REFUSED(CL_OUT_OF_RESOURCES, "more than 256 MiB of private memory",
			       clEnqueueNDRangeKernel(self->rig.queue, kernel, 1, NULL, &items,
						      &items, 0, NULL, NULL));
	}
}

TEST_HARNESS_MAIN
