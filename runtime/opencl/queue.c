// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "opencl/context.h"
#include "opencl/platform.h"
#include "opencl/query.h"
#include "opencl/queue.h"

#define ON_DEVICE (CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT)

static void release_queue(struct core_ref *ref)
{
	cl_command_queue queue = ocl_object_of(ref, struct _cl_command_queue);

	core_queue_destroy(queue->core);
	ocl_object_end(&queue->object);
	free(queue);
}

static cl_int check_properties(const struct ocl_call *call, cl_command_queue_properties properties)
{
	const cl_command_queue_properties unknown =
		properties & ~(OCL_QUEUE_PROPERTIES | ON_DEVICE);

	if (unknown)
		return ocl_refuse(call, CL_INVALID_VALUE, "there is no queue property %#lx",
				  unknown);
	if (properties & ON_DEVICE)
		return ocl_refuse(call, CL_INVALID_QUEUE_PROPERTIES,
				  "Halter has no queues on the device");
	return CL_SUCCESS;
}

/* The middle value of each is the default, and a queue runs at full throttle by default. */
static const struct {
	cl_queue_properties name, value;
	unsigned int core_flags;
} hints[] = {
	{ CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_HIGH_KHR, CORE_QUEUE_HIGH_PRIORITY },
	{ CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_MED_KHR, 0 },
	{ CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_LOW_KHR, CORE_QUEUE_LOW_PRIORITY },
	{ CL_QUEUE_THROTTLE_KHR, CL_QUEUE_THROTTLE_HIGH_KHR, 0 },
	{ CL_QUEUE_THROTTLE_KHR, CL_QUEUE_THROTTLE_MED_KHR, 0 },
	{ CL_QUEUE_THROTTLE_KHR, CL_QUEUE_THROTTLE_LOW_KHR, CORE_QUEUE_THROTTLED },
};

/* What a queue is to be made with. */
struct request {
	cl_device_id device;
	cl_command_queue_properties properties;
	unsigned int hint_flags;
	const cl_queue_properties *list;
	size_t list_length;
};

static cl_int parse_property(const struct ocl_call *call, cl_queue_properties name,
			     cl_queue_properties value, struct request *request)
{
	bool is_hint = false;

	if (name == CL_QUEUE_PROPERTIES) {
		request->properties = value;
		return check_properties(call, value);
	}
	for (size_t i = 0; i < ARRAY_SIZE(hints); i++) {
		is_hint |= hints[i].name == name;
		if (hints[i].name == name && hints[i].value == value) {
			request->hint_flags |= hints[i].core_flags;
			return CL_SUCCESS;
		}
	}
	if (is_hint)
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "value %#lx of hint %#lx is not high, medium or low", value,
				  name);
	return ocl_refuse(call, CL_INVALID_VALUE, "property %#lx is not one of a queue on the host",
			  name);
}

static cl_int parse_list(const struct ocl_call *call, struct request *request)
{
	const cl_queue_properties *list = request->list;
	size_t i;

	for (i = 0; list && list[i]; i += 2) {
		cl_int err = parse_property(call, list[i], list[i + 1], request);

		if (!err)
			err = ocl_check_once(call, CL_INVALID_VALUE, list, i);
		if (err)
			return err;
	}
	request->list_length = list ? i + 1 : 0;
	return CL_SUCCESS;
}

static unsigned int core_flags(cl_command_queue_properties properties)
{
	return (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE ? CORE_QUEUE_OUT_OF_ORDER : 0) |
	       (properties & CL_QUEUE_PROFILING_ENABLE ? CORE_QUEUE_PROFILING : 0);
}

