// SPDX-License-Identifier: MIT
/* Buffers: making them, moving bytes in and out, and their ends. */
#include "fixture.h"
#include "steps.h"

static const char increment[] = "kernel void k(global int *p) { p[get_global_id(0)]++; }";

TEST_F(cl, write_copy_and_read_at_odd_offsets)
{
	/* Large enough to be shared among compute units. */
	const size_t size = (5 << 20) + 13;
	struct rig *rig = &self->rig;
	cl_mem a = rig_buffer(rig, size + 8, NULL), b = rig_buffer(rig, size + 8, NULL);
	unsigned char *in = malloc(size), *out = malloc(size + 2);

	ASSERT_TRUE(in && out);
	for (size_t i = 0; i < size; i++)
		in[i] = i % 251 + 1;
	CHECK(clEnqueueWriteBuffer(rig->queue, a, CL_FALSE, 3, size, in, 0, NULL, NULL));
	CHECK(clEnqueueCopyBuffer(rig->queue, a, b, 3, 5, size, 0, NULL, NULL));
	CHECK(clEnqueueReadBuffer(rig->queue, b, CL_TRUE, 4, size + 2, out, 0, NULL, NULL));
	EXPECT_EQ(0, out[0]);
	EXPECT_EQ(0, memcmp(in, out + 1, size));
	EXPECT_EQ(0, out[size + 1]);
	free(out);
	free(in);
}

TEST_F(cl, fill_with_each_pattern_size)
{
	struct rig *rig = &self->rig;

	for (size_t size = 1; size <= 128; size *= 2) {
		unsigned char pattern[128], bytes[7 * 128];
		cl_mem buffer = rig_buffer(rig, 7 * size, NULL);
		cl_event gate = rig_user_event(rig);

		for (size_t i = 0; i < size; i++)
			pattern[i] = i + 1;
		CHECK(clEnqueueFillBuffer(rig->queue, buffer, pattern, size, size, 5 * size, 1,
					  &gate, NULL));
		memset(pattern, 0xff, sizeof(pattern));
		CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
		rig_read(rig, buffer, bytes, 7 * size);
		for (size_t i = 0; i < 7 * size; i++)
			ASSERT_EQ(i < size || i >= 6 * size ? 0 : i % size + 1, bytes[i]);
	}
}

TEST_F(cl, empty_transfers_succeed)
{
	struct rig *rig = &self->rig;
	cl_mem cell = cell_new(rig);
	cl_int value = 7;

	CHECK(clEnqueueWriteBuffer(rig->queue, cell, CL_TRUE, 0, 0, &value, 0, NULL, NULL));
	CHECK(clEnqueueCopyBuffer(rig->queue, cell, cell, 0, 0, 0, 0, NULL, NULL));
	CHECK(clEnqueueFillBuffer(rig->queue, cell, &value, 4, 0, 0, 0, NULL, NULL));
	CHECK(clEnqueueReadBuffer(rig->queue, cell, CL_TRUE, 4, 0, &value, 0, NULL, NULL));
	EXPECT_EQ(7, value);
	EXPECT_EQ(0, cell_value(rig, cell));
}

TEST_F(cl, host_memory_is_used_in_place_or_copied)
{
	struct rig *rig = &self->rig;
	cl_kernel kernel = rig_kernel(rig, increment, "k", NULL);
	cl_int memory[66] = {}, out[64], *host = memory + 1;
	cl_mem used = rig_host_buffer(rig, sizeof(out), host);
	cl_mem copied = rig_buffer(rig, sizeof(out), host);

	SET_ARG(kernel, 0, used);
	rig_run(rig, kernel, 64, 0);
	rig_read(rig, used, host, sizeof(out));
	rig_read(rig, copied, out, sizeof(out));
	for (int i = 0; i < 64; i++) {
		ASSERT_EQ(1, host[i]);
		ASSERT_EQ(0, out[i]);
	}
	EXPECT_EQ(0, memory[0] | memory[65]);
	EXPECT_EQ(host, QUERY(void *, MemObject, used, CL_MEM_HOST_PTR));
	EXPECT_EQ(NULL, QUERY(void *, MemObject, copied, CL_MEM_HOST_PTR));
	EXPECT_REFUSED(
		CL_INVALID_VALUE, "overlap",
		clEnqueueReadBuffer(rig->queue, used, CL_TRUE, 0, 8, host + 1, 0, NULL, NULL));
}

TEST_F(cl, queries)
{
	const cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_ALLOC_HOST_PTR;
	const cl_mem_properties none[] = { 0 };
	struct rig *rig = &self->rig;
	cl_mem buffer = clCreateBufferWithProperties(rig->context, none, flags, 100, NULL, NULL);
	size_t size;

	EXPECT_EQ(CL_MEM_OBJECT_BUFFER, QUERY(cl_uint, MemObject, buffer, CL_MEM_TYPE));
	EXPECT_EQ(flags, QUERY(cl_mem_flags, MemObject, buffer, CL_MEM_FLAGS));
	EXPECT_EQ(100, QUERY(size_t, MemObject, buffer, CL_MEM_SIZE));
	EXPECT_EQ(rig->context, QUERY(cl_context, MemObject, buffer, CL_MEM_CONTEXT));
	EXPECT_EQ(NULL, QUERY(cl_mem, MemObject, buffer, CL_MEM_ASSOCIATED_MEMOBJECT));
	EXPECT_EQ(0, QUERY(cl_mem_properties, MemObject, buffer, CL_MEM_PROPERTIES));
	CHECK(clGetMemObjectInfo(cell_new(rig), CL_MEM_PROPERTIES, 0, NULL, &size));
	EXPECT_EQ(0, size);
	CHECK(clReleaseMemObject(buffer));
}

