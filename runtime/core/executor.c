// SPDX-License-Identifier: MIT
#include "core/executor.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/callback.h"
#include "core/gpu/run.h"
#include "core/job.h"
#include "core/thread.h"
#include "core/trace.h"
#include "core/trap.h"

uint32_t core_engine_of(const struct core_gpu *gpu)
{
	return gpu ? gpu->engine : CORE_HOST_ENGINE;
}

static int create(struct core_session *session, struct core_gpu *gpu, uint32_t flags,
		  struct core_executor **result)
{
	struct core_executor *executor = calloc(1, sizeof(*executor));
	int err;

	if (!executor)
		return -ENOMEM;
	executor->session = session;
	executor->gpu = gpu;
	executor->is_guest = flags & HALTER_EXECUTOR_GUEST;
	err = halter_device_executor_create(session->device, core_engine_of(gpu), HALTER_CU_ANY,
					    flags, &executor->handle);
	if (err)
		free(executor);
	else
		*result = executor;
	return err;
}

static void destroy(struct core_executor *executor)
{
	halter_device_executor_destroy(executor->session->device, &executor->handle);
	free(executor);
}

/* The job cannot end while this executor has a slice of it, so the command is safe to use. */
static void run_slice(struct core_executor *executor, struct drm_halter_executor_next *next)
{
	struct core_event *command = core_cookie_event(next->cookie);
	struct core_slice slice = {
		.first = next->first,
		.count = next->count,
		.stop = executor->handle.stop,
		.signal_mask = executor->is_guest ? &executor->signal_mask : NULL,
		.lane = &executor->session->lanes[next->cu][next->slot],
		.resumes = next->type == HALTER_SLICE_RESUME,
	};
	const uint32_t unit = executor->gpu ? CORE_TRACE_GPU + executor->gpu->index : next->cu;
	bool may_be_paused;

	/* Commands are written on another core, or long before. */
	core_event_prefetch(command);
	core_event_prefetch(
		core_cookie_event(executor->coming[(command->seqno + 1) % CORE_STAGE_BATCH]));
	core_callback_note_start(command);
	may_be_paused = command->item && !executor->gpu;
	if (may_be_paused)
		pthread_rwlock_rdlock(&executor->session->running);
	CORE_TRACE(slice_begin, command, &slice, unit);
	if (command->plan.run(command, &slice))
		next->outcome = HALTER_OUTCOME_FAILED;
	else
		next->outcome = slice.parked ? HALTER_OUTCOME_PARKED : HALTER_OUTCOME_RAN;
	CORE_TRACE(slice_end, &slice, unit);
	if (may_be_paused)
		pthread_rwlock_unlock(&executor->session->running);
	next->done = next->outcome == HALTER_OUTCOME_FAILED ? 0 : slice.done;
}

static void count_units(struct drm_halter_executor_next *next)
{
	struct core_event *command = core_cookie_event(next->cookie);
	uint64_t units;

	if (core_dispatch_count(command->queue->device, &command->plan.launch, &units))
		next->outcome = HALTER_OUTCOME_FAILED;
	else
		next->outcome = HALTER_OUTCOME_COUNTED;
	next->done = units;
}

/* Reports the slice and takes no other. If that fails, the outcome is left for the next call. */
static void leave(struct core_executor *executor, struct drm_halter_executor_next *next)
{
	struct drm_halter_executor_next last = {
		.executor = next->executor,
		.flags = HALTER_NEXT_LEAVE,
		.done = next->done,
		.outcome = next->outcome,
	};

	halter_device_executor_next(executor->session->device, &last);
	next->done = last.done;
	next->outcome = last.outcome;
}

/* The slice is reported first, so that the submission does not count against its time limit. */
static void submit_followers(struct core_executor *executor, struct drm_halter_executor_next *next)
{
	struct core_event *command = core_cookie_event(next->cookie);
	struct core_queue *queue = command->queue;

	if (!core_stage_close(command))
		return;
	leave(executor, next);
	core_stage_follow(queue, executor->coming);
}

/*
 * Chores must not count against a time limit, so the slice is first reported, or handed back. A guest
 * does not wait for the GPU, since its own command may end meanwhile. Returns whether to go on.
 */
static bool run_on_gpu(struct core_executor *executor, struct drm_halter_executor_next *next)
{
	struct core_gpu *gpu = executor->gpu;
	const bool has_claim = core_gpu_claim(gpu);

	if (has_claim) {
		run_slice(executor, next);
		core_gpu_release(gpu);
		submit_followers(executor, next);
		if (!gpu->chore_count)
			return true;
	} else {
		next->outcome = HALTER_OUTCOME_RAN;
		next->done = 0;
	}
	leave(executor, next);
	if (!executor->is_guest)
		core_gpu_await_idle(gpu);
	core_gpu_tidy(gpu);
	return has_claim || !executor->is_guest;
}

