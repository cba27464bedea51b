// SPDX-License-Identifier: MIT
/* Shared virtual memory. */
#include "fixture.h"
#include "steps.h"

#define COUNT 64
#define BYTES (COUNT * sizeof(cl_int))

/* Large enough to have pages of its own, which fault once they are gone. */
#define LARGE (4 << 20)

static const char source[] = "typedef struct { global int *ints; } link;"
			     "kernel void k(global int *direct, global link *to, int n) {"
			     "size_t i = get_global_id(0);"
			     "direct[i] = i + n; to->ints[i] = i - n; }";

static void *allocate(struct rig *rig, size_t size)
{
	void *address = clSVMAlloc(rig->context, CL_MEM_READ_WRITE, size, 0);

	CHECK(address ? CL_SUCCESS : CL_OUT_OF_RESOURCES);
	return address;
}

static cl_kernel kernel_on(struct rig *rig, cl_int *direct, cl_int **link)
{
	cl_kernel kernel = rig_kernel(rig, source, "k", NULL);

	CHECK(clSetKernelArgSVMPointer(kernel, 0, direct));
	CHECK(clSetKernelArgSVMPointer(kernel, 1, link));
	SET_ARG(kernel, 2, 7);
	return kernel;
}

TEST_F(cl, kernel_reaches_allocations_and_the_systems_memory)
{
	struct rig *rig = &self->rig;
	cl_int plain[COUNT], *link = plain, *shared = allocate(rig, 2 * BYTES);

	EXPECT_EQ(0xf, QUERY(cl_bitfield, Device, rig->device, CL_DEVICE_SVM_CAPABILITIES));
	rig_run(rig, kernel_on(rig, shared + COUNT, &link), COUNT, 0);
	for (int i = 0; i < COUNT; i++) {
		ASSERT_EQ(i + 7, shared[COUNT + i]);
		ASSERT_EQ(i - 7, plain[i]);
	}
	clSVMFree(rig->context, shared);
}

TEST_F(cl, memory_outlasts_a_free_while_commands_use_it)
{
	struct rig *rig = &self->rig;
	cl_int *direct = allocate(rig, LARGE), *indirect = allocate(rig, LARGE), seen;
	cl_kernel kernel = kernel_on(rig, direct, &indirect);
	cl_event gate = rig_user_event(rig);

	CHECK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(void *), &indirect));
	step_launch(rig, rig->queue, kernel, gate);
	CHECK(clEnqueueSVMMemcpy(rig->queue, CL_FALSE, &seen, direct, 4, 0, NULL, NULL));
	clSVMFree(rig->context, direct);
	clSVMFree(rig->context, indirect);
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	CHECK(clFinish(rig->queue));
	EXPECT_EQ(7, seen);
}

TEST_F(cl, fill_copy_map_and_migrate)
{
	struct rig *rig = &self->rig;
	cl_int *shared = allocate(rig, BYTES), copy[COUNT], pattern = 5;
	const void *list[] = { shared + 1 };
	cl_event *map = rig_event(rig);

	CHECK(clEnqueueSVMMemFill(rig->queue, shared, &pattern, 4, BYTES, 0, NULL, NULL));
	CHECK(clEnqueueSVMMigrateMem(rig->queue, 1, list, NULL, 0, 0, NULL, NULL));
	CHECK(clEnqueueSVMMap(rig->queue, CL_TRUE, CL_MAP_WRITE, shared, BYTES, 0, NULL, map));
	shared[0]++;
	CHECK(clEnqueueSVMUnmap(rig->queue, shared, 0, NULL, NULL));
	CHECK(clEnqueueSVMMemcpy(rig->queue, CL_TRUE, copy, shared, BYTES, 0, NULL, NULL));
	for (int i = 0; i < COUNT; i++)
		ASSERT_EQ(5 + !i, copy[i]);
	EXPECT_EQ(CL_COMMAND_SVM_MAP, QUERY(cl_uint, Event, *map, CL_EVENT_COMMAND_TYPE));
}

static void note_free(cl_command_queue queue, cl_uint count, void *addresses[], void *data)
{
	*(void **)data = addresses[count - 1];
}

