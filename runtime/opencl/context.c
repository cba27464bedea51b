// SPDX-License-Identifier: MIT
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/queue.h"
#include "opencl/context.h"
#include "opencl/platform.h"
#include "opencl/query.h"

/* Held while a context's commands are being stopped. A waiter may outlive its context. */
static pthread_mutex_t termination_lock = PTHREAD_MUTEX_INITIALIZER;

static void release_context(struct core_ref *ref)
{
	cl_context context = ocl_object_of(ref, struct _cl_context);

	core_listener_close(&context->listener);
	ocl_object_end(&context->object);
	ocl_destructors_run(context->destructors, context);
	core_heap_clear(&context->heap);
	ocl_devices_free(&context->devices);
	free(context);
}

static void notify_application(struct core_listener *listener, const char *text)
{
	cl_context context = core_container_of(listener, struct _cl_context, listener);

	if (context->notify)
		context->notify(text, NULL, 0, context->notify_data);
}

static cl_int check_boolean(const struct ocl_call *call, const char *name,
			    cl_context_properties value)
{
	if (value != CL_TRUE && value != CL_FALSE)
		return ocl_refuse(call, CL_INVALID_PROPERTY, "%s is neither true nor false", name);
	return CL_SUCCESS;
}

/* The value need not be an address at all. */
static cl_platform_id find_platform(cl_context_properties value)
{
	for (unsigned int i = 0; i < core_device_count(); i++)
		if (value == (cl_context_properties)ocl_platform_at(i))
			return ocl_platform_at(i);
	return NULL;
}

static cl_platform_id named_platform(const cl_context_properties *list)
{
	for (size_t i = 0; list && list[i]; i += 2)
		if (list[i] == CL_CONTEXT_PLATFORM)
			return find_platform(list[i + 1]);
	return NULL;
}

static cl_int check_one_platform(const struct ocl_call *call, cl_platform_id platform,
				 cl_uint count, const cl_device_id *devices)
{
	for (cl_uint i = 0; i < count; i++)
		if (devices[i]->platform != (platform ?: devices[0]->platform))
			return ocl_refuse(call, CL_INVALID_DEVICE,
					  "device %u is of another of Halter's platforms", i);
	return CL_SUCCESS;
}

static cl_int check_property(const struct ocl_call *call, cl_context_properties name,
			     cl_context_properties value)
{
	switch (name) {
	case CL_CONTEXT_PLATFORM:
		if (!find_platform(value))
			return ocl_refuse(call, CL_INVALID_PLATFORM,
					  "CL_CONTEXT_PLATFORM is not Halter's platform");
		return CL_SUCCESS;
	case CL_CONTEXT_INTEROP_USER_SYNC:
		return check_boolean(call, "CL_CONTEXT_INTEROP_USER_SYNC", value);
	case CL_CONTEXT_TERMINATE_KHR:
	case OCL_OLD_CONTEXT_TERMINATE:
		return check_boolean(call, "CL_CONTEXT_TERMINATE_KHR", value);
	default:
		return ocl_refuse(call, CL_INVALID_PROPERTY, "there is no property %#lx", name);
	}
}

static cl_int check_properties(const struct ocl_call *call, const cl_context_properties *list,
			       size_t *count)
{
	size_t i;

	for (i = 0; list && list[i]; i += 2) {
		cl_int err = check_property(call, list[i], list[i + 1]);

		if (!err)
			err = ocl_check_once(call, CL_INVALID_PROPERTY, (const cl_properties *)list,
					     i);
		if (err)
			return err;
	}
	*count = list ? i + 1 : 0;
	return CL_SUCCESS;
}

