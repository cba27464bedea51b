// SPDX-License-Identifier: MIT
#include <stdlib.h>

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

static cl_int parse_list(const struct ocl_call *call, const cl_queue_properties *list,
			 cl_command_queue_properties *properties, size_t *length)
{
	size_t i;

	for (i = 0; list && list[i]; i += 2) {
		cl_int err;

		if (list[i] != CL_QUEUE_PROPERTIES)
			return ocl_refuse(call, CL_INVALID_VALUE,
					  "property %#lx is not one of a queue on the host",
					  list[i]);
		if (i)
			return ocl_refuse(call, CL_INVALID_VALUE,
					  "CL_QUEUE_PROPERTIES is given twice");
		*properties = list[i + 1];
		err = check_properties(call, *properties);
		if (err)
			return err;
	}
	*length = list ? i + 1 : 0;
	return CL_SUCCESS;
}

static cl_int create_queue(const struct ocl_call *call, cl_command_queue_properties properties,
			   size_t list_length, cl_command_queue *result)
{
	cl_command_queue queue = malloc(sizeof(*queue));
	cl_context context = call->context;
	unsigned int flags = 0;
	int error;

	if (!queue)
		return ocl_no_memory(call);
	if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
		flags |= CORE_QUEUE_OUT_OF_ORDER;
	if (properties & CL_QUEUE_PROFILING_ENABLE)
		flags |= CORE_QUEUE_PROFILING;
	error = core_queue_create(context->device, flags, &context->listener, &queue->core);
	if (error) {
		free(queue);
		return ocl_from_core(call, error);
	}

	ocl_object_init(&queue->object, OCL_QUEUE, context, release_queue);
	queue->properties = properties;
	queue->list_length = list_length;
	*result = queue;
	return CL_SUCCESS;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
				      cl_command_queue_properties properties, cl_int *status)
{
	struct ocl_call call = OCL_CALL;
	cl_command_queue queue = NULL;
	cl_int err = ocl_check(&call, context, OCL_CONTEXT);

	if (!err)
		err = ocl_check(&call, device, OCL_DEVICE);
	if (!err)
		err = check_properties(&call, properties);
	ocl_set_status(status, err ?: create_queue(&call, properties, 0, &queue));
	return queue;
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
						    const cl_queue_properties *list, cl_int *status)
{
	cl_command_queue_properties properties = 0;
	struct ocl_call call = OCL_CALL;
	cl_command_queue queue = NULL;
	size_t length = 0;
	cl_int err = ocl_check(&call, context, OCL_CONTEXT);

	if (!err)
		err = ocl_check(&call, device, OCL_DEVICE);
	if (!err)
		err = parse_list(&call, list, &properties, &length);
	ocl_set_status(status, err ?: create_queue(&call, properties, length, &queue));
	return queue;
}

cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties properties,
				 cl_bool enable, cl_command_queue_properties *old)
{
	struct ocl_call call = OCL_CALL;
	cl_int err = ocl_check(&call, queue, OCL_QUEUE) ?: check_properties(&call, properties);

	if (err)
		return err;
	if ((queue->properties & properties) != (enable ? properties : 0))
		return ocl_refuse(&call, CL_INVALID_QUEUE_PROPERTIES,
				  "a queue keeps the properties that it was made with");
	if (old)
		*old = queue->properties;
	return CL_SUCCESS;
}

static cl_int reply(const struct ocl_call *call, const struct ocl_query *query,
		    cl_command_queue queue)
{
	const cl_queue_properties list[] = { queue->list_length > 1 ? CL_QUEUE_PROPERTIES : 0,
					     queue->properties, 0 };
	const struct ocl_answer answers[] = {
		OCL_VALUE(CL_QUEUE_CONTEXT, cl_context, queue->object.context),
		OCL_VALUE(CL_QUEUE_DEVICE, cl_device_id, &ocl_device),
		OCL_VALUE(CL_QUEUE_REFERENCE_COUNT, cl_uint, queue->object.retained),
		OCL_VALUE(CL_QUEUE_PROPERTIES, cl_command_queue_properties, queue->properties),
		OCL_ARRAY(CL_QUEUE_PROPERTIES_ARRAY, list, queue->list_length),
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

/* Every command goes to the device as it is enqueued. */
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
	return ocl_from_core(&call, core_queue_drain(queue->core));
}
