// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "opencl/context.h"
#include "opencl/event.h"
#include "opencl/query.h"
#include "opencl/queue.h"

typedef void (*event_notify_fn)(cl_event event, cl_int status, void *data);

struct callback {
	cl_event event; /* held */
	cl_int status; /* that it was registered for */
	event_notify_fn notify;
	void *data;
};

static cl_int status_of(cl_event event, enum core_status status)
{
	switch (status) {
	case CORE_SUBMITTED:
		return CL_SUBMITTED;
	case CORE_RUNNING:
		return CL_RUNNING;
	case CORE_COMPLETE:
		return CL_COMPLETE;
	case CORE_FAILED_TIMEOUT:
		return CL_ERROR_KERNEL_TIMEOUT_TI;
	case CORE_FAILED_DEPENDENCY:
	case CORE_FAILED_DEADLOCK:
	case CORE_FAILED_STALLED:
		return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
	case CORE_FAILED_HOST:
		/* The stall limit fails a user event that the application has not. */
		return event->user_status < 0 ? event->user_status :
						CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
	case CORE_FAILED_CANCELED:
		return CL_COMMAND_CANCELED_HALTER;
	case CORE_FAILED_ABORTED:
		return CL_CONTEXT_TERMINATED_KHR;
	case CORE_FAILED_DEVICE:
		break;
	}
	return CL_OUT_OF_RESOURCES;
}

static void release_event(struct core_ref *ref)
{
	cl_event event = ocl_object_of(ref, struct _cl_event);

	core_event_put(event->core);
	if (event->queue)
		core_ref_put(&event->queue->object.ref);
	ocl_object_end(&event->object);
	free(event);
}

void ocl_event_init(const struct ocl_call *call, cl_event memory, cl_command_queue queue,
		    cl_command_type type, struct core_event *core)
{
	ocl_object_init(&memory->object, OCL_EVENT, call->context, release_event);
	core_event_name(core, memory, (struct core_call){ call->name, call->site });
	memory->core = core;
	memory->queue = queue;
	memory->type = type;
	atomic_init(&memory->user_status, CL_SUBMITTED);
	if (queue)
		core_ref_get(&queue->object.ref);
}

cl_int ocl_check_events(struct ocl_call *call, cl_uint count, const cl_event *events)
{
	cl_int err = CL_SUCCESS;

	if (!count || !events)
		return ocl_refuse(call, CL_INVALID_VALUE, "the event list is NULL or empty");
	for (cl_uint i = 0; i < count && !err; i++)
		err = ocl_check(call, events[i], OCL_EVENT);
	return err;
}

cl_int ocl_event_list_init(const struct ocl_call *call, struct ocl_event_list *list, cl_uint count,
			   const cl_event *events)
{
	list->events =
		count <= ARRAY_SIZE(list->few) ? list->few : calloc(count, sizeof(*list->events));
	if (!list->events)
		return ocl_no_memory(call);
	for (cl_uint i = 0; i < count; i++)
		list->events[i] = events[i]->core;
	return CL_SUCCESS;
}

void ocl_event_list_free(struct ocl_event_list *list)
{
	if (list->events != list->few)
		free(list->events);
}

cl_int ocl_wait(const struct ocl_call *call, struct core_event *const *events, cl_uint count)
{
	cl_int err;

	ocl_will_wait(call);
	err = ocl_from_core(call, core_event_wait(events, count));

	/* Whatever made an event fail has been reported, or was the application's own doing. */
	for (cl_uint i = 0; i < count && !err; i++) {
		const enum core_status status = core_event_status(events[i]);

		if (status == CORE_FAILED_ABORTED)
			err = ocl_terminated();
		else if (status != CORE_COMPLETE)
			err = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
	}
	return err;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
	struct ocl_call call = OCL_CALL;
	struct ocl_event_list list;
	cl_int err = ocl_check_events(&call, count, events);

	if (!err)
		err = ocl_event_list_init(&call, &list, count, events);
	if (err)
		return err;

	/* A callback may release an event as soon as it ends, while this call still looks at it. */
	for (cl_uint i = 0; i < count; i++)
		core_event_get(list.events[i]);
	err = ocl_wait(&call, list.events, count);
	for (cl_uint i = 0; i < count; i++)
		core_event_put(list.events[i]);
	ocl_event_list_free(&list);
	return err;
}