static cl_int create_queue(const struct ocl_call *call, const struct request *request,
			   cl_command_queue *result)
{
	cl_command_queue queue = malloc(sizeof(*queue));
	const unsigned int flags = request->hint_flags | core_flags(request->properties);
	cl_context context = call->context;
	int error;

	if (!queue)
		return ocl_no_memory(call);
	error = core_queue_create(ocl_device_core(request->device), flags, &context->listener,
				  &queue->core);
	if (error) {
		free(queue);
		return ocl_from_core(call, error);
	}

	ocl_object_init(&queue->object, OCL_QUEUE, context, release_queue);
	core_queue_name(queue->core, queue);
	queue->device = request->device;
	queue->properties = request->properties;
	queue->list_length = request->list_length;
	if (request->list)
		memcpy(queue->list, request->list, request->list_length * sizeof(queue->list[0]));
	*result = queue;
	return CL_SUCCESS;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
				      cl_command_queue_properties properties, cl_int *status)
{
	const struct request request = { .device = device, .properties = properties };
	struct ocl_call call = OCL_CALL;
	cl_command_queue queue = NULL;
	cl_int err = ocl_check(&call, context, OCL_CONTEXT);

	if (!err)
		err = ocl_check_member(&call, &context->devices, device);
	if (!err)
		err = check_properties(&call, properties);
	ocl_set_status(status, err ?: create_queue(&call, &request, &queue));
	return queue;
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
						    const cl_queue_properties *list, cl_int *status)
{
	struct request request = { .device = device, .list = list };
	struct ocl_call call = OCL_CALL;
	cl_command_queue queue = NULL;
	cl_int err = ocl_check(&call, context, OCL_CONTEXT);

	if (!err)
		err = ocl_check_member(&call, &context->devices, device);
	if (!err)
		err = parse_list(&call, &request);
	ocl_set_status(status, err ?: create_queue(&call, &request, &queue));
	return queue;
}

cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties properties,
				 cl_bool enable, cl_command_queue_properties *old)
{
	struct ocl_call call = OCL_CALL;
	cl_int err = ocl_check(&call, queue, OCL_QUEUE) ?: check_properties(&call, properties);

	if (err)
		return err;
	properties = enable ? queue->properties | properties : queue->properties & ~properties;
	ocl_will_wait(&call);
	err = ocl_from_core(&call, core_queue_change(queue->core, core_flags(properties)));
	if (err)
		return err;
	if (old)
		*old = queue->properties;
	queue->properties = properties;
	return CL_SUCCESS;
}

static cl_int reply(const struct ocl_call *call, const struct ocl_query *query,
		    cl_command_queue queue)
{
	const struct ocl_answer answers[] = {
		OCL_VALUE(CL_QUEUE_CONTEXT, cl_context, queue->object.context),
		OCL_VALUE(CL_QUEUE_DEVICE, cl_device_id, queue->device),
		OCL_VALUE(CL_QUEUE_REFERENCE_COUNT, cl_uint, queue->object.retained),
		OCL_VALUE(CL_QUEUE_PROPERTIES, cl_command_queue_properties, queue->properties),
		OCL_ARRAY(CL_QUEUE_PROPERTIES_ARRAY, queue->list, queue->list_length),
		OCL_VALUE(CL_QUEUE_DEVICE_DEFAULT, cl_command_queue, NULL),
	};

	/* Only a queue on the device has a size. */
	if (query->name == CL_QUEUE_SIZE)
		return CL_INVALID_COMMAND_QUEUE;
	return ocl_reply_from(call, query, answers);
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t size,
			     void *value, size_t *size_ret)
{
	struct ocl_call call = OCL_QUERY_CALL;
	cl_int err = ocl_check(&call, queue, OCL_QUEUE);

	if (err)
		return err;
	return reply(&call, OCL_QUERY(name, size, value, size_ret), queue);
}

/* Every command starts without it: see core/habit.h for how soon. */
cl_int clFlush(cl_command_queue queue)
{
	return ocl_check(&OCL_CALL, queue, OCL_QUEUE);
}

cl_int clFinish(cl_command_queue queue)
{
	struct ocl_call call = OCL_CALL;
	cl_int err = ocl_check(&call, queue, OCL_QUEUE);

	if (err)
		return err;
	ocl_will_wait(&call);
	return ocl_from_core(&call, core_queue_drain(queue->core));
}
