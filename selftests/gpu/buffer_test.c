// SPDX-License-Identifier: MIT
/* Buffers in a GPU's memory: copies, fills and maps. */
#include "fixture.h"

#include "actor.h"
#include "steps.h"

/* Several units, and a part of one. */
#define BYTES (3 * 1024 * 1024 + 640)

static unsigned char first[BYTES], second[BYTES], expected[BYTES];

static unsigned char *scramble(unsigned char *bytes, unsigned int seed)
{
	for (size_t i = 0; i < BYTES; i++)
		bytes[i] = (seed + i) * 2654435761u >> 13;
	return bytes;
}

static bool holds_expected(struct rig *rig, cl_mem buffer)
{
	rig_read(rig, buffer, second, BYTES);
	return !memcmp(second, expected, BYTES);
}

TEST_F(cl, writes_copies_and_reads)
{
	struct rig *rig = &self->rig;
	cl_mem from = rig_buffer(rig, BYTES, NULL),
	       to = rig_buffer(rig, BYTES, scramble(expected, 1));

	CHECK(clEnqueueWriteBuffer(rig->queue, from, CL_FALSE, 3, BYTES - 3, scramble(first, 2), 0,
				   NULL, NULL));
	CHECK(clEnqueueCopyBuffer(rig->queue, from, to, 10, 1, BYTES - 20, 0, NULL, NULL));
	memcpy(expected + 1, first + 7, BYTES - 20);
	EXPECT_TRUE(holds_expected(rig, to));
}

TEST_F(cl, rectangles)
{
	static const struct {
		size_t region[3], row, slice;
	} shapes[] = {
		{ { 333, 1001, 3 }, 777, 777 * 1100 },
		{ { 100, 9, 2 }, 100000, 100000 * 10 },
		{ { 700000, 2, 2 }, 700001, 700001 * 2 },
	};
	const size_t origin[] = { 5, 0, 0 }, none[3] = {};
	struct rig *rig = &self->rig;
	cl_mem from = rig_buffer(rig, BYTES, scramble(first, 3));

	for (size_t i = 0; i < sizeof(shapes) / sizeof(shapes[0]); i++) {
		const size_t *region = shapes[i].region, row = shapes[i].row,
			     slice = shapes[i].slice;
		cl_mem written = rig_buffer(rig, BYTES, scramble(expected, 4));
		cl_mem copied = rig_buffer(rig, BYTES, expected);

		for (size_t n = 0; n < region[1] * region[2]; n++)
			memcpy(expected + 5 + n % region[1] * row + n / region[1] * slice,
			       first + n * region[0], region[0]);
		CHECK(clEnqueueWriteBufferRect(rig->queue, written, CL_FALSE, origin, none, region,
					       row, slice, 0, 0, first, 0, NULL, NULL));
		CHECK(clEnqueueCopyBufferRect(rig->queue, from, copied, none, origin, region, 0, 0,
					      row, slice, 0, NULL, NULL));
		EXPECT_TRUE(holds_expected(rig, written));
		EXPECT_TRUE(holds_expected(rig, copied));
		CHECK(clEnqueueReadBufferRect(rig->queue, copied, CL_TRUE, origin, none, region,
					      row, slice, 0, 0, second, 0, NULL, NULL));
		EXPECT_EQ(0, memcmp(first, second, region[0] * region[1] * region[2]));
	}
}

TEST_F(cl, fills_of_each_pattern)
{
	struct rig *rig = &self->rig;
	cl_mem buffer = rig_buffer(rig, BYTES, scramble(expected, 5));

	for (size_t size = 1; size <= 128; size *= 2) {
		const unsigned char *pattern = scramble(first, size);

		CHECK(clEnqueueFillBuffer(rig->queue, buffer, pattern, size, size, BYTES - 3 * size,
					  0, NULL, NULL));
		for (size_t at = size; at < BYTES - 2 * size; at += size)
			memcpy(expected + at, pattern, size);
		EXPECT_TRUE(holds_expected(rig, buffer));
	}
}

static unsigned char *map(struct rig *rig, cl_mem buffer, cl_map_flags flags, size_t offset,
			  size_t size)
{
	cl_int status;
	void *address = clEnqueueMapBuffer(rig->queue, buffer, CL_TRUE, flags, offset, size, 0,
					   NULL, NULL, &status);

	CHECK(status);
	return address;
}

TEST_F(cl, maps_of_a_buffer_and_of_its_part)
{
	struct rig *rig = &self->rig;
	cl_mem buffer = rig_buffer(rig, BYTES, scramble(expected, 6));
	cl_mem part = rig_sub_buffer(rig, buffer, 0, 1024, 4096);
	unsigned char *seen = map(rig, buffer, CL_MAP_READ, 9, BYTES - 9);

	EXPECT_EQ(0, memcmp(seen, expected + 9, BYTES - 9));
	CHECK(clEnqueueUnmapMemObject(rig->queue, buffer, seen, 0, NULL, NULL));

	seen = map(rig, part, CL_MAP_WRITE, 10, 100);
	seen[1] = expected[1035] = 77;
	CHECK(clEnqueueUnmapMemObject(rig->queue, part, seen, 0, NULL, NULL));
	seen = map(rig, buffer, CL_MAP_WRITE_INVALIDATE_REGION, 9000, 50);
	memset(seen, 8, 50);
	memset(expected + 9000, 8, 50);
	CHECK(clEnqueueUnmapMemObject(rig->queue, buffer, seen, 0, NULL, NULL));
	EXPECT_TRUE(holds_expected(rig, buffer));
}

TEST_F(cl, the_applications_memory_is_brought_up_to_date_by_a_map)
{
	struct rig *rig = &self->rig;
	cl_mem buffer = rig_host_buffer(rig, BYTES, scramble(first, 7));
	cl_mem part = rig_sub_buffer(rig, buffer, 0, 128, 128);

	EXPECT_EQ((void *)(first + 128), QUERY(void *, MemObject, part, CL_MEM_HOST_PTR));
	CHECK(final_status(step_store(rig, rig->queue, part, -1, NULL)));
	memset(scramble(expected, 7) + 128, -1, sizeof(cl_int));
	EXPECT_TRUE(holds_expected(rig, buffer));
	EXPECT_EQ((void *)first, map(rig, buffer, CL_MAP_READ, 0, BYTES));
	EXPECT_EQ(0, memcmp(first, expected, BYTES));
	CHECK(clEnqueueUnmapMemObject(rig->queue, buffer, first, 0, NULL, NULL));
}

TEST_F(cl, memory_that_is_freed_during_a_dispatch_can_be_had_again)
{
	struct rig *rig = &self->rig;
	const size_t size = QUERY(cl_ulong, Device, rig->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
	cl_event huge = running(
		act(rig, rig->queue, actor(rig, ACT_BUSY, NULL, 20000, 0), 1ull << 44, NULL));
	cl_mem buffer = NULL;

	for (int i = 0; i < 4; i++) {
		if (buffer)
			CHECK(clReleaseMemObject(buffer));
		buffer = clCreateBuffer(rig->context, 0, size, NULL, &self->status);
		EXPECT_EQ(CL_SUCCESS, self->status);
	}
	CHECK(clCancelCommandHALTER(huge));
	EXPECT_NOT_MADE(CL_MEM_OBJECT_ALLOCATION_FAILURE, "no room",
			clCreateBuffer(rig->context, 0, size, NULL, &self->status));
	CHECK(clReleaseMemObject(buffer));
}

TEST_HARNESS_MAIN