static cl_int create_user_event(const struct ocl_call *call, cl_event *result)
{
	cl_event event = malloc(sizeof(*event));
	struct core_event *core;
	int error;

	if (!event)
		return ocl_no_memory(call);
	error = core_event_create(call->context->device, &core);
	if (error) {
		free(event);
		return ocl_from_core(call, error);
	}
	ocl_event_init(call, event, NULL, CL_COMMAND_USER, core);
	*result = event;
	return CL_SUCCESS;
}

cl_event clCreateUserEvent(cl_context context, cl_int *status)
{
	struct ocl_call call = OCL_CALL;
	cl_int err = ocl_check(&call, context, OCL_CONTEXT);
	cl_event event = NULL;

	ocl_set_status(status, err ?: create_user_event(&call, &event));
	return event;
}

cl_int clSetUserEventStatus(cl_event event, cl_int status)
{
	struct ocl_call call = OCL_LASTING_CALL;
	cl_int err = ocl_check(&call, event, OCL_EVENT);
	cl_int old = CL_SUBMITTED;

	if (err)
		return err;
	if (event->type != CL_COMMAND_USER)
		return ocl_refuse(&call, CL_INVALID_EVENT, "the event is not a user event");
	if (status > CL_COMPLETE)
		return ocl_refuse(&call, CL_INVALID_VALUE,
				  "status %d is neither CL_COMPLETE nor negative", status);
	if (!atomic_compare_exchange_strong(&event->user_status, &old, status))
		return ocl_refuse(&call, CL_INVALID_OPERATION,
				  "the event has been set to %d already", old);

	/* Whoever sees the event end may release it before the signal returns. */
	core_ref_get(&event->object.ref);
	err = ocl_from_core(&call, core_event_signal(event->core, status != CL_COMPLETE));
	if (err)
		event->user_status = CL_SUBMITTED;
	core_ref_put(&event->object.ref);
	return err;
}

static void free_callback(struct callback *callback)
{
	core_ref_put(&callback->event->object.ref);
	free(callback);
}

static void run_callback(void *data, enum core_status core_status)
{
	struct callback *callback = data;
	const cl_int status = status_of(callback->event, core_status);

	callback->notify(callback->event, status < 0 ? status : callback->status, callback->data);
	free_callback(callback);
}

cl_int clSetEventCallback(cl_event event, cl_int status, event_notify_fn notify, void *data)
{
	static const enum core_status core_statuses[] = {
		[CL_COMPLETE] = CORE_COMPLETE,
		[CL_RUNNING] = CORE_RUNNING,
		[CL_SUBMITTED] = CORE_SUBMITTED,
	};
	struct ocl_call call = OCL_LASTING_CALL;
	cl_int err = ocl_check(&call, event, OCL_EVENT);
	struct callback *callback;
	int error;

	if (err)
		return err;
	if (!notify)
		return ocl_refuse(&call, CL_INVALID_VALUE, "the callback is NULL");
	if (status < CL_COMPLETE || status > CL_SUBMITTED)
		return ocl_refuse(&call, CL_INVALID_VALUE,
				  "status %d is none of CL_SUBMITTED, CL_RUNNING and CL_COMPLETE",
				  status);
	callback = malloc(sizeof(*callback));
	if (!callback)
		return ocl_no_memory(&call);

	*callback = (struct callback){ event, status, notify, data };
	core_ref_get(&event->object.ref);
	error = core_event_notify(event->core, core_statuses[status], run_callback, callback);
	if (error)
		free_callback(callback);
	return ocl_from_core(&call, error);
}

