// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Trails
 *
 * Whoever finds a ring or a stall leaves a lead in each of its jobs, and this turns them into
 * steps. The jobs of other users are hidden. Those in a row make one step together, so that not
 * even their number shows, and the trail of a stall ends at the first of them.
 */

#include <linux/sched.h>
#include <linux/string.h>

#include "client.h"
#include "job.h"
#include "pool.h"
#include "queue.h"
#include "trail.h"

#define for_each_step(job, trail) \
	for (const struct halter_job *job = (trail)->first; job; job = trail_next(trail, job))

static bool job_is_hidden(const struct halter_trail *trail, const struct halter_job *job)
{
	return job->client->user != trail->reader->user;
}

static const struct halter_job *trail_next(const struct halter_trail *trail,
					   const struct halter_job *job)
{
	cond_resched();
	if (trail->last)
		return job == trail->last || job_is_hidden(trail, job) ? NULL : job->lead.next;

	for (job = job->lead.next; job != trail->first; job = job->lead.next) {
		if (!job_is_hidden(trail, job) || !job_is_hidden(trail, job->lead.next))
			return job;
	}
	return NULL;
}

/* For the trail of a stall. */
bool halter_trail_ends_hidden(const struct halter_trail *trail)
{
	for_each_step(job, trail) {
		if (job_is_hidden(trail, job))
			return true;
	}
	return false;
}

u32 halter_trail_length(const struct halter_trail *trail)
{
	u32 length = 0;

	for_each_step(job, trail)
		length++;
	return length;
}

/* The reader's handle for the pool that @job waits on, if one of the two jobs shows it. */
static u32 pool_handle(const struct halter_trail *trail, const struct halter_job *job)
{
	struct halter_job *signaller = job->lead.next;

	if (job->client == trail->reader)
		return job->lead.wait->holder->handle;
	if (!signaller || signaller->client != trail->reader)
		return 0;

	for_each_link(link, signaller) {
		if (link->fence == job->lead.wait->fence)
			return link->holder->handle;
	}
	return 0;
}

static void describe(const struct halter_trail *trail, const struct halter_job *job,
		     struct drm_halter_ring_step *step)
{
	const struct halter_link *wait = job->lead.wait;

	*step = (struct drm_halter_ring_step){
		.type = HALTER_RING_FENCE,
		.flags = HALTER_STEP_FOREIGN | HALTER_STEP_HIDDEN,
	};
	if (job_is_hidden(trail, job))
		return;

	step->flags = HALTER_STEP_FOREIGN;
	step->seqno = job->seqno;
	step->type = wait ? HALTER_RING_FENCE : HALTER_RING_QUEUE_ORDER;
	step->pool = wait ? pool_handle(trail, job) : 0;
	step->index = wait ? halter_fence_index(wait->fence) : 0;
	memcpy(step->label, job->label, sizeof(step->label));
	if (job->client != trail->reader)
		return;

	step->flags = 0;
	step->cookie = job->cookie;
	step->queue = job->queue->object.handle;
}

/* Writes the first @room steps. */
void halter_trail_write(const struct halter_trail *trail, struct drm_halter_ring_step *steps,
			u32 room)
{
	for_each_step(job, trail) {
		if (!room--)
			break;
		describe(trail, job, steps++);
	}
}

/* Call it for each step in turn, with @in_run false at first. */
static bool continues_run(const struct halter_trail *trail, const struct halter_job *job,
			  bool *in_run)
{
	bool was_in_run = *in_run;

	*in_run = !job->lead.wait && !job_is_hidden(trail, job);
	return was_in_run && *in_run;
}

/* Writes the @room steps, at least two, that say most about a longer trail. Returns how many. */
u32 halter_trail_abridge(const struct halter_trail *trail, struct drm_halter_ring_step *steps,
			 u32 room)
{
	u32 left = 0, count = 0;
	bool in_run = false;

	for_each_step(job, trail)
		left += !continues_run(trail, job, &in_run);

	in_run = false;
	for_each_step(job, trail) {
		bool wanted = !continues_run(trail, job, &in_run);

		if (wanted && (count < room / 2 || count + left <= room))
			describe(trail, job, &steps[count++]);
		else
			steps[count - 1].skipped++;
		left -= wanted;
	}
	return count;
}
