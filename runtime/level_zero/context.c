// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "core/lock.h"
#include "level_zero/context.h"

/* Guards each context's report. */
CORE_DEFINE_LOCK(report_lock);

static void release_context(struct core_ref *ref)
{
	ze_context_handle_t context = lz_object_of(ref, struct _ze_context_handle_t);

	lz_object_end(&context->object);
	core_heap_clear(&context->heap);
	free(context->report);
	free(context);
}

static void keep_report(struct core_listener *listener, const char *text)
{
	ze_context_handle_t context =
		core_container_of(listener, struct _ze_context_handle_t, listener);

	pthread_mutex_lock(&report_lock);
	free(context->report);
	context->report = strdup(text);
	pthread_mutex_unlock(&report_lock);
}

ze_result_t lz_work_failed(const struct lz_call *call)
{
	char *report = NULL;
	ze_result_t err;

	pthread_mutex_lock(&report_lock);
	if (call->context && call->context->report)
		report = strdup(call->context->report);
	pthread_mutex_unlock(&report_lock);
	err = lz_decline(call, ZE_RESULT_ERROR_DEVICE_LOST, "a command has failed; %s%s",
			 report ? "the latest report is: " : "the log says why", report ?: "");
	free(report);
	return err;
}

static ze_result_t create_context(struct lz_call *call, ze_driver_handle_t driver,
				  const ze_context_desc_t *desc, ze_context_handle_t *result)
{
	ze_result_t err = lz_check_query(call, driver, LZ_DRIVER, result) ?:
				  lz_check_pointer(call, desc, "the descriptor");
	ze_context_handle_t context;

	if (!err)
		err = lz_check_flags(call, desc->flags, ZE_CONTEXT_FLAG_TBD, "the descriptor");
	if (err)
		return err;
	context = calloc(1, sizeof(*context));
	if (!context)
		return lz_no_memory(call);

	lz_object_init(&context->object, LZ_CONTEXT, context, release_context);
	context->device_handle = &driver->device;
	context->device = driver->device.core;
	context->listener.owner = &context->object.ref;
	context->listener.notify = keep_report;
	*result = context;
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeContextCreate(ze_driver_handle_t driver, const ze_context_desc_t *desc,
			    ze_context_handle_t *result)
{
	return create_context(&LZ_CALL, driver, desc, result);
}

ze_result_t zeContextCreateEx(ze_driver_handle_t driver, const ze_context_desc_t *desc,
			      uint32_t count, ze_device_handle_t *devices,
			      ze_context_handle_t *result)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_devices(&call, count, devices);

	for (uint32_t i = 0; i < count && !err; i++)
		err = lz_check(&call, driver, LZ_DRIVER) ?:
			      lz_check_own_device(&call, devices[i], &driver->device);
	return err ?: create_context(&call, driver, desc, result);
}

ze_result_t zeContextDestroy(ze_context_handle_t context)
{
	return lz_destroy(&LZ_CALL, context, LZ_CONTEXT);
}

ze_result_t zeContextGetStatus(ze_context_handle_t context)
{
	struct lz_call call = LZ_CALL;

	return lz_check(&call, context, LZ_CONTEXT) ?: lz_device_status(&call, context->device);
}

static ze_result_t check_pair(struct lz_call *call, ze_context_handle_t context,
			      ze_device_handle_t device)
{
	return lz_check(call, context, LZ_CONTEXT) ?:
		       lz_check_own_device(call, device, context->device_handle);
}

/* Caches are coherent, so only this thread's accesses need ordering. */
ze_result_t zeContextSystemBarrier(ze_context_handle_t context, ze_device_handle_t device)
{
	atomic_thread_fence(memory_order_seq_cst);
	return check_pair(&LZ_CALL, context, device);
}

/* All that a device can reach, it reaches at all times, so residency is only checks. */
static ze_result_t check_memory(struct lz_call *call, ze_context_handle_t context,
				ze_device_handle_t device, const void *address)
{
	return check_pair(call, context, device) ?: lz_check_pointer(call, address, "the address");
}

static ze_result_t check_image(struct lz_call *call, ze_context_handle_t context,
			       ze_device_handle_t device, ze_image_handle_t image)
{
	return check_pair(call, context, device) ?: lz_check(call, image, LZ_IMAGE);
}

ze_result_t zeContextMakeMemoryResident(ze_context_handle_t context, ze_device_handle_t device,
					void *address, size_t size)
{
	return check_memory(&LZ_CALL, context, device, address);
}

ze_result_t zeContextEvictMemory(ze_context_handle_t context, ze_device_handle_t device,
				 void *address, size_t size)
{
	return check_memory(&LZ_CALL, context, device, address);
}

ze_result_t zeContextMakeImageResident(ze_context_handle_t context, ze_device_handle_t device,
				       ze_image_handle_t image)
{
	return check_image(&LZ_CALL, context, device, image);
}

ze_result_t zeContextEvictImage(ze_context_handle_t context, ze_device_handle_t device,
				ze_image_handle_t image)
{
	return check_image(&LZ_CALL, context, device, image);
}
