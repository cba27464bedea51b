// SPDX-License-Identifier: MIT
/* The typed calls, which are the same on both devices. */

#include <errno.h>
#include <string.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

#include "private.h"
#include "device/streams.h"

#define MEMORY_RETRY_NS 1000000

int64_t halter_device_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

int halter_device_cu_count(struct halter_device *device, uint32_t engine, uint32_t *count)
{
	struct drm_halter_engine_info args = { .engine = engine };
	int ret = halter_device_call(device, DRM_IOCTL_HALTER_ENGINE_INFO, &args);

	*count = args.cu_count;
	return ret;
}

int halter_device_engine_open(struct halter_device *device, const uint8_t uuid[HALTER_UUID_SIZE],
			      uint32_t *engine)
{
	struct drm_halter_engine_open args = {};
	int ret;

	memcpy(args.uuid, uuid, sizeof(args.uuid));
	ret = halter_device_call(device, DRM_IOCTL_HALTER_ENGINE_OPEN, &args);
	if (!ret)
		*engine = args.engine;
	return ret;
}

int halter_device_set_priority(struct halter_device *device, int32_t priority)
{
	struct drm_halter_client_priority args = { .priority = priority };

	return halter_device_call(device, DRM_IOCTL_HALTER_CLIENT_PRIORITY, &args);
}

int halter_device_cap(struct halter_device *device, uint32_t resource, uint64_t *cap,
		      uint64_t *used)
{
	struct drm_halter_client_cap args = { .resource = resource };
	int ret = halter_device_call(device, DRM_IOCTL_HALTER_CLIENT_CAP, &args);

	*cap = args.cap;
	*used = args.used;
	return ret;
}

int halter_device_cap_lower(struct halter_device *device, uint32_t resource, uint64_t cap)
{
	struct drm_halter_client_cap args = {
		.resource = resource,
		.flags = HALTER_CAP_LOWER,
		.cap = cap,
	};

	return halter_device_call(device, DRM_IOCTL_HALTER_CLIENT_CAP, &args);
}

static int call_on_handle(struct halter_device *device, unsigned long request, uint32_t handle,
			  uint32_t flags)
{
	struct drm_halter_destroy args = { .handle = handle, .flags = flags };

	return halter_device_call(device, request, &args);
}

/* Maps a new object's status area, or else destroys the object. */
static int object_map(struct halter_device *device, unsigned long destroy, uint32_t handle,
		      uint64_t offset, size_t size, struct halter_mapping *mapping)
{
	int ret = halter_device_map(device, offset, size, mapping);

	if (ret)
		call_on_handle(device, destroy, handle, 0);
	return ret;
}

static int object_destroy(struct halter_device *device, unsigned long destroy, uint32_t handle,
			  uint32_t flags, struct halter_mapping *mapping)
{
	int ret = call_on_handle(device, destroy, handle, flags);

	if (!ret)
		halter_device_unmap(mapping);
	return ret;
}

int halter_device_queue_create_with(struct halter_device *device, uint32_t engine, int32_t priority,
				    uint32_t throttle, struct halter_device_queue *queue)
{
	struct drm_halter_queue_create args = {
		.engine = engine,
		.priority = priority,
		.throttle = throttle,
	};
	int ret = halter_device_call(device, DRM_IOCTL_HALTER_QUEUE_CREATE, &args);

	if (ret)
		return ret;

	ret = object_map(device, DRM_IOCTL_HALTER_QUEUE_DESTROY, args.handle, args.map_offset,
			 sizeof(*queue->status), &queue->mapping);
	queue->handle = ret ? 0 : args.handle;
	queue->status = queue->mapping.address;
	return ret;
}

int halter_device_queue_destroy(struct halter_device *device, struct halter_device_queue *queue,
				uint32_t flags)
{
	return object_destroy(device, DRM_IOCTL_HALTER_QUEUE_DESTROY, queue->handle, flags,
			      &queue->mapping);
}

int halter_device_queue_abort(struct halter_device *device, const struct halter_device_queue *queue)
{
	return call_on_handle(device, DRM_IOCTL_HALTER_QUEUE_ABORT, queue->handle, 0);
}

int halter_device_queue_wait(struct halter_device *device, const struct halter_device_queue *queue,
			     uint64_t seqno, int64_t deadline_ns)
{
	struct drm_halter_queue_wait args = {
		.queue = queue->handle,
		.seqno = seqno,
		.deadline_ns = deadline_ns,
	};

	if (halter_device_queue_retired(queue) >= seqno)
		return 0;
	return halter_device_call(device, DRM_IOCTL_HALTER_QUEUE_WAIT, &args);
}

