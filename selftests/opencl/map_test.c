// SPDX-License-Identifier: MIT
/* Mapping, unmapping and migrating. */
#include "fixture.h"
#include "steps.h"

static void *map(FIXTURE_DATA(cl) * self, cl_mem buffer, cl_map_flags flags, size_t offset,
		 size_t size)
{
	return clEnqueueMapBuffer(self->rig.queue, buffer, CL_TRUE, flags, offset, size, 0, NULL,
				  NULL, &self->status);
}

static cl_int unmap(FIXTURE_DATA(cl) * self, cl_mem buffer, void *address)
{
	return clEnqueueUnmapMemObject(self->rig.queue, buffer, address, 0, NULL, NULL);
}

TEST_F(cl, what_is_written_reaches_the_buffer)
{
	char bytes[] = "abcdefgh", *mapped;
	cl_mem buffer = rig_buffer(&self->rig, sizeof(bytes), bytes);

	mapped = map(self, buffer, CL_MAP_READ | CL_MAP_WRITE, 2, 3);
	ASSERT_NE(NULL, mapped);
	EXPECT_EQ(0, memcmp("cde", mapped, 3));
	memset(mapped, '-', 3);
	EXPECT_EQ(1, QUERY(cl_uint, MemObject, buffer, CL_MEM_MAP_COUNT));
	CHECK(unmap(self, buffer, mapped));
	rig_read(&self->rig, buffer, bytes, sizeof(bytes));
	EXPECT_STREQ("ab---fgh", bytes);
	EXPECT_EQ(0, QUERY(cl_uint, MemObject, buffer, CL_MEM_MAP_COUNT));
}

TEST_F(cl, map_takes_its_place_in_the_queue)
{
	struct rig *rig = &self->rig;
	cl_event gate = rig_user_event(rig), *event = rig_event(rig);
	cl_mem cell = cell_new(rig);
	cl_int *mapped;

	step_store(rig, rig->queue, cell, 5, gate);
	mapped = clEnqueueMapBuffer(rig->queue, cell, CL_FALSE, CL_MAP_READ, 0, 4, 0, NULL, event,
				    NULL);
	ASSERT_NE(NULL, mapped);
	EXPECT_GT(event_status(*event), CL_COMPLETE);
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_EQ(CL_COMPLETE, final_status(*event));
	EXPECT_EQ(5, *mapped);
	CHECK(unmap(self, cell, mapped));
}

TEST_F(cl, host_memory_maps_to_itself)
{
	cl_mem buffer = rig_host_buffer(&self->rig, sizeof(self->text), self->text);

	EXPECT_EQ(&self->text[24], map(self, buffer, CL_MAP_READ, 24, 8));
	CHECK(unmap(self, buffer, &self->text[24]));
}

TEST_F(cl, only_writers_may_not_overlap)
{
	cl_mem buffer = rig_buffer(&self->rig, 16, NULL);
	void *writer = map(self, buffer, CL_MAP_WRITE, 0, 8);

	EXPECT_NOT_MADE(CL_INVALID_OPERATION, "mapped for writing already",
			map(self, buffer, CL_MAP_WRITE, 7, 2));
	CHECK(unmap(self, buffer, map(self, buffer, CL_MAP_WRITE, 8, 8)));
	CHECK(unmap(self, buffer, writer));

	EXPECT_EQ(writer, map(self, buffer, CL_MAP_READ, 0, 16));
	EXPECT_EQ(writer, map(self, buffer, CL_MAP_READ, 0, 8));
	EXPECT_EQ(2, QUERY(cl_uint, MemObject, buffer, CL_MEM_MAP_COUNT));
	CHECK(unmap(self, buffer, writer));
	CHECK(unmap(self, buffer, writer));
	EXPECT_REFUSED(CL_INVALID_VALUE, "not that of a mapping", unmap(self, buffer, writer));
}

TEST_F(cl, failed_map_leaves_no_mapping)
{
	struct rig *rig = &self->rig;
	cl_event gate = rig_user_event(rig);
	cl_mem cell = cell_new(rig);

	CHECK(clSetUserEventStatus(gate, -1));
	EXPECT_EQ(NULL, clEnqueueMapBuffer(rig->queue, cell, CL_TRUE, CL_MAP_WRITE, 0, 4, 1, &gate,
					   NULL, &self->status));
	EXPECT_EQ(WAIT_LIST_FAILED, self->status);
	EXPECT_NOT_MADE(CL_INVALID_VALUE, "empty", map(self, cell, CL_MAP_READ, 0, 0));
	EXPECT_NOT_MADE(CL_INVALID_VALUE, "do not fit", map(self, cell, CL_MAP_READ, 1, 4));
	EXPECT_NOT_MADE(CL_INVALID_VALUE, "map flags 0x5",
			map(self, cell, CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 0, 4));
	EXPECT_EQ(0, QUERY(cl_uint, MemObject, cell, CL_MEM_MAP_COUNT));
}

TEST_F(cl, migration_keeps_the_contents)
{
	struct rig *rig = &self->rig;
	cl_mem cells[] = { cell_new(rig), NULL };
	cl_event *event = rig_event(rig);

	step_store(rig, rig->queue, cells[0], 5, NULL);
	CHECK(clEnqueueMigrateMemObjects(rig->queue, 1, cells, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL,
					 event));
	EXPECT_EQ(CL_COMPLETE, final_status(*event));
	EXPECT_EQ(5, cell_value(rig, cells[0]));
	EXPECT_REFUSED(CL_INVALID_MEM_OBJECT, "buffer is NULL",
		       clEnqueueMigrateMemObjects(rig->queue, 2, cells, 0, 0, NULL, NULL));
	EXPECT_REFUSED(CL_INVALID_VALUE, "flags 0x4",
		       clEnqueueMigrateMemObjects(rig->queue, 1, cells, 4, 0, NULL, NULL));
	EXPECT_REFUSED(CL_INVALID_VALUE, "empty",
		       clEnqueueMigrateMemObjects(rig->queue, 0, cells, 0, 0, NULL, NULL));
}

TEST_HARNESS_MAIN
