/* SPDX-License-Identifier: MIT */
/*
 * A thin client of uapi/halter_accel.h, which says what each call means. The device behind it is
 * the module or the embedded one. Functions that return int give zero or a negative errno, repeat
 * a call that a signal interrupts, and may be called from any thread.
 */
#ifndef HALTER_DEVICE_DEVICE_H
#define HALTER_DEVICE_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "device/race.h"
#include "halter_accel.h"

#define HALTER_DEVICE_REASON_SIZE 256

/* The array of @n elements at @elements. */
#define HALTER_ARRAY(elements, n)   \
	((struct drm_halter_array){ \
		.pointer = (uintptr_t)(elements), .count = (n), .stride = sizeof(*(elements)) })

enum halter_device_kind {
	HALTER_DEVICE_AUTO, /* the module if a node of it can be opened, or else embedded */
	HALTER_DEVICE_MODULE,
	HALTER_DEVICE_EMBEDDED,
};

/* One client of a device. */
struct halter_device;

struct io_uring_sqe;

/*
 * Opens a client. An embedded device gets @embedded_cus CUs; the module has its own number.
 * Whether it succeeds or not, @reason says which device was chosen and why, or why none was.
 */
int halter_device_open(enum halter_device_kind kind, unsigned int embedded_cus,
		       struct halter_device **result, char reason[HALTER_DEVICE_REASON_SIZE]);

/* Opens another client of the device that @device is a client of. */
int halter_device_reopen(struct halter_device *device, struct halter_device **result);

/*
 * Ends the client. No thread may be in a call on it: retire the executors and wake the reader of
 * notices first. Mappings stay until they are unmapped. In a forked child, where every call on an
 * inherited client gives -EACCES and its mappings must not be touched, it only frees @device.
 */
void halter_device_close(struct halter_device *device);

/* HALTER_DEVICE_MODULE or HALTER_DEVICE_EMBEDDED. */
enum halter_device_kind halter_device_kind(const struct halter_device *device);

/* The path of the module's node, or NULL. */
const char *halter_device_node(const struct halter_device *device);

/* Makes any DRM_IOCTL_HALTER_* call. Everything below goes through it. */
int halter_device_call(struct halter_device *device, unsigned long request, void *args);

/* A status area, mapped. */
struct halter_mapping {
	const void *address;
	size_t size;
	void *area; /* the embedded device's, which the mapping holds */
};

int halter_device_map(struct halter_device *device, uint64_t offset, size_t size,
		      struct halter_mapping *mapping);
void halter_device_unmap(struct halter_mapping *mapping);

/* The time that deadlines and the fences' timestamps are measured in. */
int64_t halter_device_now(void);

int halter_device_cu_count(struct halter_device *device, uint32_t engine, uint32_t *count);
int halter_device_engine_open(struct halter_device *device, const uint8_t uuid[HALTER_UUID_SIZE],
			      uint32_t *engine);

int halter_device_set_priority(struct halter_device *device, int32_t priority);

/* @resource is an enum drm_halter_resource. A call that would pass its cap gives -ENOSPC. */
int halter_device_cap(struct halter_device *device, uint32_t resource, uint64_t *cap,
		      uint64_t *used);
int halter_device_cap_lower(struct halter_device *device, uint32_t resource, uint64_t cap);

/* Each object is created with its status area mapped, and loses the mapping when destroyed. */

struct halter_device_queue {
	uint32_t handle;
	const struct drm_halter_queue_status *status;
	struct halter_mapping mapping;
};

int halter_device_queue_create_with(struct halter_device *device, uint32_t engine, int32_t priority,
				    uint32_t throttle, struct halter_device_queue *queue);

static inline int halter_device_queue_create(struct halter_device *device, uint32_t engine,
					     struct halter_device_queue *queue)
{
	return halter_device_queue_create_with(device, engine, HALTER_PRIORITY_NORMAL, 0, queue);
}

int halter_device_queue_abort(struct halter_device *device,
			      const struct halter_device_queue *queue);
int halter_device_queue_destroy(struct halter_device *device, struct halter_device_queue *queue,
				uint32_t flags);

/* Makes no call if the status area already shows @seqno. */
int halter_device_queue_wait(struct halter_device *device, const struct halter_device_queue *queue,
			     uint64_t seqno, int64_t deadline_ns);

