// SPDX-License-Identifier: MIT
/* Native kernels. */
#include "fixture.h"
#include "steps.h"

struct args {
	union {
		cl_mem cell;
		cl_int *value;
	};
	sem_t *release; /* for which it waits first, unless this is NULL */
};

static void double_it(void *data)
{
	struct args *args = data;

	if (args->release)
		sem_wait(args->release);
	*args->value *= 2;
}

static cl_event step_double(struct rig *rig, cl_command_queue queue, struct args args,
			    cl_event after)
{
	const void *place = &args.cell;
	cl_event *event = rig_event(rig);

	CHECK(clEnqueueNativeKernel(queue, double_it, &args, sizeof(args), 1, &args.cell, &place,
				    !!after, after ? &after : NULL, event));
	return *event;
}

TEST_F(cl, takes_its_turn_in_the_queue)
{
	struct rig *rig = &self->rig;
	cl_command_queue queue = rig_queue(rig, CL_QUEUE_PROFILING_ENABLE);
	cl_event gate = rig_user_event(rig), first;
	struct args args = { .cell = cell_new(rig) };
	cl_int value;

	step_store(rig, queue, args.cell, 3, gate);
	first = step_double(rig, queue, args, NULL);
	for (int i = 0; i < 9; i++)
		step_double(rig, queue, args, NULL);
	CHECK(clEnqueueReadBuffer(queue, args.cell, CL_FALSE, 0, 4, &value, 0, NULL, NULL));
	EXPECT_EQ(CL_SUBMITTED, event_status(first));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	CHECK(clFinish(queue));
	EXPECT_EQ(3 << 10, value);
	EXPECT_EQ(CL_COMMAND_NATIVE_KERNEL, QUERY(cl_uint, Event, first, CL_EVENT_COMMAND_TYPE));
	EXPECT_LT(QUERY(cl_ulong, EventProfiling, first, CL_PROFILING_COMMAND_START),
		  QUERY(cl_ulong, EventProfiling, first, CL_PROFILING_COMMAND_END));
}

TEST(holds_no_unit_blocks_no_callback_and_is_no_stall)
{
	struct notice notice;
	sem_t release;
	struct args args = { .release = &release };
	struct rig rig;
	cl_event native;

	setenv("HALTER_UNITS", "1", 1);
	setenv("HALTER_GRACE", "1ms", 1);
	setenv("HALTER_STALL_LIMIT", "1ms", 1);
	sem_init(&release, 0, 0);
	rig_open(&rig, OUT_OF_ORDER);
	args.cell = cell_new(&rig);
	native = running(step_double(&rig, rig.queue, args, NULL));
	notice_ask(&notice, step_store(&rig, rig.queue, args.cell, 4, NULL), CL_COMPLETE);
	EXPECT_EQ(CL_COMPLETE, notice_wait(&notice));
	CHECK(clCancelCommandHALTER(native));
	sleep_ms(50);
	EXPECT_EQ(CL_RUNNING, event_status(native));
	sem_post(&release);
	EXPECT_EQ(CL_COMPLETE, final_status(native));
	EXPECT_EQ(8, cell_value(&rig, args.cell));
	rig_close(&rig);
}

TEST_F(cl, does_not_run_after_a_failure_or_a_cancellation)
{
	struct rig *rig = &self->rig;
	cl_command_queue queues[] = { rig->queue, rig_queue(rig, OUT_OF_ORDER) };
	struct args args = { .cell = rig_buffer(rig, 4, &(cl_int){ 1 }) };

	for (size_t i = 0; i < ARRAY_SIZE(queues); i++) {
		cl_event gate = rig_user_event(rig);
		cl_event canceled = step_double(rig, queues[i], args, gate);
		cl_event failed = step_double(rig, queues[i], args, gate);

		CHECK(clCancelCommandHALTER(canceled));
		EXPECT_EQ(CL_COMMAND_CANCELED_HALTER, final_status(canceled));
		CHECK(clSetUserEventStatus(gate, -1));
		EXPECT_EQ(WAIT_LIST_FAILED, final_status(failed));
		EXPECT_EQ(CL_COMPLETE, final_status(step_double(rig, queues[i], args, NULL)));
	}
	EXPECT_EQ(4, cell_value(rig, args.cell));
}

TEST_F(cl, bad_arguments)
{
	cl_command_queue queue = self->rig.queue;
	struct args args = { .cell = (cl_mem)queue };
	const void *place = &args.cell, *outside = &args + 1;

#define ENQUEUE(...) clEnqueueNativeKernel(queue, __VA_ARGS__, 0, NULL, NULL)
	EXPECT_REFUSED(CL_INVALID_VALUE, "function is NULL", ENQUEUE(NULL, NULL, 0, 0, NULL, NULL));
	EXPECT_REFUSED(CL_INVALID_VALUE, "size of 0", ENQUEUE(double_it, &args, 0, 0, NULL, NULL));
	EXPECT_REFUSED(CL_INVALID_VALUE, "their count",
		       ENQUEUE(double_it, &args, sizeof(args), 1, &args.cell, NULL));
	EXPECT_REFUSED(CL_INVALID_VALUE, "not among the arguments",
		       ENQUEUE(double_it, &args, sizeof(args), 1, &args.cell, &outside));
	EXPECT_REFUSED(CL_INVALID_MEM_OBJECT, "another kind",
		       ENQUEUE(double_it, &args, sizeof(args), 1, &args.cell, &place));
}

TEST_HARNESS_MAIN