TEST_F(cl, host_access_flags_are_enforced)
{
	static const struct {
		cl_mem_flags flags;
		cl_int read, write;
	} cases[] = {
		{ CL_MEM_READ_ONLY, CL_SUCCESS, CL_SUCCESS },
		{ CL_MEM_HOST_READ_ONLY, CL_SUCCESS, CL_INVALID_OPERATION },
		{ CL_MEM_HOST_WRITE_ONLY, CL_INVALID_OPERATION, CL_SUCCESS },
		{ CL_MEM_HOST_NO_ACCESS, CL_INVALID_OPERATION, CL_INVALID_OPERATION },
	};
	cl_command_queue queue = self->rig.queue;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		cl_mem buffer = rig_buffer_with(&self->rig, cases[i].flags, 4, NULL);
		cl_mem cell = cell_new(&self->rig);
		cl_int value = 0;

		EXPECT_EQ(cases[i].write, clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, &value,
							       0, NULL, NULL));
		EXPECT_EQ(cases[i].read,
			  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &value, 0, NULL, NULL));
		clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 4, 0, NULL, NULL,
				   &self->status);
		EXPECT_EQ(cases[i].read, self->status);
		clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, 4, 0,
				   NULL, NULL, &self->status);
		EXPECT_EQ(cases[i].write, self->status);

		step_store(&self->rig, queue, buffer, 9, NULL);
		CHECK(clEnqueueCopyBuffer(queue, buffer, cell, 0, 0, 4, 0, NULL, NULL));
		CHECK(clFinish(queue));
		EXPECT_EQ(9, cell_value(&self->rig, cell));
	}
}

TEST_F(cl, bad_creation)
{
	const cl_ulong max =
		QUERY(cl_ulong, Device, self->rig.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
	const struct {
		cl_int code;
		const char *cause;
		cl_mem_flags flags;
		size_t size;
		void *host;
	} cases[] = {
		{ CL_INVALID_BUFFER_SIZE, "bytes, not 0", 0, 0, NULL },
		{ CL_INVALID_BUFFER_SIZE, "a buffer has from 1 to", 0, max + 1, NULL },
		{ CL_INVALID_VALUE, "flags 0x40000000", 1 << 30, 4, NULL },
		{ CL_INVALID_VALUE, "exclude", CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, NULL },
		{ CL_INVALID_VALUE, "exclude", CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS, 4,
		  NULL },
		{ CL_INVALID_VALUE, "excludes", CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4,
		  self },
		{ CL_INVALID_HOST_PTR, "need a host pointer", CL_MEM_COPY_HOST_PTR, 4, NULL },
		{ CL_INVALID_HOST_PTR, "a host pointer needs", CL_MEM_ALLOC_HOST_PTR, 4, self },
	};
	const cl_mem_properties unknown[] = { 0x1234, 1, 0 };
	cl_context context = self->rig.context;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		EXPECT_NOT_MADE(cases[i].code, cases[i].cause,
				clCreateBuffer(context, cases[i].flags, cases[i].size,
					       cases[i].host, &self->status));
	EXPECT_NOT_MADE(CL_INVALID_PROPERTY, "0x1234",
			clCreateBufferWithProperties(context, unknown, 0, 4, NULL, &self->status));
}

TEST_F(cl, bad_transfers_change_nothing)
{
	cl_command_queue queue = self->rig.queue;
	char bytes[16] = "fifteen letters", other[256] = {};
	cl_mem buffer = rig_buffer(&self->rig, sizeof(bytes), bytes);
	cl_event event = NULL;

	EXPECT_REFUSED(CL_INVALID_VALUE,
		       "clEnqueueWriteBuffer: 9 bytes at offset 8 do not fit in a buffer of 16",
		       clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 8, 9, other, 0, NULL, &event));
	EXPECT_REFUSED(
		CL_INVALID_VALUE, "do not fit",
		clEnqueueReadBuffer(queue, buffer, CL_TRUE, SIZE_MAX, 2, other, 0, NULL, &event));
	EXPECT_REFUSED(CL_INVALID_VALUE, "host pointer is NULL",
		       clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 2, NULL, 0, NULL, &event));
	EXPECT_REFUSED(CL_INVALID_MEM_OBJECT, "buffer is NULL",
		       clEnqueueCopyBuffer(queue, buffer, NULL, 0, 0, 2, 0, NULL, &event));
	EXPECT_REFUSED(CL_MEM_COPY_OVERLAP, "overlaps",
		       clEnqueueCopyBuffer(queue, buffer, buffer, 0, 7, 8, 0, NULL, &event));
	EXPECT_REFUSED(CL_INVALID_VALUE, "pattern is NULL",
		       clEnqueueFillBuffer(queue, buffer, NULL, 4, 0, 4, 0, NULL, &event));
	EXPECT_REFUSED(CL_INVALID_VALUE, "power of two",
		       clEnqueueFillBuffer(queue, buffer, other, 3, 0, 6, 0, NULL, &event));
	EXPECT_REFUSED(CL_INVALID_VALUE, "power of two",
		       clEnqueueFillBuffer(queue, buffer, other, 256, 0, 0, 0, NULL, &event));
	EXPECT_REFUSED(CL_INVALID_VALUE, "multiples",
		       clEnqueueFillBuffer(queue, buffer, other, 4, 2, 4, 0, NULL, &event));
	EXPECT_REFUSED(CL_INVALID_VALUE, "do not fit",
		       clEnqueueFillBuffer(queue, buffer, other, 4, 16, 4, 0, NULL, &event));
	EXPECT_EQ(NULL, event);
	rig_read(&self->rig, buffer, other, sizeof(bytes));
	EXPECT_STREQ(bytes, other);
}

TEST_HARNESS_MAIN