static inline uint64_t halter_device_queue_retired(const struct halter_device_queue *queue)
{
	uint64_t retired = __atomic_load_n(&queue->status->retired, __ATOMIC_ACQUIRE);

	halter_race_acquire(&halter_race_device);
	return retired;
}

struct halter_device_pool {
	uint32_t handle;
	const struct drm_halter_fence_status *fences;
	struct halter_mapping mapping;
};

int halter_device_pool_create(struct halter_device *device, uint32_t count,
			      struct halter_device_pool *pool);
int halter_device_pool_destroy(struct halter_device *device, struct halter_device_pool *pool);

/* Returns a descriptor, which is the caller's to close. Embedded, these give -EOPNOTSUPP. */
int halter_device_pool_export(struct halter_device *device, const struct halter_device_pool *pool);
int halter_device_pool_import(struct halter_device *device, int fd, struct halter_device_pool *pool,
			      uint32_t *count);

/* For HALTER_FENCE_STATE(), HALTER_FENCE_ERROR() and HALTER_FENCE_COUNT(). */
static inline uint64_t halter_device_fence_word(const struct drm_halter_fence_status *fence)
{
	uint64_t word = __atomic_load_n(&fence->word, __ATOMIC_ACQUIRE);

	halter_race_acquire(&halter_race_device);
	return word;
}

/* Zero until the fence's job has begun to run. */
static inline uint64_t halter_device_fence_start(const struct drm_halter_fence_status *fence)
{
	return __atomic_load_n(&fence->start_ns, __ATOMIC_RELAXED);
}

/* @type is any HALTER_FENCE_OP_* but a wait. Findings name the call by @cookie. */
int halter_device_fence_set_as(struct halter_device *device, uint32_t pool, uint32_t index,
			       uint32_t type, uint64_t cookie);

static inline int halter_device_fence_set(struct halter_device *device, uint32_t pool,
					  uint32_t index, uint32_t type)
{
	return halter_device_fence_set_as(device, pool, index, type, 0);
}

/* @first may be NULL. */
int halter_device_fence_wait(struct halter_device *device,
			     const struct drm_halter_fence_watch *watches, uint32_t count,
			     uint32_t flags, int64_t deadline_ns, uint32_t *first);

/* Adds 1 to the eventfd @fd when @watch is met. The caller may close @fd at any time. */
int halter_device_eventfd_add(struct halter_device *device, struct drm_halter_fence_watch watch,
			      int fd, uint64_t cookie);
int halter_device_eventfd_cancel(struct halter_device *device, uint64_t cookie);

/*
 * Returns a new eventfd, nonblocking and closed on exec, that becomes readable when @watch is met.
 * It works on both devices, and is the caller's to close.
 */
int halter_device_fence_fd(struct halter_device *device, struct drm_halter_fence_watch watch,
			   uint64_t cookie);

/*
 * These fill in an entry of the caller's own io_uring, all but its user_data, as a
 * HALTER_URING_FENCE_WAIT or a HALTER_URING_CANCEL. Embedded, they give -EOPNOTSUPP and leave it
 * alone: poll a halter_device_fence_fd() instead.
 */
int halter_device_prep_fence_wait(struct halter_device *device, struct io_uring_sqe *sqe,
				  struct drm_halter_fence_watch watch);
int halter_device_prep_cancel(struct halter_device *device, struct io_uring_sqe *sqe,
			      uint64_t user_data);

/* Signals the fence when the sync_file @fd is signalled. Embedded, it gives -EOPNOTSUPP. */
int halter_device_sync_file_import(struct halter_device *device, uint32_t pool, uint32_t index,
				   int fd);

/* Memory that can be shared as a dma-buf. Embedded, creation and import give -EOPNOTSUPP. */
struct halter_device_buffer {
	uint32_t handle;
	bool writable; /* false for a dma-buf whose descriptor was read-only */
	void *address;
	size_t size;
};

/* @size is rounded up to whole pages. */
int halter_device_buffer_create(struct halter_device *device, size_t size,
				struct halter_device_buffer *buffer);
