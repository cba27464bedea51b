// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: The walk
 *
 * All stuck work is behind a job that is blocked: one that has reached a wait which is not over.
 * The walk's timer is armed only while a client with a policy has such a job, or a question.
 *
 * Nothing records when a ring comes to stand, which a reset or any job's end can bring about. So
 * its grace is counted from the first walk that sees it, and that comes a fraction of the grace
 * after any change to a blocked queue or an awaited fence. If nothing changes, and no grace or
 * limit is running, there is no further walk.
 *
 * A walk holds the device lock, so after each the device rests for many times as long as it took,
 * whatever its clients ask for.
 */

#include <linux/errno.h>
#include <linux/ktime.h>
#include <linux/minmax.h>
#include <linux/sched.h>

#include "client.h"
#include "compat.h"
#include "cu.h"
#include "finding.h"
#include "job.h"
#include "queue.h"
#include "verdict.h"
#include "walk.h"

#define PERIODS_PER_GRACE 8
#define REST_FACTOR 15
#define MIN_REST_NS 1000000ULL

/* Has a walk begin by @time_ns, or as soon after it as the device has rested. */
void halter_walk_by(struct halter_walk *walk, u64 time_ns)
{
	time_ns = max(time_ns, walk->rest_ns);
	if (time_ns >= walk->due_ns || (list_empty(&walk->blocked) && list_empty(&walk->askers)))
		return;

	walk->due_ns = time_ns;
	hrtimer_start(&walk->timer, ns_to_ktime(time_ns), HRTIMER_MODE_ABS);
}

/* Something has happened that the last walk may not have foreseen. */
void halter_walk_note_change(struct halter_walk *walk)
{
	if (walk->has_changed || walk->period_ns == HALTER_NEVER)
		return;

	walk->has_changed = true;
	halter_walk_by(walk, ktime_get_ns() + walk->period_ns);
}

static u64 job_period(const struct halter_job *job)
{
	const struct halter_log *log = job->client->log;
	u64 ns;

	if (!log)
		return HALTER_NEVER;

	ns = log->policy.grace_ns;
	if (log->policy.stall_limit_ns)
		ns = min_t(u64, ns, log->policy.stall_limit_ns);
	return ns / PERIODS_PER_GRACE;
}

/* The job has reached a wait that is not over. It may have been blocked already. */
void halter_walk_block(struct halter_job *job)
{
	struct halter_walk *walk = &job->client->dev->walk;

	if (halter_job_is_blocked(job) || job->flags & HALTER_JOB_OBSERVER)
		return;

	job->blocked_ns = ktime_get_ns();
	job->queue->nr_blocked++;
	list_add_tail(&job->blocked_node, &walk->blocked);
	walk->period_ns = min(walk->period_ns, job_period(job));
	halter_walk_by(walk, job->blocked_ns + walk->period_ns);
}

void halter_walk_unblock(struct halter_job *job)
{
	if (!halter_job_is_blocked(job))
		return;

	job->blocked_ns = HALTER_NEVER;
	job->queue->nr_blocked--;
	list_del(&job->blocked_node);
	halter_walk_note_change(&job->client->dev->walk);
}

/* Returns whether a job has been blocked for long enough to be looked at. */
static bool walk_survey(struct halter_walk *walk, u64 now)
{
	struct halter_job *job;
	bool any_old = false;

	walk->period_ns = HALTER_NEVER;
	list_for_each_entry(job, &walk->blocked, blocked_node) {
		u64 period_ns = job_period(job);

		walk->period_ns = min(walk->period_ns, period_ns);
		any_old |= now - job->blocked_ns >= period_ns;
		cond_resched();
	}
	return any_old;
}

/* Returns when the next walk is wanted if nothing changes. */
static u64 walk_run(struct halter_walk *walk, u64 now, bool is_wanted)
{
	struct halter_job *job;

	walk->has_changed = false;
	if (!walk_survey(walk, now) && !is_wanted)
		return now + walk->period_ns;

	halter_paper_begin(&walk->paper);
	list_for_each_entry(job, &walk->blocked, blocked_node)
		halter_paper_take_in(&walk->paper, job);
	halter_paper_advance(&walk->paper);
	return halter_verdict_give_all(walk, now);
}

static void walk_rest(struct halter_walk *walk, u64 start_ns)
{
	u64 end_ns = ktime_get_ns();

	walk->rest_ns = end_ns + max(REST_FACTOR * (end_ns - start_ns), MIN_REST_NS);
}

/* Walks as soon as the device has rested, and lets @read look at the paper. It may sleep. */
int halter_walk_and_read(struct halter_client *client, halter_paper_fn *read, void *data)
{
	struct halter_walk *walk = &client->dev->walk;
	u64 start_ns, next_ns;
	LIST_HEAD(sleeper);

	while ((start_ns = ktime_get_ns()) < walk->rest_ns) {
		int ret = halter_client_sleep(client, &sleeper, 0, walk->rest_ns);

		if (ret && ret != -ETIME)
			return ret;
	}

	next_ns = walk_run(walk, start_ns, true);
	read(&walk->paper, data);
	walk_rest(walk, start_ns);
	halter_walk_by(walk, next_ns);
	return 0;
}

static void walk_work(struct work_struct *work)
{
	struct halter_dev *dev = container_of(work, struct halter_dev, walk.work);
	struct halter_walk *walk = &dev->walk;
	u64 start_ns, next_ns = 0;

	halter_dev_lock(dev);
	walk->due_ns = HALTER_NEVER;
	start_ns = ktime_get_ns();
	if (start_ns >= walk->rest_ns) {
		next_ns = walk_run(walk, start_ns, !list_empty(&walk->askers));
		walk_rest(walk, start_ns);
	}
	halter_walk_by(walk, next_ns);
	halter_dev_unlock(dev);
}

static enum hrtimer_restart walk_timer_fired(struct hrtimer *timer)
{
	queue_work(system_long_wq, &container_of(timer, struct halter_walk, timer)->work);
	return HRTIMER_NORESTART;
}

void halter_walk_init(struct halter_walk *walk)
{
	INIT_LIST_HEAD(&walk->blocked);
	INIT_LIST_HEAD(&walk->askers);
	hrtimer_setup(&walk->timer, walk_timer_fired, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
	INIT_WORK(&walk->work, walk_work);
	walk->due_ns = HALTER_NEVER;
	walk->period_ns = HALTER_NEVER;
}

/* With no client left, the work cannot arm the timer again. */
void halter_walk_fini(struct halter_walk *walk)
{
	hrtimer_cancel(&walk->timer);
	cancel_work_sync(&walk->work);
}
