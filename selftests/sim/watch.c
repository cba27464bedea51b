// SPDX-License-Identifier: MIT
/*
 * What must not last, found by sampling: a CU that is idle while work for it waits, a slice that is
 * not asked to yield to such work, and one that goes on beyond its job's limit.
 *
 * Work that is throttled, that may have failed or that is cooperative and has not begun may have to
 * wait on an idle CU. Scenarios bound those waits.
 */

#include <linux/minmax.h>

#include "internal.h"

/* A wake may be wasted, as when a guest gets there first, and then another is needed. */
#define WAKES_FOR_A_SLICE 3

static bool job_may_run(const struct job *job)
{
	return !job->end_ns && !job->doomed && !job->excuses && !job->queue->throttle;
}

static bool job_is_ready(const struct job *job)
{
	if (!job_may_run(job) || job->model.flags & HALTER_JOB_COOPERATIVE)
		return false;
	if (!(job->model.flags & HALTER_JOB_UNORDERED) &&
	    job->queue->status->retired != job->seqno - 1)
		return false;
	return job->nr_free || job->uncounted;
}

static struct job *queue_oldest_ready(struct queue *queue)
{
	struct job *job, *oldest = NULL;

	list_for_each_entry(job, &queue->jobs, node) {
		job->ready_ns = job_is_ready(job) ? job->ready_ns ?: machine_now() : 0;
		if (job->ready_ns && (!oldest || job->ready_ns < oldest->ready_ns))
			oldest = job;
	}
	return oldest;
}

static void client_find_ready(struct client *client)
{
	struct job **oldest = client->oldest_ready;

	oldest[0] = NULL;
	oldest[1] = NULL;
	for (u32 i = 0; i < client->nr_queues && !client->dead; i++) {
		struct job *job = queue_oldest_ready(client->queues[i]);

		for (int rank = 0; rank < 2 && job; rank++) {
			if (!oldest[rank] || job->ready_ns < oldest[rank]->ready_ns)
				swap(job, oldest[rank]);
		}
	}
}

struct waiter {
	const struct job *job;
	u64 since_ns;
};

/* The work that could have run in @seat for longest, other than that of @running. */
static struct waiter seat_waiter(const struct client *client, const struct seat *seat,
				 const struct queue *running)
{
	const struct job *ready = client->oldest_ready[0];
	struct waiter waiter = { .since_ns = NEVER };
	u32 taken = 0;

	if (!ready && !seat->has_parked)
		return waiter;
	if (ready && ready->queue == running)
		ready = client->oldest_ready[1];

	for (const struct slot *slot = seat->slots; slot < seat->slots + HALTER_SLOTS; slot++) {
		if (!slot->job || slot->job->end_ns)
			continue;
		taken += ready && slot->job->queue->priority == ready->queue->priority;
		if (slot->parked_ns && slot->parked_ns < waiter.since_ns &&
		    slot->job->queue != running && job_may_run(slot->job))
			waiter = (struct waiter){ slot->job, slot->parked_ns };
	}

	if (taken < HALTER_PRIORITY_SLOTS && ready && ready->ready_ns < waiter.since_ns)
		waiter = (struct waiter){ ready, ready->ready_ns };
	return waiter;
}

/* The same for a CU. A client counts only while it has a resident there that would answer. */
static struct waiter cu_waiter(const struct cu *cu, const struct queue *running)
{
	struct waiter oldest = { .since_ns = NEVER };
	struct client *client;

	list_for_each_entry(client, &sim.clients, node) {
		const struct seat *seat = &client->seats[cu->id];
		const struct executor *resident = &seat->resident;
		u64 asking_ns = running && resident == cu->holder ? 0 : resident->asking_ns;
		struct waiter waiter;

		if (client->dead || resident->retired || client->model.wake_ns >= GRACE_NS)
			continue;

		waiter = seat_waiter(client, seat, running);
		waiter.since_ns = max(waiter.since_ns, asking_ns);
		waiter.since_ns = max(waiter.since_ns, client->continued_ns);
		if (waiter.since_ns < oldest.since_ns)
			oldest = waiter;
	}
	return oldest;
}

