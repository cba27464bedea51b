// SPDX-License-Identifier: MIT
/* An object lives while the application, another object or a command needs it, and no longer. */
#include "fixture.h"
#include "steps.h"

/* The destructors that have run, a letter each. */
static char ended[8];
static sem_t one_ended;

static void note_end(const char *letter)
{
	ended[strlen(ended)] = *letter;
	sem_post(&one_ended);
}

static void CL_CALLBACK buffer_ends(cl_mem buffer, void *letter)
{
	note_end(letter);
}

static void CL_CALLBACK context_ends(cl_context context, void *letter)
{
	note_end(letter);
}

static void wait_for_ends(int count)
{
	while (count)
		count -= !sem_wait(&one_ended);
}

static cl_mem watched_cell(cl_context context, char *letter)
{
	cl_int value = 41;
	cl_mem cell = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(value), &value, NULL);

	sem_init(&one_ended, 0, 0);
	CHECK(clSetMemObjectDestructorCallback(cell, buffer_ends, letter));
	return cell;
}

TEST_F(cl, destructors_run_latest_first_at_the_last_release)
{
	cl_mem cell = watched_cell(self->rig.context, "a");

	CHECK(clSetMemObjectDestructorCallback(cell, buffer_ends, "b"));
	EXPECT_REFUSED(CL_INVALID_VALUE, "callback is NULL",
		       clSetMemObjectDestructorCallback(cell, NULL, NULL));
	CHECK(clRetainMemObject(cell));
	EXPECT_EQ(2, QUERY(cl_uint, MemObject, cell, CL_MEM_REFERENCE_COUNT));
	CHECK(clReleaseMemObject(cell));
	EXPECT_STREQ("", ended);
	CHECK(clReleaseMemObject(cell));
	EXPECT_STREQ("ba", ended);
}

TEST_F(cl, sub_buffer_keeps_its_parent)
{
	cl_mem parent = watched_cell(self->rig.context, "p");
	const cl_buffer_region region = { 0, 4 };
	cl_mem part = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);

	CHECK(clSetMemObjectDestructorCallback(part, buffer_ends, "s"));
	CHECK(clReleaseMemObject(parent));
	EXPECT_REFUSED(CL_INVALID_MEM_OBJECT, "more often than it was retained",
		       clReleaseMemObject(parent));
	EXPECT_EQ(41, cell_value(&self->rig, part));
	EXPECT_STREQ("", ended);
	CHECK(clReleaseMemObject(part));
	wait_for_ends(2);
	EXPECT_STREQ("sp", ended);
}

static const char source[] = "kernel void k(global int *from, global int *to) { *to = *from + 1; }";

TEST_F(cl, command_outlives_all_that_it_was_made_from)
{
	const char *text = source;
	struct rig *rig = &self->rig;
	cl_command_queue queue = clCreateCommandQueue(rig->context, rig->device, 0, NULL);
	cl_program program = clCreateProgramWithSource(rig->context, 1, &text, NULL, NULL);
	cl_mem from = watched_cell(rig->context, "f"), to = cell_new(rig);
	cl_event gate = rig_user_event(rig);
	cl_kernel kernel;

	CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
	kernel = clCreateKernel(program, "k", NULL);
	CHECK(clReleaseProgram(program));
	SET_ARG(kernel, 0, from);
	SET_ARG(kernel, 1, to);
	CHECK(clEnqueueTask(queue, kernel, 1, &gate, NULL));
	CHECK(clReleaseKernel(kernel));
	CHECK(clReleaseMemObject(from));
	CHECK(clReleaseCommandQueue(queue));
	EXPECT_STREQ("", ended);

	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	wait_for_ends(1);
	EXPECT_EQ(42, cell_value(rig, to));
}

TEST_F(cl, kernel_does_not_keep_its_arguments)
{
	struct rig *rig = &self->rig;
	cl_kernel kernel = rig_kernel(rig, source, "k", NULL);
	cl_mem from = watched_cell(rig->context, "f");

	SET_ARG(kernel, 0, from);
	SET_ARG(kernel, 1, cell_new(rig));
	CHECK(clReleaseMemObject(from));
	EXPECT_STREQ("f", ended);
	EXPECT_REFUSED(CL_INVALID_KERNEL_ARGS,
		       "from) of kernel 'k' is a buffer that has been released",
		       clEnqueueTask(rig->queue, kernel, 0, NULL, NULL));
}

TEST_F(cl, context_ends_after_its_last_object)
{
	cl_context context = clCreateContext(NULL, 1, &self->rig.device, NULL, NULL, NULL);
	cl_command_queue queue = clCreateCommandQueue(context, self->rig.device, 0, NULL);
	cl_mem cell = watched_cell(context, "b");
	cl_event event;

	CHECK(clSetContextDestructorCallback(context, context_ends, "1"));
	CHECK(clSetContextDestructorCallback(context, context_ends, "2"));
	CHECK(clEnqueueMarker(queue, &event));
	CHECK(clFinish(queue));
	CHECK(clReleaseCommandQueue(queue));
	CHECK(clReleaseContext(context));
	CHECK(clReleaseMemObject(cell));

	/* The C++ bindings retain whatever a query gives them. */
	EXPECT_EQ(queue, QUERY(cl_command_queue, Event, event, CL_EVENT_COMMAND_QUEUE));
	CHECK(clRetainContext(QUERY(cl_context, CommandQueue, queue, CL_QUEUE_CONTEXT)));
	CHECK(clReleaseEvent(event));
	EXPECT_STREQ("b", ended);
	CHECK(clReleaseContext(context));
	wait_for_ends(3);
	EXPECT_STREQ("b21", ended);
}

TEST_HARNESS_MAIN