/* A fault would kill a thread that has blocked its signal. */
static bool may_run(struct core_executor *guest, struct drm_halter_executor_next *next)
{
	if (guest->gpu)
		return true;
	next->flags &= ~HALTER_NEXT_SIGMASK;
	memcpy(&guest->signal_mask, &next->sigmask, sizeof(next->sigmask));
	if (core_traps_reach_thread(&guest->signal_mask) || next->type == HALTER_SLICE_COUNT)
		return true;
	next->outcome =
		next->type == HALTER_SLICE_RESUME ? HALTER_OUTCOME_PARKED : HALTER_OUTCOME_RAN;
	leave(guest, next);
	return false;
}

/* A resident gives no queue, and returns only with an error. */
static int serve(struct core_executor *executor, uint32_t queue, uint64_t seqno,
		 int64_t deadline_ns)
{
	struct drm_halter_executor_next next = {
		.executor = executor->handle.handle,
		.flags = executor->is_guest && !executor->gpu ? HALTER_NEXT_SIGMASK : 0,
		.deadline_ns = deadline_ns,
		.queue = queue,
		.seqno = seqno,
	};

	for (;;) {
		int err = halter_device_executor_next(executor->session->device, &next);

		if (err || (queue && (next.type == HALTER_SLICE_NONE || !may_run(executor, &next))))
			return err;
		if (next.type == HALTER_SLICE_COUNT) {
			count_units(&next);
		} else if (next.type != HALTER_SLICE_NONE && executor->gpu) {
			if (!run_on_gpu(executor, &next))
				return 0;
		} else if (next.type != HALTER_SLICE_NONE) {
			run_slice(executor, &next);
			submit_followers(executor, &next);
		}
	}
}

static void *run_resident(void *data)
{
	struct core_executor *executor = data;
	int err;

	/* Without it, only a stack that overflows goes uncaught, and halter-cc makes none. */
	core_traps_adopt_thread();
	err = serve(executor, 0, 0, HALTER_FOREVER);

	/* The client is shut down when the process exits or closes its descriptor. */
	if (err != -ESHUTDOWN)
		core_report(NULL, CORE_REPORT_ERROR, "compute unit %u is lost: %s",
			    executor->handle.cu, strerror(-err));
	return NULL;
}

int core_executor_start(struct core_session *session, struct core_gpu *gpu)
{
	struct core_executor *executor;
	char name[16];
	uint32_t number;
	int err;

	err = create(session, gpu, 0, &executor);
	if (err)
		return err;
	number = gpu ? gpu->index : executor->handle.cu;
	snprintf(name, sizeof(name), "halter-%s%u", gpu ? "gpu" : "cu", number % 100000);
	err = core_thread_spawn(name, run_resident, executor);
	if (err) {
		destroy(executor);
		return err;
	}
	CORE_TRACE(unit, gpu ? CORE_TRACE_GPU + number : number);
	SLIST_INSERT_HEAD(&session->residents, executor, link);
	return 0;
}

/* More guests than CUs could never all run. */
static struct core_executor *take_guest(struct core_session *session, struct core_gpu *gpu)
{
	struct core_guests *guests = &session->guests[core_engine_of(gpu)];
	struct core_executor *guest;

	pthread_mutex_lock(&session->lock);
	guest = SLIST_FIRST(&guests->idle);
	if (guest)
		SLIST_REMOVE_HEAD(&guests->idle, link);
	else if (guests->count < (gpu ? 1 : session->units) &&
		 !create(session, gpu, HALTER_EXECUTOR_GUEST, &guest))
		guests->count++;
	pthread_mutex_unlock(&session->lock);
	return guest;
}

void core_executor_help(const struct core_queue *queue, uint64_t seqno, int64_t deadline_ns)
{
	struct core_session *session = queue->session;
	struct core_gpu *gpu = queue->gpu;
	struct core_executor *guest = take_guest(session, gpu);

	if (!guest)
		return;
	serve(guest, queue->handle.handle, seqno, deadline_ns);
	pthread_mutex_lock(&session->lock);
	SLIST_INSERT_HEAD(&session->guests[core_engine_of(gpu)].idle, guest, link);
	pthread_mutex_unlock(&session->lock);
}
