// SPDX-License-Identifier: MIT
/*
 * What must hold at each event: a CU has one lease, a slot holds one thing, a unit runs once, and a
 * job ends with all its units run or for a cause, which for a limit is leased time on one CU.
 */

#include <stdlib.h>
#include <string.h>

#include <linux/minmax.h>

#include "internal.h"

#define FNV_PRIME 0x100000001b3

static void history_add(u64 value)
{
	sim.history = (sim.history ^ value) * FNV_PRIME;
}

static void lease_end(struct executor *holder)
{
	u64 now = machine_now();
	struct cu *cu = holder->seat->cu;

	if (holder->clock) {
		holder->clock->least_ns += min(now, lease_expiry(holder)) - holder->start_ns;
		holder->clock->most_ns +=
			min(now, lease_expiry(holder) + LATE_NS) - holder->start_ns;
	}
	cu->holder = NULL;
	cu->free_ns = now;
}

static void lease_begin(struct executor *executor, struct cu *cu)
{
	struct executor *holder = cu->holder;

	if (holder) {
		require(machine_now() + LATE_NS >= lease_expiry(holder),
			"CU %u is leased to client %u, but client %u has it and is not overdue",
			cu->id, executor->client->id, holder->client->id);
		lease_end(holder);
		sim.nr_revoked++;
	}
	cu->holder = executor;
	executor->start_ns = machine_now();
	executor->stop_ns = NEVER;
}

static void slot_take(struct slot *slot, struct job *job,
		      const struct drm_halter_executor_next *slice)
{
	require(!slot->job || slot->parked_ns, "slot %u of CU %u is given out twice", slice->slot,
		slice->cu);

	if (slice->type == HALTER_SLICE_RESUME) {
		require(slot->job == job && slot->unit == slice->first && slice->count == 1,
			"unit %llu of " JOB_FORMAT " is not parked in slot %u of CU %u",
			slice->first, JOB_NAME(job), slice->slot, slice->cu);
	} else if (slot->job) {
		require(!slot->job->end_ns || slot->job->error, "a completed job has a slot");
		slot->job->doomed = true;
	}
	slot->job = job;
	slot->parked_ns = 0;
}

static void job_take(struct job *job, const struct drm_halter_executor_next *slice)
{
	u64 retired = job->queue->status->retired;

	require(!job->end_ns && retired < job->seqno, JOB_FORMAT " runs after its end",
		JOB_NAME(job));
	require(job->model.flags & HALTER_JOB_UNORDERED || retired == job->seqno - 1,
		JOB_FORMAT " runs out of order", JOB_NAME(job));
	require(job->uncounted == (slice->type == HALTER_SLICE_COUNT),
		JOB_FORMAT " is not counted just once, first", JOB_NAME(job));

	if (slice->type == HALTER_SLICE_RUN) {
		require(slice->count && slice->count <= job->nr_free &&
				slice->first + slice->count <= job->model.units,
			JOB_FORMAT " has no %llu units from %llu", JOB_NAME(job), slice->count,
			slice->first);
		job->nr_free -= slice->count;
	}
	job->uncounted = false;
	job->nr_slices++;
	if (!job->nr_free)
		job->ready_ns = 0;
}

void audit_grant(struct executor *executor, const struct drm_halter_executor_next *slice)
{
	struct job *job = u64_to_user_ptr(slice->cookie);
	struct client *client = executor->client;
	struct queue *queue = job->queue;

	require(queue->client == client, JOB_FORMAT " goes to client %u", JOB_NAME(job),
		client->id);
	require(slice->cu < sim.options.nr_cus && client->seats[slice->cu].resident.handle &&
			slice->slot < HALTER_SLOTS,
		"client %u has no slot %u on CU %u", client->id, slice->slot, slice->cu);

	executor->seat = &client->seats[slice->cu];
	executor->slot = &executor->seat->slots[slice->slot];
	executor->clock = job->clocks ? &job->clocks[slice->cu] : NULL;
	lease_begin(executor, executor->seat->cu);
	slot_take(executor->slot, job, slice);
	job_take(job, slice);

	queue->longest_wait_ns = queue_longest_wait(queue);
	queue->nr_held++;
	queue->nr_slices++;
	sim.nr_slices++;
	history_add(machine_now());
	history_add(slice->cu);
	history_add(slice->first);
	trace("CU %u slot %u: type %u, %llu units from %llu of " JOB_FORMAT, slice->cu, slice->slot,
	      slice->type, slice->count, slice->first, JOB_NAME(job));
}

void audit_unit(struct job *job, u64 unit)
{
	size_t byte = unit / 8;

	if (byte >= job->begun_size) {
		size_t size = 2 * (byte + 1);
		unsigned char *begun = machine_alloc(size, 1);

		if (job->begun)
			memcpy(begun, job->begun, job->begun_size);
		free(job->begun);
		job->begun = begun;
		job->begun_size = size;
	}

	/* A unit that was dropped looks handed back, but nothing of a failed job may be given out. */
	require(!(job->begun[byte] & 1 << unit % 8), "unit %llu of " JOB_FORMAT " runs twice", unit,
		JOB_NAME(job));
	job->begun[byte] |= 1 << unit % 8;
}

void audit_release(struct executor *executor, u64 handed_back)
{
	struct job *job = executor->slot->job;
	struct queue *queue = job->queue;

	require(executor->client->dead || queue->status->retired < job->seqno,
		JOB_FORMAT " has ended before its executor has left it", JOB_NAME(job));
	trace("CU %u: stop %u, %llu units back to " JOB_FORMAT, executor->seat->cu->id,
	      *executor->stop, handed_back, JOB_NAME(job));

	if (executor->seat->cu->holder == executor)
		lease_end(executor);
	job->doomed |= *executor->stop == HALTER_STOP_DROP;
	job->nr_free += handed_back;
	job->nr_slices--;
	queue->nr_yields += *executor->stop == HALTER_STOP_YIELD;
	queue->nr_held--;
	queue->left_ns = machine_now();
}

static bool job_has_used_limit(const struct job *job)
{
	for (u32 i = 0; job->clocks && i < sim.options.nr_cus; i++) {
		if (job->clocks[i].most_ns >= job->model.limit_ns)
			return true;
	}
	return false;
}

void audit_notice(struct job *job)
{
	trace(JOB_FORMAT " has ended with error %u", JOB_NAME(job), job->error);
	require(!job->end_ns, JOB_FORMAT " ends twice", JOB_NAME(job));
	require(!job->nr_slices, JOB_FORMAT " ends with slices out", JOB_NAME(job));

	if (job_has_used_limit(job))
		job_excuse(job, HALTER_ERROR_TIMEOUT);
	if (job->error)
		require(job->excuses & 1u << job->error, JOB_FORMAT " has no cause for error %u",
			JOB_NAME(job), job->error);
	else
		require(!job->doomed && job->nr_run == job->model.units,
			JOB_FORMAT " completes after a drop, or with %llu of %llu units run",
			JOB_NAME(job), job->nr_run, job->model.units);
}