/* @fd stays the caller's. One dma-buf may be imported many times. */
int halter_device_buffer_import(struct halter_device *device, int fd,
				struct halter_device_buffer *buffer);
/* Returns a dma-buf's descriptor, which is the caller's to close. */
int halter_device_buffer_export(struct halter_device *device,
				const struct halter_device_buffer *buffer);
void halter_device_buffer_destroy(struct halter_device *device,
				  struct halter_device_buffer *buffer);

static inline int halter_device_submit(struct halter_device *device, struct drm_halter_submit *args)
{
	return halter_device_call(device, DRM_IOCTL_HALTER_SUBMIT, args);
}

int halter_device_job_cancel(struct halter_device *device, struct drm_halter_job_name job);
int halter_device_job_progress(struct halter_device *device, struct drm_halter_job_name job,
			       uint64_t *done, uint64_t *units);

/* The word for an enum drm_halter_phase. */
static inline const char *halter_phase_name(uint32_t phase)
{
	static const char *const names[] = { "unknown", "queued", "waiting", "ready", "running" };

	return names[phase <= HALTER_PHASE_RUNNING ? phase : HALTER_PHASE_NONE];
}

struct halter_device_executor {
	uint32_t handle;
	uint32_t cu;
	const uint32_t *stop;
	struct halter_mapping mapping;
};

/* @flags is zero or HALTER_EXECUTOR_GUEST; @cu may be HALTER_CU_ANY. */
int halter_device_executor_create(struct halter_device *device, uint32_t engine, uint32_t cu,
				  uint32_t flags, struct halter_device_executor *executor);
int halter_device_executor_retire(struct halter_device *device,
				  const struct halter_device_executor *executor);
int halter_device_executor_destroy(struct halter_device *device,
				   struct halter_device_executor *executor);

/*
 * A resident's loop, with @args zeroed but for executor and a deadline of HALTER_FOREVER:
 *
 *	while (!halter_device_executor_next(device, &args)) {
 *		args.done = run(args.cookie, args.first, args.count);
 *		args.outcome = HALTER_OUTCOME_RAN;
 *	}
 *
 * A guest also sets queue and seqno, and loops until the type is HALTER_SLICE_NONE.
 */
int halter_device_executor_next(struct halter_device *device,
				struct drm_halter_executor_next *args);

/* Returns the number of notices read, which is zero after a wake, or a negative errno. */
int halter_device_notice_read(struct halter_device *device, struct drm_halter_notice *notices,
			      uint32_t room, int64_t deadline_ns);
int halter_device_notice_wake(struct halter_device *device);

/*
 * As halter_device_notice_read(), for the one thread that lives to read notices. It sleeps in an
 * io_uring of its own where it can have one, and otherwise in the read.
 */
int halter_device_notice_wait(struct halter_device *device, struct drm_halter_notice *notices,
			      uint32_t room, int64_t deadline_ns);

struct halter_device_findings {
	const struct drm_halter_finding_status *status;
	struct halter_mapping mapping; /* the caller's to unmap */
};

/*
 * Until this is called the client has no findings, and none of its work is failed for being stuck.
 * @findings may be NULL.
 */
int halter_device_set_policy(struct halter_device *device, uint64_t grace_ns,
			     uint64_t stall_limit_ns, uint32_t flags,
			     struct halter_device_findings *findings);

/* Load it after seeing a job's end. If it has not changed, no new finding bears on that job. */
static inline uint64_t halter_device_findings_posted(const struct halter_device_findings *findings)
{
	return __atomic_load_n(&findings->status->posted, __ATOMIC_RELAXED);
}

/* For a host that has waited out the grace. If there is an answer, it comes as a finding. */
int halter_device_ask_fence(struct halter_device *device, uint32_t pool, uint32_t index,
			    uint64_t cookie);
int halter_device_ask_queue(struct halter_device *device, const struct halter_device_queue *queue,
			    uint64_t seqno, uint64_t cookie);

struct halter_device_finding {
	struct drm_halter_finding head;
	struct drm_halter_ring_step steps[HALTER_MAX_FINDING_STEPS];
	uint32_t lost;
};

/* Never sleeps. Gives -ENOMSG if there is none. */
int halter_device_finding_read(struct halter_device *device, struct halter_device_finding *finding);

#endif
