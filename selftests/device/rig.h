/* SPDX-License-Identifier: MIT */
/*
 * Helpers for tests of the uAPI. Most tests play every executor from one thread, with calls that do
 * not block, and so decide the order of all that happens. A helper that fails says why and aborts,
 * which fails the one test, since each runs in a process of its own.
 */
#ifndef HALTER_SELFTESTS_DEVICE_RIG_H
#define HALTER_SELFTESTS_DEVICE_RIG_H

#include <errno.h>
#include <pthread.h>
#include <sys/types.h>

#include "device/device.h"

/* For the harness, which comes first. The debug kernel makes few calls a second when emulated. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 400

#define RIG_CUS 2
#define RIG_FENCES 16
#define RIG_RING_ROOM 64
#define NOBODY 65534
#define MS 1000000LL

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Ends the test unless @call returns zero. */
#define MUST(call) must(call, #call, __FILE__, __LINE__)

/* Fence operations on the rig's own pool, and jobs that are known by their cookies. */
#define OP(kind, fence, how) { .index = (fence), .type = HALTER_FENCE_OP_##kind, .flags = (how) }
#define WAIT(fence) OP(WAIT, fence, 0)
#define LATCH(fence) OP(WAIT, fence, HALTER_FENCE_OP_LATCH)
#define SIGNAL(fence) OP(SIGNAL, fence, 0)
#define REARM(fence) OP(SIGNAL, fence, HALTER_FENCE_OP_REARM)
#define RESET(fence) OP(RESET, fence, 0)
#define LIST(type, ...) HALTER_ARRAY(((type[]){ __VA_ARGS__ }), COUNT(((type[]){ __VA_ARGS__ })))
#define OPS(...) .fence_ops = LIST(struct drm_halter_fence_op, __VA_ARGS__)
#define JOB(id, size, ...) { .cookie = (id), .units = (size), __VA_ARGS__ }
#define JOBS(...) LIST(struct drm_halter_job, __VA_ARGS__)
#define SUBMIT(rig, queue, ...) MUST(rig_submit(rig, queue, JOBS(__VA_ARGS__), 0))

/* A client with three queues, a pool, and a resident executor on each of the first CUs. */
struct rig {
	struct halter_device *device;
	struct halter_device_queue queues[3];
	struct halter_device_pool pool;
	struct halter_device_executor executors[RIG_CUS];
	/* What the last submission returned. */
	struct drm_halter_submit submitted;
	struct drm_halter_ring_step ring[RIG_RING_ROOM];
};

/* The fixture's. */
extern struct rig *rig;

void must(int result, const char *call, const char *file, int line);
void nap(int64_t ns);

bool module_is_expected(void);
struct rig *rig_open(enum halter_device_kind kind);
struct rig *rig_join(struct rig *first);
/* A new client, opened by @user, that shares the global rig's pool. */
struct rig *rig_join_as(uid_t user);
void rig_close(struct rig *self);

/* A grain of zero becomes 1, and a pool of zero the rig's. */
int rig_submit(struct rig *self, int queue, struct drm_halter_array jobs, uint32_t flags);
uint64_t rig_retired(struct rig *self, int queue);

void rig_set(struct rig *self, uint32_t fence, uint32_t type);
uint32_t rig_state(struct rig *self, uint32_t fence);
uint32_t rig_error(struct rig *self, uint32_t fence);
uint32_t rig_count(struct rig *self, uint32_t fence);

/* For the fence's next signal, or its last if it is not pending. */
struct drm_halter_fence_watch rig_watch(struct rig *self, uint32_t fence);
uint64_t rig_used(struct rig *self, uint32_t resource);
int rig_export_pool(struct rig *self);
/* Replaces the rig's pool by a new one. */
void rig_resize_pool(struct rig *self, uint32_t count);
/* Replaces the rig's pool by the one that @fd stands for. */
void rig_import_pool(struct rig *self, int fd);

/* These do not block. Where there is no slice to take, its cookie is zero. */
struct drm_halter_executor_next rig_take(struct rig *self, int cu);
void rig_report(struct rig *self, int cu, uint32_t outcome, uint64_t done);
/* Runs one slice, whole, on CU 0, and returns its cookie. */
uint64_t rig_run(struct rig *self);
/* Runs a job of its own on @queue, which must be empty, and fails it. */
void rig_fail_job(struct rig *self, int queue, uint32_t fence);

uint32_t rig_stop_word(struct rig *self, int cu);
uint32_t rig_await_stop(struct rig *self, int cu);

/* One call, made by a thread of its own. */
struct sleeper {
	struct halter_device *device;
	unsigned long request;
	void *args;
	pthread_t thread;
	pid_t tid;
	int result;
};

/* Returns once the thread is asleep in the call. */
void sleeper_start(struct sleeper *sleeper, struct rig *owner, unsigned long request, void *args);
/* Waits until the thread is asleep, and returns how often it has gone to sleep. */
long sleeper_settle(struct sleeper *sleeper);
int sleeper_join(struct sleeper *sleeper);

/* The descriptor that the next open() will get. */
int next_descriptor(void);
bool is_readable(int fd);
bool exits_cleanly(pid_t child);

/* Returns the start of a file, which stays until the next call. */
__attribute__((format(printf, 1, 2))) const char *text_of(const char *path, ...);
/* Returns zero or a negative errno. */
__attribute__((format(printf, 2, 3))) int write_text(const char *text, const char *path, ...);

/* Reads one field of a thread's status, as /proc shows it. */
void thread_status(pid_t tid, const char *name, char value[32]);

#endif
