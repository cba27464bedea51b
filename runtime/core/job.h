/* SPDX-License-Identifier: MIT */
/*
 * The insides of queues and events. A command is an event with work, and goes to the device as one
 * job, whose cookie is the event and which signals the event's fence. The device alone decides when
 * it runs: a queue's list only holds what has yet to be retired.
 */
#ifndef HALTER_CORE_JOB_H
#define HALTER_CORE_JOB_H

#include <signal.h>

#include "core/command.h"
#include "core/diagnosis.h"
#include "core/habit.h"
#include "core/session.h"
#include "core/stage.h"

#define CORE_INLINE_BYTES 256
/* Of a copy or a fill. Some tens of microseconds: worth a second CU, and prompt to stop. */
#define CORE_TRANSFER_UNIT (256ull << 10)
#define CORE_ERRAND_CANCELED UINT64_MAX

struct core_queue {
	struct core_session *session;
	const struct core_device *device;
	struct core_gpu *gpu; /* that of @device, which it may outlive */
	struct core_listener *listener;
	atomic_uint flags;
	struct halter_device_queue handle;
	LIST_ENTRY(core_queue) link;
	_Atomic uint64_t aborted_ns; /* 0, or when it was aborted; set under the lock */
	const void *name;
	struct core_stage stage;

	struct core_ref ref; /* the caller's handle, and each command's event */
	struct core_vigil vigil;
	_Atomic uint64_t executions; /* of lists */
	_Atomic uint64_t failures_told; /* as many of the device's count as a wait has returned */

	pthread_mutex_t lock; /* guards what follows, and the commands' seqno and claimed */
	pthread_cond_t retired;
	TAILQ_HEAD(, core_event) commands; /* by seqno; the list has a reference on each */
	uint64_t last_seqno;
	uint64_t claimed; /* how many commands have been, in all */
	uint64_t last_waiter_seqno; /* of the last job that may wait for a fence */
	bool last_is_brief;
	struct core_habit habit;
	/* An immediate list's commands from this one on pass failure to the next. 0: none does. */
	uint64_t chain_seqno;
};

struct core_launch {
	struct halter_dispatch dispatch;
	const struct core_kernel *kernel;
	union {
		const struct halter_code *code;
		const struct core_gpu_function *function;
	};
	const struct halter_code *edge_code; /* NULL unless the dispatch is ragged */
	size_t local_bytes; /* each of the three is for one work-group */
	size_t private_bytes;
	size_t saved_bytes;
	uint64_t limit_ns;
	bool limit_is_default;
	/* Its work-items, if it has several grains but may be brief; else 0. */
	uint32_t timed_items;
	_Atomic uint64_t ran_ns, ran_units; /* so far, if it has @timed_items */
	struct core_indirect indirect;
};

/* Units of a command, which the device has given to an executor. */
struct core_slice {
	uint64_t first, count;
	const uint32_t *stop;
	const sigset_t *signal_mask; /* of the thread, if that is the application's */
	struct core_lane **lane; /* that of its slot, which is made at its first use */
	bool resumes; /* the first unit is parked in the lane */

	/* The outcome. */
	uint64_t done;
	bool parked; /* the unit after those is now parked in the lane */
};

static inline enum drm_halter_stop core_slice_stop(const struct core_slice *slice)
{
	return __atomic_load_n(slice->stop, __ATOMIC_RELAXED);
}

/* Runs the slice to its end, or until its stop word is set. An error fails the command. */
typedef int core_run_fn(struct core_event *command, struct core_slice *slice);

/* A struct core_work that has been checked, and is ready to become any number of jobs. */
struct core_plan {
	enum core_work_kind kind;
	core_run_fn *run;
	uint64_t units, grain;
	uint32_t job_flags;
	const void *data; /* the arguments, the pattern or the task's data */
	size_t data_size;
	union {
		struct core_launch launch;
		struct core_copy copy;
		struct core_fill fill;
		struct core_task task;
	};
};

/* Who asks for a plan, and so hears why it is refused. */
struct core_asker {
	const struct core_device *device;
	struct core_listener *listener;
	const char *call;
};

/* The plan's data is still the caller's. */
int core_plan_make(const struct core_asker *asker, const struct core_work *work,
		   struct core_plan *plan);
/* Moves the data to the data_size bytes at @data, which are aligned as a kernel's arguments. */
void core_plan_store(struct core_plan *plan, void *data);
/* The same, for the copy of a plan that has been stored. */
void core_plan_move(struct core_plan *plan, void *data);
/* What must be held for the plan's sake, or NULL. */
struct core_ref *core_plan_owner(const struct core_plan *plan);

