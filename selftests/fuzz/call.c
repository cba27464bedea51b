// SPDX-License-Identifier: MIT
/* What must hold of each call's result, by uapi/halter_accel.h. */
#include "call.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"

struct call *call_new(struct user *user, unsigned long request)
{
	struct call *call = calloc(1, sizeof(*call));

	assert(call);
	call->user = user;
	call->request = request;
	call->args = calloc(1, _IOC_SIZE(request));
	assert(call->args);
	user->nr_calls++;
	return call;
}

static void call_free(struct call *call)
{
	call->user->nr_calls--;
	while (call->nr_blocks)
		free(call->blocks[--call->nr_blocks]);
	free(call->args);
	free(call);
}

static void object_forget(struct object *object)
{
	if (object->area)
		halter_embedded_unmap(object->area);
	*object = (struct object){};
}

static struct object *object_add(struct user *user, enum kind kind, __u32 handle, __u64 offset,
				 size_t size)
{
	struct object *object = &user->objects[kind][user->nr_made[kind]++ % KEPT_OBJECTS];
	int ret;

	object_forget(object);
	object->handle = handle;
	ret = halter_embedded_map(user->file, offset, size, &object->status, &object->area);
	assert(handle && !ret);
	return object;
}

/* Mappings outlive their client. */
void user_close(struct user *user)
{
	halter_embedded_close(user->file);
	for (int kind = 0; kind < NR_KINDS; kind++) {
		for (int i = 0; i < KEPT_OBJECTS; i++)
			object_forget(&user->objects[kind][i]);
	}
	*user = (struct user){};
}

static const void *element(const struct drm_halter_array *array, __u32 index)
{
	assert(index < array->count);
	return (const char *)(uintptr_t)array->pointer + (size_t)index * array->stride;
}

static void check_steps(const struct drm_halter_array *steps, __u32 count)
{
	for (__u32 i = 0; i < count; i++) {
		const struct drm_halter_ring_step *step = element(steps, i);

		assert(step->type <= HALTER_RING_FENCE);
		assert(memchr(step->label, 0, sizeof(step->label)));
	}
}

static void note_submission(struct user *user, const struct drm_halter_submit *args)
{
	check_steps(&args->ring,
		    args->ring_length < args->ring.count ? args->ring_length : args->ring.count);
	assert(!args->ring_length || !(args->flags & HALTER_SUBMIT_REFUSE_RING));

	/* Of those that have had the handle, the newest has it. */
	for (unsigned int age = 1; age <= KEPT_OBJECTS; age++) {
		struct object *queue =
			&user->objects[QUEUE][(user->nr_made[QUEUE] - age) % KEPT_OBJECTS];
		const struct drm_halter_queue_status *status = queue->status;

		if (queue->handle != args->queue)
			continue;
		assert(args->seqno == queue->seqno + args->jobs.count);
		assert(status->retired <= args->seqno && status->failures <= args->seqno);
		queue->seqno = args->seqno;
		return;
	}
}

static void note_slice(struct call *call, const struct drm_halter_executor_next *args)
{
	assert(args->outcome == HALTER_OUTCOME_NONE && !args->done);
	assert(args->type <= HALTER_SLICE_RESUME);
	assert(args->cu < call->user->nr_cus && args->slot < HALTER_SLOTS);
	assert(args->type != HALTER_SLICE_RUN || args->first + args->count > args->first);
	assert(args->type != HALTER_SLICE_RESUME || args->count == 1);
	call->object->slice_type = args->type;
	call->object->slice_count = args->count;
}

static void check_notices(const struct drm_halter_notice_read *args)
{
	for (__u32 i = 0; i < args->count; i++) {
		const struct drm_halter_notice *notice = element(&args->notices, i);

		assert(notice->type == HALTER_NOTICE_FINDINGS || notice->error ||
		       notice->flags & HALTER_JOB_NOTIFY);
		assert(memchr(notice->label, 0, sizeof(notice->label)));
	}
}

static void check_finding(const struct drm_halter_finding_read *args)
{
	const struct drm_halter_finding *finding = &args->finding;

	assert(finding->step_count <= HALTER_MAX_FINDING_STEPS);
	assert(finding->step_count <= finding->length);
	assert(finding->type != HALTER_FINDING_DEADLOCK || finding->step_count);
	assert((finding->type == HALTER_FINDING_STALL) == (finding->cause != HALTER_CAUSE_NONE));
	check_steps(&args->steps, finding->step_count);
}

static void note_queue(struct user *user, const struct drm_halter_queue_create *args)
{
	object_add(user, QUEUE, args->handle, args->map_offset,
		   sizeof(struct drm_halter_queue_status));
}

static void note_pool(struct user *user, const struct drm_halter_pool_create *args)
{
	object_add(user, POOL, args->handle, args->map_offset,
		   args->count * sizeof(struct drm_halter_fence_status));
}

static void note_executor(struct user *user, const struct drm_halter_executor_create *args)
{
	struct object *executor = object_add(user, EXECUTOR, args->handle, args->map_offset,
					     sizeof(struct drm_halter_executor_status));

	executor->is_guest = args->flags & HALTER_EXECUTOR_GUEST;
	assert(executor->is_guest || args->cu < user->nr_cus);
}

static void note_success(struct call *call)
{
	switch (call->request) {
	case DRM_IOCTL_HALTER_QUEUE_CREATE:
		note_queue(call->user, &call->args->queue_create);
		break;
	case DRM_IOCTL_HALTER_POOL_CREATE:
		note_pool(call->user, &call->args->pool_create);
		break;
	case DRM_IOCTL_HALTER_EXECUTOR_CREATE:
		note_executor(call->user, &call->args->executor_create);
		break;
	case DRM_IOCTL_HALTER_SUBMIT:
		note_submission(call->user, &call->args->submit);
		break;
	case DRM_IOCTL_HALTER_EXECUTOR_NEXT:
		note_slice(call, &call->args->executor_next);
		break;
	case DRM_IOCTL_HALTER_NOTICE_READ:
		check_notices(&call->args->notice_read);
		break;
	case DRM_IOCTL_HALTER_FINDING_READ:
		check_finding(&call->args->finding_read);
		break;
	}
}

/* All that a client holds counts against its memory. */
static __u64 memory_used(struct user *user)
{
	struct drm_halter_client_cap cap = { .resource = HALTER_RESOURCE_MEMORY };
	int ret = halter_embedded_ioctl(user->file, DRM_IOCTL_HALTER_CLIENT_CAP, &cap);

	assert(!ret);
	return cap.used;
}

/* Others act while a call sleeps, and an outcome is taken even by a call that fails. */
static bool failure_changes_nothing(const struct call *call)
{
	return call->request != DRM_IOCTL_HALTER_EXECUTOR_NEXT &&
	       call->request != DRM_IOCTL_HALTER_GRAPH_READ &&
	       !(call->deadline_ns && *call->deadline_ns);
}

void call_make(void *argument)
{
	struct call *call = argument;
	__u64 used = memory_used(call->user);
	int ret = halter_embedded_ioctl(call->user->file, call->request, call->args);

	assert(ret <= 0 && ret != -EAGAIN && ret != -ENOMEM);
	if (!ret)
		note_success(call);
	else if (failure_changes_nothing(call))
		assert(memory_used(call->user) == used);
	call_free(call);
}