static cl_int reply(const struct ocl_call *call, const struct ocl_query *query, cl_event event)
{
	const struct ocl_answer answers[] = {
		OCL_VALUE(CL_EVENT_COMMAND_QUEUE, cl_command_queue, event->queue),
		OCL_VALUE(CL_EVENT_CONTEXT, cl_context, event->object.context),
		OCL_VALUE(CL_EVENT_COMMAND_TYPE, cl_command_type, event->type),
		OCL_VALUE(CL_EVENT_REFERENCE_COUNT, cl_uint, event->object.retained),
	};

	return ocl_reply_from(call, query, answers);
}

/* An application that asks again and again is waiting. */
static cl_int reply_status(const struct ocl_call *call, const struct ocl_query *query,
			   cl_event event)
{
	cl_int status;
	const struct ocl_answer answer = OCL_ARRAY(query->name, &status, 1);

	ocl_will_wait(call);
	status = status_of(event, core_event_poll(event->core));
	return ocl_reply(call, query, &answer);
}

/* It costs a call to the device. */
static cl_int reply_progress(const struct ocl_call *call, const struct ocl_query *query,
			     cl_event event)
{
	const struct core_progress now = core_event_progress(event->core);
	const cl_event_progress_halter progress = { .done = now.done, .total = now.total };
	const struct ocl_answer answer = OCL_ARRAY(query->name, &progress, 1);

	return ocl_reply(call, query, &answer);
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t size, void *value,
		      size_t *size_ret)
{
	struct ocl_call call = OCL_QUERY_CALL;
	cl_int err = ocl_check(&call, event, OCL_EVENT);

	if (err)
		return err;
	if (name == CL_EVENT_COMMAND_EXECUTION_STATUS)
		return reply_status(&call, OCL_QUERY(name, size, value, size_ret), event);
	if (name == CL_EVENT_PROGRESS_HALTER)
		return reply_progress(&call, OCL_QUERY(name, size, value, size_ret), event);
	return reply(&call, OCL_QUERY(name, size, value, size_ret), event);
}

static cl_int reply_time(const struct ocl_call *call, const struct ocl_query *query, cl_event event)
{
	struct core_times times;
	const struct ocl_answer answers[] = {
		OCL_ARRAY(CL_PROFILING_COMMAND_QUEUED, &times.queued, 1),
		OCL_ARRAY(CL_PROFILING_COMMAND_SUBMIT, &times.submitted, 1),
		OCL_ARRAY(CL_PROFILING_COMMAND_START, &times.started, 1),
		OCL_ARRAY(CL_PROFILING_COMMAND_END, &times.ended, 1),
		OCL_ARRAY(CL_PROFILING_COMMAND_COMPLETE, &times.ended, 1),
	};

	if (call->context->terminated || core_event_times(event->core, &times))
		return CL_PROFILING_INFO_NOT_AVAILABLE;
	return ocl_reply_from(call, query, answers);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void *value,
			       size_t *size_ret)
{
	struct ocl_call call = OCL_QUERY_CALL;
	cl_int err = ocl_check(&call, event, OCL_EVENT);

	if (err)
		return err;
	return reply_time(&call, OCL_QUERY(name, size, value, size_ret), event);
}

cl_int clCancelCommandHALTER(cl_event event)
{
	struct ocl_call call = OCL_CALL;
	cl_int err = ocl_check(&call, event, OCL_EVENT);

	if (err)
		return err;
	if (!event->queue)
		return ocl_refuse(&call, CL_INVALID_EVENT, "a user event has no command to cancel");
	return ocl_from_core(&call, core_event_cancel(event->core));
}

cl_int clCreateEventFdHALTER(cl_event event, int *fd)
{
	struct ocl_call call = OCL_CALL;
	cl_int err = ocl_check(&call, event, OCL_EVENT);
	int result;

	if (err)
		return err;
	if (!fd)
		return ocl_refuse(&call, CL_INVALID_VALUE, "the place for the descriptor is NULL");
	result = core_event_open_fd(event->core);
	if (result < 0)
		return ocl_from_core(&call, result);
	*fd = result;
	return CL_SUCCESS;
}