TEST_F(cl, enqueued_free_waits_for_its_turn)
{
	struct rig *rig = &self->rig;
	void *list[] = { allocate(rig, 4), allocate(rig, 4) }, *first = list[0], *told = NULL;
	cl_event gate = rig_user_event(rig);

	CHECK(clEnqueueSVMFree(rig->queue, 2, list, note_free, &told, 1, &gate, NULL));
	CHECK(clEnqueueSVMFree(rig->queue, 1, list, NULL, NULL, 0, NULL, NULL));
	list[0] = NULL;
	EXPECT_REFUSED(CL_INVALID_VALUE, "allocation of 4",
		       clEnqueueSVMMap(rig->queue, CL_FALSE, 0, first, 5, 0, NULL, NULL));
	EXPECT_EQ(NULL, told);
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	CHECK(clFinish(rig->queue));
	EXPECT_EQ(list[1], told);
	clSVMFree(rig->context, first);
	EXPECT_TRUE(rig_heard(rig, "not the start of any"));
}

TEST_F(cl, buffer_in_an_allocation)
{
	struct rig *rig = &self->rig;
	void *shared = allocate(rig, 256);
	cl_mem buffer = rig_host_buffer(rig, 256, shared);

	EXPECT_TRUE(QUERY(cl_bool, MemObject, buffer, CL_MEM_USES_SVM_POINTER));
	EXPECT_TRUE(QUERY(cl_bool, MemObject, rig_sub_buffer(rig, buffer, 0, 128, 4),
			  CL_MEM_USES_SVM_POINTER));
	EXPECT_FALSE(QUERY(cl_bool, MemObject, cell_new(rig), CL_MEM_USES_SVM_POINTER));
	EXPECT_NOT_MADE(
		CL_INVALID_BUFFER_SIZE, "256 bytes left",
		clCreateBuffer(rig->context, CL_MEM_USE_HOST_PTR, 257, shared, &self->status));
}

TEST_F(cl, bad_allocations)
{
	static const struct {
		cl_svm_mem_flags flags;
		size_t size;
		cl_uint align;
		const char *cause;
	} cases[] = {
		{ CL_MEM_SVM_ATOMICS, 4, 0, "needs CL_MEM_SVM_FINE_GRAIN_BUFFER" },
		{ CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, 0, "exclude each other" },
		{ CL_MEM_HOST_READ_ONLY, 4, 0, "unknown" },
		{ 0, 0, 0, "not 0" },
		{ 0, SIZE_MAX, 0, "from 1 to" },
		{ 0, 4, 3, "power of two" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		EXPECT_EQ(NULL, clSVMAlloc(self->rig.context, cases[i].flags, cases[i].size,
					   cases[i].align));
		EXPECT_TRUE(rig_heard(&self->rig, cases[i].cause));
	}
}

TEST_F(cl, bad_commands_and_arguments)
{
	struct rig *rig = &self->rig;
	cl_command_queue queue = rig->queue;
	char *shared = allocate(rig, 16);
	cl_kernel kernel = kernel_on(rig, NULL, NULL);

	EXPECT_REFUSED(CL_MEM_COPY_OVERLAP, "overlaps",
		       clEnqueueSVMMemcpy(queue, CL_TRUE, shared, shared + 4, 8, 0, NULL, NULL));
	EXPECT_REFUSED(CL_INVALID_VALUE, "do not fit",
		       clEnqueueSVMMemcpy(queue, CL_TRUE, self->text, shared, 17, 0, NULL, NULL));
	EXPECT_REFUSED(CL_INVALID_VALUE, "NULL",
		       clEnqueueSVMMemcpy(queue, CL_TRUE, NULL, shared, 1, 0, NULL, NULL));
	EXPECT_REFUSED(CL_INVALID_VALUE, "multiples",
		       clEnqueueSVMMemFill(queue, shared + 1, self->text, 4, 4, 0, NULL, NULL));
	EXPECT_REFUSED(CL_INVALID_VALUE, "do not agree",
		       clEnqueueSVMFree(queue, 1, NULL, NULL, NULL, 0, NULL, NULL));
	EXPECT_REFUSED(CL_INVALID_ARG_VALUE, "no pointer",
		       clSetKernelArgSVMPointer(kernel, 2, shared));
	EXPECT_REFUSED(CL_INVALID_VALUE, "list of pointers",
		       clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 4, &shared));
	EXPECT_REFUSED(CL_INVALID_VALUE, "no execution info",
		       clSetKernelExecInfo(kernel, 1, sizeof(void *), &shared));
}

TEST_HARNESS_MAIN