/* The parts of core_plan_make() and core_plan_store() for each kind of work. */
int core_dispatch_plan(const struct core_asker *asker, const struct core_dispatch *dispatch,
		       struct core_plan *plan);
void core_copy_plan(const struct core_device *device, const struct core_copy *copy,
		    struct core_plan *plan);
int core_fill_plan(const struct core_device *device, const struct core_fill *fill,
		   struct core_plan *plan);
void core_fill_store(const struct core_fill *fill, char *data);

/* Gives an indirect dispatch its size, which is *@units work-groups. */
int core_dispatch_count(const struct core_device *device, struct core_launch *launch,
			uint64_t *units);

/* The fields are grouped by who uses them, since each line of a command may be a cache miss. */
struct core_event {
	/* All that the pool clears for a new event lies between @outcome and @inline_data. */
	_Alignas(HALTER_KERNEL_ALIGN) struct core_session *session;
	const struct drm_halter_fence_status *fence;
	uint32_t pool, index;
	uint32_t uses;
	_Atomic enum core_status outcome; /* set when it has retired */
	struct core_queue *queue; /* NULL for a host's event */
	uint64_t seqno;
	struct core_item *item; /* of a list, which is among its holds; or NULL */
	atomic_bool wants_start; /* a callback waits for CORE_RUNNING */
	atomic_bool has_printed;
	atomic_bool signalled; /* by the host */
	atomic_bool has_fd; /* the session's lock guards changes to this and @fd */
	bool claimed; /* a thread is retiring it */
	bool is_brief; /* it is one slice, which a thread that waits for it may as well run */
	bool is_free; /* the session's lock guards this and @sync */
	bool logged; /* its failure is in the log; the session's log_lock guards this */

	/* For retiring. */
	struct core_ref ref;
	SLIST_ENTRY(core_event) next; /* among the free, or those that one thread has claimed */
	TAILQ_ENTRY(core_event) link;
	void *data; /* the arguments or the pattern, then @holds */
	struct core_ref **holds;
	unsigned int hold_count;
	int fd; /* until it ends, the eventfd of which callers get copies */
	char *report; /* for the listener */
	struct core_fault *_Atomic fault; /* or NULL; it goes when the command retires */
	struct core_event *gate; /* held; the command that starts an errand, if this one ends it */
	struct core_traced *trace; /* or NULL */

	/* For queries and reports. */
	_Atomic uint64_t errand_ns; /* 0, when the errand began, or CORE_ERRAND_CANCELED */
	struct core_callback *callbacks;
	struct core_vigil vigil;
	struct core_sync *sync; /* that has this event for its fence */
	const void *_Atomic name;
	const char *call;
	const void *call_site;
	int gpu_result; /* 0, or why a GPU's driver has failed it */
	bool has_lost_gpu; /* that was its own fault, and the first */
	/* Set while @item is held and signals or resets a sync. Cleared under the session's lock. */
	atomic_bool is_actor;
	uint64_t units;
	_Atomic uint64_t units_seen; /* the most that a query has found done */
	uint64_t queued_ns, submitted_ns;
	struct core_call execution;

	struct core_plan plan;
	_Alignas(HALTER_KERNEL_ALIGN) char inline_data[CORE_INLINE_BYTES];
};

/* Fetches what an executor reads of a command. */
static inline void core_event_prefetch(const struct core_event *command)
{
	const size_t from = offsetof(struct core_event, plan) & -CORE_CACHE_LINE;
	const size_t to = offsetof(struct core_event, inline_data);

	core_prefetch(command, 1);
	core_prefetch((const char *)command + from, to + 1 - from);
}

/* Whether it is a command that has yet to go to the device. */
static inline bool core_event_is_staged(const struct core_event *event)
{
	return event->queue && event->seqno > event->queue->stage.submitted;
}

static inline bool core_command_has_left_device(const struct core_event *command)
{
	return !core_event_is_staged(command) &&
	       HALTER_FENCE_STATE(halter_device_fence_word(command->fence)) != HALTER_FENCE_PENDING;
}

/* Its low bits tell one use of an event from the next, since a finding may name a past one. */
static inline uint64_t core_event_cookie(const struct core_event *event)
{
	return (uintptr_t)event | event->uses % HALTER_KERNEL_ALIGN;
}

static inline struct core_event *core_cookie_event(uint64_t cookie)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the device hands back what it was given */
	return (struct core_event *)(uintptr_t)(cookie - cookie % HALTER_KERNEL_ALIGN);
}

