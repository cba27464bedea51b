// SPDX-License-Identifier: MIT
/* Simulated executors. To run a unit is to sleep for its cost, looking at the stop word meanwhile. */

#include <linux/minmax.h>

#include "internal.h"

#define COUNT_NS (5 * US)
#define REPLACE_NS (300 * US)

/* What the executor makes of its stop word. */
static u32 executor_poll(const struct executor *executor)
{
	if (executor->client->dead)
		return HALTER_STOP_DROP;
	return executor->client->model.deaf ? HALTER_STOP_NONE : *executor->stop;
}

static void executor_spend(struct executor *executor, u64 ns)
{
	thread_sleep(ns);
	if (executor->seat->cu->holder != executor)
		return;
	executor->slot->job->queue->ran_ns += ns;
	executor->client->ran_ns += ns;
	executor->seat->ran_ns += ns;
}

static void unit_begin(struct slot *slot, u64 unit)
{
	const struct job_model *model = &slot->job->model;
	u64 ns = model->slow_ns && unit >= model->slow_from ? model->slow_ns : model->unit_ns;

	audit_unit(slot->job, unit);
	slot->unit = unit;
	slot->left_ns = machine_random(ns - ns / 8, ns + ns / 8);
}

/* Returns whether the unit in the executor's slot has ended. */
static bool unit_run(struct executor *executor)
{
	const struct client_model *model = &executor->client->model;
	struct slot *slot = executor->slot;
	struct job *job = slot->job;
	u32 stop;

	do {
		u64 step_ns = min(slot->left_ns, model->poll_ns);

		executor_spend(executor, step_ns ?: model->poll_ns);
		slot->left_ns -= step_ns;
		job->nr_arrived += step_ns && !slot->left_ns;
		if (job->model.flags & HALTER_JOB_COOPERATIVE ?
			    job->nr_arrived == job->model.units :
			    !slot->left_ns)
			return true;
		stop = executor_poll(executor);
	} while (stop == HALTER_STOP_NONE || (stop == HALTER_STOP_YIELD && model->never_parks));
	return false;
}

/* Returns the outcome. */
static u32 slice_run(struct executor *executor, struct drm_halter_executor_next *slice)
{
	struct job *job = executor->slot->job;

	if (executor->client->model.shirks) {
		thread_sleep(US);
		return HALTER_OUTCOME_RAN;
	}

	do {
		u64 unit = slice->first + slice->done;

		if (slice->type == HALTER_SLICE_RUN)
			unit_begin(executor->slot, unit);
		if (!unit_run(executor))
			return executor_poll(executor) == HALTER_STOP_YIELD ?
				       HALTER_OUTCOME_PARKED :
				       HALTER_OUTCOME_RAN;
		if (job->model.faulty && unit == job->model.units - 1) {
			job_excuse(job, HALTER_ERROR_EXECUTOR);
			job->doomed = true;
			slice->done = 0;
			return HALTER_OUTCOME_FAILED;
		}
		job->nr_run++;
	} while (++slice->done < slice->count && !executor_poll(executor));
	return HALTER_OUTCOME_RAN;
}

static u32 slice_count(struct executor *executor, struct drm_halter_executor_next *slice)
{
	struct job *job = executor->slot->job;

	executor_spend(executor, COUNT_NS);
	slice->done = job->model.units;
	job->nr_free = job->model.units;
	return HALTER_OUTCOME_COUNTED;
}

static void executor_work(struct executor *executor, struct drm_halter_executor_next *slice)
{
	struct slot *slot = executor->slot;
	bool counts = slice->type == HALTER_SLICE_COUNT, parks;

	slice->outcome = counts ? slice_count(executor, slice) : slice_run(executor, slice);
	parks = slice->outcome == HALTER_OUTCOME_PARKED;
	audit_release(executor, counts ? 0 : slice->count - slice->done - parks);
	if (parks) {
		slot->job->queue->nr_parks++;
		slot->parked_ns = machine_now();
		executor->seat->has_parked = true;
	} else {
		slot->job = NULL;
	}
}

/* Reports the last slice, and runs the next. */
static int executor_next(struct executor *executor, struct drm_halter_executor_next *args)
{
	struct thread *thread = thread_self();
	int ret;

	/* A lease runs from somewhere within one call to the start of the next. */
	thread->delayed_ns = 0;
	executor->clock = NULL;
	executor->asking_ns = machine_now();
	ret = try_ioctl(executor->client, executor_next, args);
	executor->asking_ns = NEVER;
	if (ret || args->type == HALTER_SLICE_NONE)
		return ret;

	audit_grant(executor, args);
	if (executor->clock)
		executor->clock->most_ns += thread->delayed_ns;
	executor_work(executor, args);
	return 0;
}

/* With HALTER_CU_ANY it is a guest. Returns false if the client has died. */
bool executor_create(struct executor *executor, struct client *client, u32 cu)
{
	struct drm_halter_executor_create args = {
		.flags = cu == HALTER_CU_ANY ? HALTER_EXECUTOR_GUEST : 0,
		.cu = cu,
	};

	executor->client = client;
	if (!do_ioctl(client, executor_create, &args))
		return false;
	executor->stop = client_map(client, args.map_offset);
	executor->handle = args.handle;
	executor->retired = false;
	return executor->stop;
}

void guest_serve(struct executor *guest, struct queue *queue, u64 seqno)
{
	struct drm_halter_executor_next args = {
		.executor = guest->handle,
		.deadline_ns = HALTER_FOREVER,
		.queue = queue->handle,
		.seqno = seqno,
	};

	while (client_check(guest->client, "executor_next", executor_next(guest, &args)) &&
	       args.type != HALTER_SLICE_NONE)
		queue->nr_guest_slices++;
}

/* Returns once the executor has been retired, or the client has died. */
static void resident_serve(struct executor *executor)
{
	struct drm_halter_executor_next args = { .executor = executor->handle };
	u64 patience_ns = executor->client->model.patience_ns;
	int ret;

	do {
		args.deadline_ns = patience_ns ? machine_now() + patience_ns : HALTER_FOREVER;
		ret = executor_next(executor, &args);
	} while (!ret);

	if (!executor->retired || ret != -ESHUTDOWN)
		client_check(executor->client, "executor_next", ret);
}

static void resident_main(void *argument)
{
	struct seat *seat = argument;
	struct executor *executor = &seat->resident;

	do {
		struct drm_halter_destroy args = { .handle = executor->handle };

		resident_serve(executor);
		do_ioctl(executor->client, executor_destroy, &args);
		thread_sleep(REPLACE_NS);
	} while (executor_create(executor, executor->client, seat->cu->id));
}

void client_add_resident(struct client *client, u32 cu)
{
	struct seat *seat = &client->seats[cu];

	executor_create(&seat->resident, client, cu);
	seat->resident.thread = thread_create(&client->process, resident_main, seat);
}

void client_replace_resident(struct client *client, u32 cu)
{
	struct seat *seat = &client->seats[cu];
	struct drm_halter_destroy args = { .handle = seat->resident.handle };

	if (!args.handle || seat->resident.retired)
		return;

	do_ioctl(client, executor_retire, &args);
	seat->resident.retired = true;
	for (struct slot *slot = seat->slots; slot < seat->slots + HALTER_SLOTS; slot++) {
		if (slot->job)
			job_excuse(slot->job, HALTER_ERROR_EXECUTOR);
	}
}