static cl_int create_context(struct ocl_call *call, const cl_context_properties *properties,
			     cl_uint device_count, const cl_device_id *devices,
			     ocl_notify_fn notify, void *data, cl_context *result)
{
	const struct core_device *device = NULL;
	cl_context context;
	size_t count = 0;
	cl_int err = check_properties(call, properties, &count);

	if (!err)
		err = ocl_check_callback(call, notify, data);
	if (!err)
		err = check_one_platform(call, named_platform(properties), device_count, devices) ?:
			      ocl_open_device(call, &devices[0]->platform->root, &device);
	if (err)
		return err;
	context = calloc(1, sizeof(*context));
	if (!context || !ocl_devices_init(&context->devices, device_count, devices)) {
		free(context);
		return ocl_no_memory(call);
	}

	ocl_object_init(&context->object, OCL_CONTEXT, context, release_context);
	context->device = device;
	context->listener.owner = &context->object.ref;
	context->listener.notify = notify_application;
	context->notify = notify;
	context->notify_data = data;
	context->property_count = count;
	if (count)
		memcpy(context->properties, properties, count * sizeof(*properties));
	core_listener_open(&context->listener);
	*result = context;
	return CL_SUCCESS;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint device_count,
			   const cl_device_id *devices, ocl_notify_fn notify, void *data,
			   cl_int *status)
{
	struct ocl_call call = OCL_CALL;
	cl_int err = ocl_check_devices(&call, NULL, device_count, devices);
	cl_context context = NULL;

	if (!err)
		err = create_context(&call, properties, device_count, devices, notify, data,
				     &context);
	ocl_set_status(status, err);
	return context;
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
				   ocl_notify_fn notify, void *data, cl_int *status)
{
	struct ocl_call call = OCL_CALL;
	cl_platform_id named = named_platform(properties);
	cl_int err = CL_DEVICE_NOT_FOUND;
	cl_context context = NULL;
	cl_device_id root = NULL;

	for (unsigned int i = 0; i < core_device_count() && err == CL_DEVICE_NOT_FOUND; i++) {
		root = &(named ?: ocl_platform_at(i))->root;
		err = ocl_match_device(&call, root->platform, type);
	}
	if (!err)
		err = create_context(&call, properties, 1, &root, notify, data, &context);
	ocl_set_status(status, err);
	return context;
}

static cl_int reply(const struct ocl_call *call, const struct ocl_query *query, cl_context context)
{
	const struct ocl_answer answers[] = {
		OCL_VALUE(CL_CONTEXT_REFERENCE_COUNT, cl_uint, context->object.retained),
		OCL_VALUE(CL_CONTEXT_NUM_DEVICES, cl_uint, context->devices.count),
		OCL_DEVICES(CL_CONTEXT_DEVICES, &context->devices),
		OCL_ARRAY(CL_CONTEXT_PROPERTIES, context->properties, context->property_count),
	};

	return ocl_reply_from(call, query, answers);
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t size, void *value,
			size_t *size_ret)
{
	struct ocl_call call = OCL_QUERY_CALL;
	cl_int err = ocl_check(&call, context, OCL_CONTEXT);

	if (err)
		return err;
	return reply(&call, OCL_QUERY(name, size, value, size_ret), context);
}

cl_int clSetContextDestructorCallback(cl_context context,
				      void(CL_CALLBACK *notify)(cl_context context, void *data),
				      void *data)
{
	const struct ocl_destructor destructor = { .of_context = notify, .data = data };
	struct ocl_call call = OCL_LASTING_CALL;
	cl_int err = ocl_check(&call, context, OCL_CONTEXT);

	if (err)
		return err;
	return ocl_destructor_push(&call, &context->destructors, destructor);
}

static bool may_terminate(cl_context context)
{
	for (const cl_context_properties *pair = context->properties; pair[0]; pair += 2)
		if (pair[0] == CL_CONTEXT_TERMINATE_KHR || pair[0] == OCL_OLD_CONTEXT_TERMINATE)
			return pair[1];
	return false;
}

cl_int ocl_check_cpu(const struct ocl_call *call, const char *feature)
{
	if (call->context->device->gpu)
		return ocl_refuse(call, CL_INVALID_OPERATION, "Halter offers no %s on a GPU",
				  feature);
	return CL_SUCCESS;
}

cl_int ocl_terminated(void)
{
	pthread_mutex_lock(&termination_lock);
	pthread_mutex_unlock(&termination_lock);
	return CL_CONTEXT_TERMINATED_KHR;
}

static cl_int terminate(const struct ocl_call *call, cl_context context)
{
	bool is_first;
	int error;

	pthread_mutex_lock(&termination_lock);
	is_first = !atomic_exchange(&context->terminated, true);
	error = is_first ? core_queue_abort_all(&context->listener) : 0;
	pthread_mutex_unlock(&termination_lock);
	if (!is_first)
		return CL_CONTEXT_TERMINATED_KHR;
	notify_application(&context->listener,
			   "halter: terminated: clTerminateContextKHR has ended the context");
	return ocl_from_core(call, error);
}

cl_int clTerminateContextKHR(cl_context context)
{
	struct ocl_call call = OCL_CALL;
	cl_int err = ocl_check(&call, context, OCL_CONTEXT);

	if (err)
		return err;
	if (!may_terminate(context))
		return ocl_refuse(&call, CL_INVALID_OPERATION,
				  "the context was made without CL_CONTEXT_TERMINATE_KHR");

	/* A thread that sees the termination may release the context before this returns. */
	core_ref_get(&context->object.ref);
	err = terminate(&call, context);
	core_ref_put(&context->object.ref);
	return err;
}