static int pool_map(struct halter_device *device, uint32_t handle, uint64_t offset, uint32_t count,
		    struct halter_device_pool *pool)
{
	int ret = object_map(device, DRM_IOCTL_HALTER_POOL_DESTROY, handle, offset,
			     count * sizeof(*pool->fences), &pool->mapping);

	pool->handle = ret ? 0 : handle;
	pool->fences = pool->mapping.address;
	return ret;
}

int halter_device_pool_create(struct halter_device *device, uint32_t count,
			      struct halter_device_pool *pool)
{
	struct drm_halter_pool_create args = { .count = count };
	int ret = halter_device_call(device, DRM_IOCTL_HALTER_POOL_CREATE, &args);

	return ret ?: pool_map(device, args.handle, args.map_offset, count, pool);
}

int halter_device_pool_export(struct halter_device *device, const struct halter_device_pool *pool)
{
	struct drm_halter_pool_export args = { .pool = pool->handle };

	return halter_device_call(device, DRM_IOCTL_HALTER_POOL_EXPORT, &args) ?: args.fd;
}

int halter_device_pool_import(struct halter_device *device, int fd, struct halter_device_pool *pool,
			      uint32_t *count)
{
	struct drm_halter_pool_import args = { .fd = fd };
	int ret = halter_device_call(device, DRM_IOCTL_HALTER_POOL_IMPORT, &args);

	*count = args.count;
	return ret ?: pool_map(device, args.handle, args.map_offset, args.count, pool);
}

int halter_device_pool_destroy(struct halter_device *device, struct halter_device_pool *pool)
{
	return object_destroy(device, DRM_IOCTL_HALTER_POOL_DESTROY, pool->handle, 0,
			      &pool->mapping);
}

int halter_device_fence_set_as(struct halter_device *device, uint32_t pool, uint32_t index,
			       uint32_t type, uint64_t cookie)
{
	struct drm_halter_fence_op op = { .pool = pool, .index = index, .type = type };
	struct drm_halter_fence_set args = { .ops = HALTER_ARRAY(&op, 1), .cookie = cookie };

	return halter_device_call(device, DRM_IOCTL_HALTER_FENCE_SET, &args);
}

int halter_device_fence_wait(struct halter_device *device,
			     const struct drm_halter_fence_watch *watches, uint32_t count,
			     uint32_t flags, int64_t deadline_ns, uint32_t *first)
{
	struct drm_halter_fence_wait args = {
		.watches = HALTER_ARRAY(watches, count),
		.deadline_ns = deadline_ns,
		.flags = flags,
	};
	int ret = halter_device_call(device, DRM_IOCTL_HALTER_FENCE_WAIT, &args);

	if (!ret && first)
		*first = args.first;
	return ret;
}

int halter_device_job_cancel(struct halter_device *device, struct drm_halter_job_name job)
{
	struct drm_halter_job_cancel args = { .job = job };

	return halter_device_call(device, DRM_IOCTL_HALTER_JOB_CANCEL, &args);
}

int halter_device_job_progress(struct halter_device *device, struct drm_halter_job_name job,
			       uint64_t *done, uint64_t *units)
{
	struct drm_halter_job_progress args = { .job = job };
	int ret = halter_device_call(device, DRM_IOCTL_HALTER_JOB_PROGRESS, &args);

	*done = args.done;
	*units = args.units;
	return ret;
}

int halter_device_eventfd_add(struct halter_device *device, struct drm_halter_fence_watch watch,
			      int fd, uint64_t cookie)
{
	struct drm_halter_eventfd_add args = { .watch = watch, .cookie = cookie, .fd = fd };

	return halter_device_call(device, DRM_IOCTL_HALTER_EVENTFD_ADD, &args);
}

int halter_device_eventfd_cancel(struct halter_device *device, uint64_t cookie)
{
	struct drm_halter_eventfd_cancel args = { .cookie = cookie };

	return halter_device_call(device, DRM_IOCTL_HALTER_EVENTFD_CANCEL, &args);
}