/* How long a CU that has been idle since @since_ns may be kept for threads on their way. */
static u64 idle_allowance(u64 since_ns)
{
	struct client *client;
	u64 ns = LATE_NS;

	list_for_each_entry(client, &sim.clients, node) {
		u64 wakes_ns = WAKES_FOR_A_SLICE * client->model.wake_ns;

		if (client->continued_ns >= since_ns)
			ns += GRACE_NS + LATE_NS;
		ns += min_t(u64, wakes_ns, GRACE_NS + LATE_NS);
	}
	return ns;
}

/* Each wake starts the allowance anew: others may have taken the work that the last was for. */
static u64 cu_last_wake(const struct cu *cu)
{
	struct client *client;
	u64 last_ns = 0;

	list_for_each_entry(client, &sim.clients, node) {
		const struct thread *thread = client->seats[cu->id].resident.thread;

		if (thread && !client->dead)
			last_ns = max(last_ns, thread->woken_ns);
	}
	return last_ns;
}

static void watch_idle(const struct cu *cu, u64 free_ns)
{
	struct waiter waiter;
	u64 since_ns;

	if (machine_now() <= free_ns + LATE_NS)
		return;

	waiter = cu_waiter(cu, NULL);
	if (!waiter.job)
		return;

	since_ns = max(waiter.since_ns, free_ns);
	since_ns = max(since_ns, cu_last_wake(cu));
	if (machine_now() > since_ns + idle_allowance(since_ns))
		machine_fault("CU %u has been idle for %llu us while " JOB_FORMAT " waits", cu->id,
			      (machine_now() - since_ns) / US, JOB_NAME(waiter.job));
}

static void watch_slice(const struct cu *cu, const struct executor *holder)
{
	const struct job *job = holder->slot->job;
	u64 overdue_ns = machine_now() - QUANTUM_NS - LATE_NS;
	struct waiter waiter;

	if (holder->start_ns >= overdue_ns)
		return;

	waiter = cu_waiter(cu, job->queue);
	if (waiter.job && waiter.since_ns < overdue_ns)
		machine_fault(JOB_FORMAT " is not asked to yield CU %u to " JOB_FORMAT,
			      JOB_NAME(job), cu->id, JOB_NAME(waiter.job));
}

static void watch_limit(const struct executor *holder)
{
	struct job *job = holder->slot->job;
	u64 ns = min(machine_now(), lease_expiry(holder)) - holder->start_ns;

	/* A cooperative job's clocks wait for its last unit to begin. */
	require(*holder->stop == HALTER_STOP_DROP || job->model.flags & HALTER_JOB_COOPERATIVE ||
			holder->clock->least_ns + ns <= job->model.limit_ns + LATE_NS,
		JOB_FORMAT " is not dropped at its limit", JOB_NAME(job));
}

static void watch_holder(struct executor *holder)
{
	if (*holder->stop != HALTER_STOP_NONE)
		holder->stop_ns = min(holder->stop_ns, machine_now());
	if (*holder->stop == HALTER_STOP_DROP)
		holder->slot->job->doomed = true;
	if (holder->clock)
		watch_limit(holder);
}

static void watch_cu(const struct cu *cu)
{
	if (!cu->holder) {
		watch_idle(cu, cu->free_ns);
		return;
	}

	watch_holder(cu->holder);
	if (cu->holder->stop_ns == NEVER)
		watch_slice(cu, cu->holder);
	else
		watch_idle(cu, lease_expiry(cu->holder));
}

void watch_main(void *unused)
{
	struct client *client;

	for (; !sim.ending; thread_sleep(WATCH_PERIOD_NS)) {
		list_for_each_entry(client, &sim.clients, node)
			client_find_ready(client);
		for (u32 i = 0; i < sim.options.nr_cus; i++)
			watch_cu(&sim.cus[i]);
	}
}
