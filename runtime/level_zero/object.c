// SPDX-License-Identifier: MIT
#include "level_zero/object.h"

#include "level_zero/context.h"

static const char *const kind_names[] = {
	[LZ_DRIVER] = "driver",		[LZ_DEVICE] = "device",	    [LZ_CONTEXT] = "context",
	[LZ_QUEUE] = "command queue",	[LZ_LIST] = "command list", [LZ_FENCE] = "fence",
	[LZ_EVENT_POOL] = "event pool", [LZ_EVENT] = "event",	    [LZ_IMAGE] = "image",
	[LZ_SAMPLER] = "sampler",	[LZ_MODULE] = "module",	    [LZ_BUILD_LOG] = "build log",
	[LZ_KERNEL] = "kernel",
};

ze_result_t lz_refuse_handle(const struct lz_call *call, const void *handle, enum lz_kind kind)
{
	if (!handle)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_NULL_HANDLE, "the %s is NULL",
				 kind_names[kind]);
	return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
			 "the %s is destroyed, of another kind, or not Halter's", kind_names[kind]);
}

ze_result_t lz_check_own_device(struct lz_call *call, ze_device_handle_t device,
				ze_device_handle_t own)
{
	ze_result_t err = lz_check(call, device, LZ_DEVICE);

	if (!err && device != own)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "the device is of another of Halter's drivers");
	return err;
}

ze_result_t lz_check_create(struct lz_call *call, ze_context_handle_t context,
			    ze_device_handle_t device, const void *desc, const void *result)
{
	ze_result_t err = lz_check(call, context, LZ_CONTEXT);

	if (!err)
		err = lz_check_query(call, device, LZ_DEVICE, result) ?:
			      lz_check_own_device(call, device, context->device_handle);
	return err ?: lz_check_pointer(call, desc, "the descriptor");
}

static bool holds_context(const struct lz_object *object)
{
	return object->context && &object->context->object != object;
}

void lz_object_init(struct lz_object *object, enum lz_kind kind, ze_context_handle_t context,
		    void (*release)(struct core_ref *ref))
{
	object->magic = LZ_MAGIC;
	atomic_init(&object->kind, kind);
	object->context = context;
	core_ref_init(&object->ref, release);
	if (holds_context(object))
		core_ref_get(&context->object.ref);
}

void lz_object_end(struct lz_object *object)
{
	object->kind = LZ_DEAD;
	if (holds_context(object))
		core_ref_put(&object->context->object.ref);
}

ze_result_t lz_destroy(struct lz_call *call, void *handle, enum lz_kind kind)
{
	ze_result_t err = lz_check(call, handle, kind);
	struct lz_object *object = handle;

	if (err)
		return err;
	object->kind = LZ_DEAD;
	core_ref_put(&object->ref);
	return ZE_RESULT_SUCCESS;
}