/*
 * Events come from a pool, each with its fence, which shows its last use until it is reset. At the
 * device's cap on fences, the caller is held back.
 */
int core_pool_take(struct core_session *session, struct core_event **result);
void core_pool_return(struct core_event *event);

/* The event that has or had this fence, or NULL. Called with the session's lock held. */
struct core_event *core_pool_find(struct core_session *session, uint32_t pool, uint32_t index);

/* What the fence says, whether or not the command has retired. */
enum core_status core_fence_status(const struct core_event *event);

/* The host has let go of the fence of @event, which is no command's, in the call at @site. */
void core_fence_abandon(const struct core_event *event, const void *site);

/* Called once the fence is final. */
void core_event_close_fd(struct core_event *event);

/* Makes a command with @data_size bytes at its data. It holds @own too, which may be NULL. */
int core_command_create(const struct core_submit *submit, size_t data_size, struct core_ref *own,
			struct core_event **result);

/* Destroys a command that has not been submitted, whatever its count. */
void core_command_discard(struct core_event *command);

/* The job of a command that has its plan, in an in-order queue, less its fence operations. */
struct drm_halter_job core_command_job(struct core_event *command);

/* The operation by which a command signals its own event. */
struct drm_halter_fence_op core_command_signal(const struct core_event *command);

/* The operation by which a job waits for @event. */
struct drm_halter_fence_op core_event_wait_op(const struct core_event *event);

/* Submits @count jobs as a batch. The first gets the waits of @submit, and its own signal. */
int core_command_submit(const struct core_submit *submit, struct drm_halter_job *job,
			uint32_t count);

/* Jobs, each the command of its cookie, to be submitted whole or not at all. */
struct core_batch {
	struct core_queue *queue;
	struct drm_halter_job *jobs;
	uint32_t count;
	bool is_chained; /* it comes from an immediate list */
	bool may_lead; /* it is one job, which could have been staged */
};

/* Once this succeeds, the commands may retire at any moment. */
int core_batch_submit(const struct core_batch *batch);

/* Puts @command, which has the next seqno, in its queue's list. Needs the queue's lock. */
void core_command_list(struct core_event *command);

void core_command_drop_holds(struct core_event *command);

bool core_failure_is_reportable(enum core_status status);

/* If the command has failed in a way that the log must hear of, returns once it has. */
void core_failure_log(struct core_event *command);

/*
 * Retires @also, which may be NULL, and the commands up to @seqno, all of which have ended. Waits
 * for those that another thread is retiring.
 */
void core_retire(struct core_queue *queue, uint64_t seqno, struct core_event *also);

/* Retires those of the oldest @count that have ended, and need none of the application's code. */
void core_retire_quietly(struct core_queue *queue, uint64_t count);

/* Retires @event, if it is a command that has ended. Returns its status. */
enum core_status core_event_settle(struct core_event *event);

struct core_sweep {
	size_t retired;
	size_t left; /* those that were looked at and have not ended */
};

/*
 * Retires what has ended, in all queues. If @quietly, only what needs none of the
 * application's code.
 */
struct core_sweep core_retire_all(struct core_session *session, bool quietly);

/* Trades the reference on @queue, which may be NULL, for one on the session's next. */
struct core_queue *core_queue_next(struct core_session *session, struct core_queue *queue);

/* Which of the jobs that it waits for a thread runs itself. */
enum core_help {
	CORE_HELP_NONE,
	CORE_HELP_LAST, /* once the others have ended; the wake of a resident is small beside them */
	CORE_HELP_ALL, /* no resident has been woken */
};

/* Notes that the host will wait for job @seqno, with no deadline. Needs the queue's lock. */
enum core_help core_queue_plan_wait(struct core_queue *queue, uint64_t seqno, bool is_brief);

/* Waits until the jobs up to @awaited's seqno have ended, or gives -ETIME at @deadline_ns. */
int core_queue_await(struct core_queue *queue, const struct core_awaited *awaited,
		     enum core_help help, int64_t deadline_ns);

/* A wait has returned the failure of job @seqno, so an immediate list's next command may run. */
void core_queue_forgive(struct core_queue *queue, uint64_t seqno);

/* Waits until the fence's word is no longer the pending @word, or gives -ETIME at @deadline_ns. */
int core_fence_await(struct core_session *session, struct core_vigil *vigil,
		     const struct core_awaited *awaited, uint64_t word, int64_t deadline_ns);

/* Zero, which has always passed, for a timeout of zero. */
int64_t core_deadline(uint64_t timeout_ns);

#endif