int halter_device_fence_fd(struct halter_device *device, struct drm_halter_fence_watch watch,
			   uint64_t cookie)
{
	int fd = HALTER_ABOVE_STREAMS(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
	int ret;

	if (fd < 0)
		return -errno;

	ret = halter_device_eventfd_add(device, watch, fd, cookie);
	if (ret)
		close(fd);
	return ret ?: fd;
}

int halter_device_sync_file_import(struct halter_device *device, uint32_t pool, uint32_t index,
				   int fd)
{
	struct drm_halter_sync_file_import args = { .pool = pool, .index = index, .fd = fd };

	return halter_device_call(device, DRM_IOCTL_HALTER_SYNC_FILE_IMPORT, &args);
}

int halter_device_executor_create(struct halter_device *device, uint32_t engine, uint32_t cu,
				  uint32_t flags, struct halter_device_executor *executor)
{
	struct drm_halter_executor_create args = { .engine = engine, .flags = flags, .cu = cu };
	const struct drm_halter_executor_status *status;
	int ret = halter_device_call(device, DRM_IOCTL_HALTER_EXECUTOR_CREATE, &args);

	if (ret)
		return ret;

	ret = object_map(device, DRM_IOCTL_HALTER_EXECUTOR_DESTROY, args.handle, args.map_offset,
			 sizeof(*status), &executor->mapping);
	if (ret)
		return ret;

	status = executor->mapping.address;
	executor->handle = args.handle;
	executor->cu = args.cu;
	executor->stop = &status->stop;
	return 0;
}

int halter_device_executor_retire(struct halter_device *device,
				  const struct halter_device_executor *executor)
{
	return call_on_handle(device, DRM_IOCTL_HALTER_EXECUTOR_RETIRE, executor->handle, 0);
}

int halter_device_executor_destroy(struct halter_device *device,
				   struct halter_device_executor *executor)
{
	return object_destroy(device, DRM_IOCTL_HALTER_EXECUTOR_DESTROY, executor->handle, 0,
			      &executor->mapping);
}

/* An executor that gave up for want of memory would keep its slice, and its job would never end. */
int halter_device_executor_next(struct halter_device *device, struct drm_halter_executor_next *args)
{
	int ret;

	while ((ret = halter_device_call(device, DRM_IOCTL_HALTER_EXECUTOR_NEXT, args)) == -ENOMEM)
		nanosleep(&(struct timespec){ .tv_nsec = MEMORY_RETRY_NS }, NULL);
	return ret;
}

int halter_device_notice_read(struct halter_device *device, struct drm_halter_notice *notices,
			      uint32_t room, int64_t deadline_ns)
{
	struct drm_halter_notice_read args = {
		.notices = HALTER_ARRAY(notices, room),
		.deadline_ns = deadline_ns,
	};

	return halter_device_call(device, DRM_IOCTL_HALTER_NOTICE_READ, &args) ?: (int)args.count;
}

int halter_device_notice_wake(struct halter_device *device)
{
	struct drm_halter_notice_wake args = {};

	return halter_device_call(device, DRM_IOCTL_HALTER_NOTICE_WAKE, &args);
}

int halter_device_set_policy(struct halter_device *device, uint64_t grace_ns,
			     uint64_t stall_limit_ns, uint32_t flags,
			     struct halter_device_findings *findings)
{
	struct drm_halter_client_policy args = {
		.grace_ns = grace_ns,
		.stall_limit_ns = stall_limit_ns,
		.flags = flags,
	};
	int ret = halter_device_call(device, DRM_IOCTL_HALTER_CLIENT_POLICY, &args);

	if (ret || !findings)
		return ret;

	ret = halter_device_map(device, args.map_offset, sizeof(*findings->status),
				&findings->mapping);
	findings->status = findings->mapping.address;
	return ret;
}

int halter_device_ask_fence(struct halter_device *device, uint32_t pool, uint32_t index,
			    uint64_t cookie)
{
	struct drm_halter_stall_ask args = { .cookie = cookie, .pool = pool, .index = index };

	return halter_device_call(device, DRM_IOCTL_HALTER_STALL_ASK, &args);
}

int halter_device_ask_queue(struct halter_device *device, const struct halter_device_queue *queue,
			    uint64_t seqno, uint64_t cookie)
{
	struct drm_halter_stall_ask args = { .cookie = cookie,
					     .seqno = seqno,
					     .queue = queue->handle };

	return halter_device_call(device, DRM_IOCTL_HALTER_STALL_ASK, &args);
}

int halter_device_finding_read(struct halter_device *device, struct halter_device_finding *finding)
{
	struct drm_halter_finding_read args = {
		.steps = HALTER_ARRAY(finding->steps, HALTER_MAX_FINDING_STEPS),
	};
	int ret = halter_device_call(device, DRM_IOCTL_HALTER_FINDING_READ, &args);

	finding->head = args.finding;
	finding->lost = args.lost;
	return ret;
}
