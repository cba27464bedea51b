// SPDX-License-Identifier: MIT
/* Sub-buffers. */
#include "fixture.h"

#define ALIGN_BYTES() \
	(QUERY(cl_uint, Device, self->rig.device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / (size_t)8)

static cl_mem create(FIXTURE_DATA(cl) * self, cl_mem parent, cl_mem_flags flags, size_t origin,
		     size_t size)
{
	const cl_buffer_region region = { origin, size };

	return clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region,
				 &self->status);
}

TEST_F(cl, kernel_writes_its_part_of_the_parent)
{
	const size_t align = ALIGN_BYTES();
	struct rig *rig = &self->rig;
	cl_kernel kernel = rig_kernel(
		rig, "kernel void k(global char *p) { p[get_global_id(0)] = 1; }", "k", NULL);
	cl_mem parent = rig_buffer(rig, sizeof(self->text), NULL);
	cl_mem part = rig_sub_buffer(rig, parent, 0, align, 10);

	SET_ARG(kernel, 0, part);
	rig_run(rig, kernel, 10, 0);
	rig_read(rig, parent, self->text, sizeof(self->text));
	for (size_t i = 0; i < sizeof(self->text); i++)
		ASSERT_EQ(i >= align && i < align + 10, self->text[i]);
	EXPECT_EQ(parent, QUERY(cl_mem, MemObject, part, CL_MEM_ASSOCIATED_MEMOBJECT));
	EXPECT_EQ(align, QUERY(size_t, MemObject, part, CL_MEM_OFFSET));
	EXPECT_REFUSED(
		CL_INVALID_VALUE, "a buffer of 10",
		clEnqueueReadBuffer(rig->queue, part, CL_TRUE, 0, 11, self->text, 0, NULL, NULL));
}

TEST_F(cl, flags_are_inherited_or_narrowed)
{
	const cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_USE_HOST_PTR;
	const size_t align = ALIGN_BYTES();
	struct rig *rig = &self->rig;
	cl_mem parent = rig_buffer_with(rig, flags, sizeof(self->text), self->text);
	cl_mem same = rig_sub_buffer(rig, parent, 0, align, 4);
	cl_mem narrower = rig_sub_buffer(rig, parent, CL_MEM_HOST_NO_ACCESS, 0, 4);

	EXPECT_EQ(flags, QUERY(cl_mem_flags, MemObject, same, CL_MEM_FLAGS));
	EXPECT_EQ(&self->text[align], QUERY(void *, MemObject, same, CL_MEM_HOST_PTR));
	EXPECT_EQ(CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS | CL_MEM_USE_HOST_PTR,
		  QUERY(cl_mem_flags, MemObject, narrower, CL_MEM_FLAGS));
	EXPECT_NOT_MADE(CL_INVALID_VALUE, "forbid", create(self, parent, CL_MEM_READ_WRITE, 0, 4));
	EXPECT_NOT_MADE(CL_INVALID_VALUE, "forbid",
			create(self, parent, CL_MEM_HOST_WRITE_ONLY, 0, 4));
	EXPECT_NOT_MADE(CL_INVALID_VALUE, "not for this call",
			create(self, parent, CL_MEM_USE_HOST_PTR, 0, 4));
}

TEST_F(cl, copies_between_parts_may_not_overlap)
{
	const size_t align = ALIGN_BYTES();
	struct rig *rig = &self->rig;
	cl_mem parent = rig_buffer(rig, 3 * align, NULL);
	cl_mem low = rig_sub_buffer(rig, parent, 0, 0, 2 * align);
	cl_mem high = rig_sub_buffer(rig, parent, 0, align, 2 * align);

	EXPECT_EQ(CL_SUCCESS,
		  clEnqueueCopyBuffer(rig->queue, low, high, 0, 0, align, 0, NULL, NULL));
	EXPECT_REFUSED(CL_MEM_COPY_OVERLAP, "overlaps",
		       clEnqueueCopyBuffer(rig->queue, low, high, 1, 0, align, 0, NULL, NULL));
	EXPECT_REFUSED(CL_MEM_COPY_OVERLAP, "overlaps",
		       clEnqueueCopyBuffer(rig->queue, parent, high, align, 0, 1, 0, NULL, NULL));
}

TEST_F(cl, bad_regions)
{
	const size_t align = ALIGN_BYTES();
	cl_mem parent = rig_buffer(&self->rig, 2 * align, NULL);
	cl_mem part = rig_sub_buffer(&self->rig, parent, 0, 0, align);

	EXPECT_NOT_MADE(CL_INVALID_MEM_OBJECT, "itself a sub-buffer", create(self, part, 0, 0, 4));
	EXPECT_NOT_MADE(CL_INVALID_BUFFER_SIZE, "empty", create(self, parent, 0, 0, 0));
	EXPECT_NOT_MADE(CL_INVALID_VALUE, "do not fit", create(self, parent, 0, align, SIZE_MAX));
	EXPECT_NOT_MADE(CL_MISALIGNED_SUB_BUFFER_OFFSET, "origin 4", create(self, parent, 0, 4, 4));
	EXPECT_NOT_MADE(
		CL_INVALID_VALUE, "and a region",
		clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, NULL, &self->status));
}

TEST_HARNESS_MAIN
