/* SPDX-License-Identifier: MIT */
/* What all handles have in common: a kind, a context and a lifetime. */
#ifndef HALTER_LEVEL_ZERO_OBJECT_H
#define HALTER_LEVEL_ZERO_OBJECT_H

#include "core/ref.h"
#include "level_zero/call.h"

enum lz_kind {
	LZ_DEAD,
	LZ_DRIVER,
	LZ_DEVICE,
	LZ_CONTEXT,
	LZ_QUEUE,
	LZ_LIST,
	LZ_FENCE,
	LZ_EVENT_POOL,
	LZ_EVENT,
	LZ_IMAGE,
	LZ_SAMPLER,
	LZ_MODULE,
	LZ_BUILD_LOG,
	LZ_KERNEL,
};

/* The first member, named object, of each struct _ze_*_handle_t. */
struct lz_object {
	uint64_t magic;
	/* LZ_DEAD once the application has destroyed it. It may live on in those that use it. */
	_Atomic enum lz_kind kind;
	struct core_ref ref;
	/* Held, unless the object is that context. NULL for the driver, the device and a log. */
	ze_context_handle_t context;
};

/* No address has these bits, so neither has the start of a loader's wrapper of a handle. */
#define LZ_MAGIC 0xa17e5a17e5a17e5aull

static inline bool lz_is(const void *handle, enum lz_kind kind)
{
	const struct lz_object *object = handle;

	return object && object->magic == LZ_MAGIC && object->kind == kind;
}

ze_result_t lz_refuse_handle(const struct lz_call *call, const void *handle, enum lz_kind kind);

/* The first object gives the call its context. Later ones may be of other contexts. */
static inline ze_result_t lz_check(struct lz_call *call, const void *handle, enum lz_kind kind)
{
	if (!lz_is(handle, kind))
		return lz_refuse_handle(call, handle, kind) ?: ZE_RESULT_ERROR_UNKNOWN;
	if (!call->context)
		call->context = ((const struct lz_object *)handle)->context;
	return ZE_RESULT_SUCCESS;
}

/* The checks of a call that stores at @result what it learns of @handle. */
static inline ze_result_t lz_check_query(struct lz_call *call, const void *handle,
					 enum lz_kind kind, const void *result)
{
	return lz_check(call, handle, kind) ?:
		       lz_check_pointer(call, result, "the place for the result");
}

/* The whole of an entry point that only stores @value, which is evaluated if all is well. */
#define LZ_ANSWER(handle, kind, result, value) \
	(lz_check_query(&LZ_CALL, handle, kind, result) ?: (*(result) = (value), ZE_RESULT_SUCCESS))

/* Checks that @device is @own, which is that of a driver or a context. */
ze_result_t lz_check_own_device(struct lz_call *call, ze_device_handle_t device,
				ze_device_handle_t own);

/* The checks of a call that makes an object for a context and a device. */
ze_result_t lz_check_create(struct lz_call *call, ze_context_handle_t context,
			    ze_device_handle_t device, const void *desc, const void *result);

/* Starts the object with one reference, the application's. */
void lz_object_init(struct lz_object *object, enum lz_kind kind, ze_context_handle_t context,
		    void (*release)(struct core_ref *ref));

/* For a release function, just before it frees the object. */
void lz_object_end(struct lz_object *object);

/* Checks the handle, ends it, and drops the application's reference. */
ze_result_t lz_destroy(struct lz_call *call, void *handle, enum lz_kind kind);

#define lz_object_of(pointer, type) core_container_of(pointer, type, object.ref)

#endif
