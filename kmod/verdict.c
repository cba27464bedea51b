// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Verdicts
 *
 * The paper says what is stuck. Whether that is reported or failed is a matter of how long it has
 * been so, and of the policy of each job's own client. Time counts only while the wait at a root,
 * or every wait in a ring, is really blocked, since until then the host may be waiting for the work
 * in front of it before it signals.
 *
 * Failing a job only pokes it, so the leads stay good until the lock is dropped.
 */

#include <linux/minmax.h>
#include <linux/sched.h>

#include "client.h"
#include "cu.h"
#include "finding.h"
#include "job.h"
#include "queue.h"
#include "verdict.h"

/* A ring is followed once for each client that is told. Beyond these few, it must be short. */
#define RING_READERS 16
#define RING_SPARE_STEPS 4096

/*
 * Stalls may cost as much to describe as the paper did, and this. The rest wait for the next walk.
 */
#define STALL_SPARE_STEPS 65536

/**
 * struct halter_court - The verdicts of one walk.
 * @paper: What is stuck.
 * @now: When the walk began.
 * @next_ns: When the next grace or limit runs out.
 * @budget: The steps left for stalls.
 */
struct halter_court {
	struct halter_paper *paper;
	u64 now;
	u64 next_ns;
	s64 budget;
};

/* If it has not, there will be another walk when it has. */
static bool has_run_out(struct halter_court *court, u64 since_ns, u64 ns)
{
	if (since_ns + ns <= court->now)
		return true;
	court->next_ns = min(court->next_ns, since_ns + ns);
	return false;
}

/* Returns whether the client had been told of all its waits in the ring. */
static bool ring_mark_told(struct halter_job *start, const struct halter_client *client)
{
	bool known = true;

	for_each_in_ring(job, start) {
		if (job->client == client && job->lead.wait) {
			known &= job->lead.wait->ring_told;
			job->lead.wait->ring_told = true;
		}
	}
	return known;
}

/* Returns the cost. */
static u32 ring_tell(struct halter_job *start, struct halter_client *client,
		     struct drm_halter_finding finding)
{
	struct halter_trail trail = { .reader = client, .first = start };

	if (!(finding.flags & HALTER_FINDING_REFUSED) && ring_mark_told(start, client))
		finding.flags |= HALTER_FINDING_KNOWN;
	if (!(finding.flags & HALTER_FINDING_KNOWN) || finding.flags & HALTER_FINDING_FAILED)
		halter_finding_post(client, &finding, &trail);
	return halter_trail_length(&trail);
}

/* Every client with a job in a ring has a wait in it. With no @court, none has a grace. */
static void ring_tell_all(struct halter_job *start, const struct drm_halter_finding *finding,
			  struct halter_court *court)
{
	u64 stamp = ++start->client->dev->walk.ring_stamp;
	u64 readers = 0, cost = 0;

	for_each_in_ring(job, start) {
		struct halter_log *log = job->client->log;

		if (!job->lead.wait || !log || log->ring_stamp == stamp)
			continue;
		log->ring_stamp = stamp;
		if (court &&
		    !has_run_out(court, court->now - finding->stuck_ns, log->policy.grace_ns))
			continue;

		if (++readers <= RING_READERS || cost < RING_SPARE_STEPS)
			cost += ring_tell(job, job->client, *finding);
		else
			halter_finding_lose(log);
	}
}

/* A batch has closed the ring that the leads from @closer go round. */
void halter_verdict_ring_closed(struct halter_client *submitter, struct halter_job *closer,
				bool refused)
{
	struct drm_halter_finding finding = {
		.type = HALTER_FINDING_DEADLOCK,
		.flags = HALTER_FINDING_SUBMITTED | (refused ? HALTER_FINDING_REFUSED : 0),
	};

	if (submitter->log)
		ring_tell(closer, submitter, finding);
	if (!refused)
		ring_tell_all(closer, &finding, NULL);
}

/* Returns since when the ring has stood, which is %HALTER_NEVER if it does not yet. */
static u64 ring_date(struct halter_court *court, struct halter_job *leader)
{
	u64 since_ns = 0;

	for_each_in_ring(job, leader) {
		if (job->lead.wait && !halter_job_is_blocked(job))
			return HALTER_NEVER;
	}
	for_each_in_ring(job, leader) {
		if (!job->record.ring_stamp || job->record.ring_stamp + 1 != court->paper->stamp)
			job->record.ring_ns = court->now;
		job->record.ring_stamp = court->paper->stamp;
		since_ns = max(since_ns, job->record.ring_ns);
		cond_resched();
	}
	return since_ns;
}

/* The error with which a job is now to fail for being in a ring, if any. */
static u32 ring_error(struct halter_court *court, const struct halter_job *job, u64 since_ns)
{
	const struct drm_halter_client_policy *policy;

	if (!job->client->log)
		return HALTER_ERROR_NONE;

	policy = &job->client->log->policy;
	if (policy->flags & HALTER_POLICY_BREAK_RINGS &&
	    has_run_out(court, since_ns, policy->grace_ns))
		return HALTER_ERROR_DEADLOCK;
	if (policy->stall_limit_ns && has_run_out(court, since_ns, policy->stall_limit_ns))
		return HALTER_ERROR_STALLED;
	return HALTER_ERROR_NONE;
}

static void judge_ring(struct halter_court *court, struct halter_job *leader)
{
	struct drm_halter_finding finding = { .type = HALTER_FINDING_DEADLOCK };
	u64 since_ns = ring_date(court, leader);

	leader->mark.ring_ns = since_ns;
	if (since_ns == HALTER_NEVER)
		return;

	for_each_in_ring(job, leader) {
		u32 error = ring_error(court, job, since_ns);

		if (error) {
			halter_job_fail(job, error);
			finding.error = error;
			finding.flags = HALTER_FINDING_FAILED;
			leader->mark.ring_ns = HALTER_NEVER;
		}
		cond_resched();
	}
	finding.stuck_ns = court->now - since_ns;
	ring_tell_all(leader, &finding, finding.error ? NULL : court);
}

/* Since when the job's root has held it up: %HALTER_NEVER if it does not yet, or any more. */
static u64 job_stuck_since(struct halter_court *court, const struct halter_job *job)
{
	const struct halter_job *root = halter_paper_root(court->paper, job);

	if (!root || root->error)
		return HALTER_NEVER;
	return root->mark.is_leader ? root->mark.ring_ns : root->blocked_ns;
}

u32 halter_verdict_cause(const struct halter_fence *fence)
{
	if (!list_empty(&fence->signals))
		return HALTER_CAUSE_HOST_TURN;
	return fence->resetter.type ? HALTER_CAUSE_RESET : HALTER_CAUSE_NO_SIGNALER;
}

static bool root_is_known(const struct halter_job *root, const struct halter_client *client)
{
	return root->record.told_wait == root->lead.wait &&
	       root->record.told_client == client->serial;
}

static void stall_tell(struct halter_court *court, struct halter_client *client,
		       const struct halter_job *job, struct drm_halter_finding finding)
{
	struct halter_job *root = job->mark.root;
	struct halter_trail trail = { .reader = client, .first = job, .last = root };
	struct halter_link *wait = root->lead.wait;

	finding.type = HALTER_FINDING_STALL;
	if (root_is_known(root, client))
		finding.flags |= HALTER_FINDING_KNOWN;
	root->record.told_wait = wait;
	root->record.told_client = client->serial;

	if (halter_trail_ends_hidden(&trail)) {
		finding.cause = HALTER_CAUSE_HIDDEN;
	} else if (root->mark.is_leader) {
		finding.cause = HALTER_CAUSE_RING;
	} else {
		finding.cause = halter_verdict_cause(wait->fence);
		halter_finding_name_fence(&finding, client, wait->fence,
					  root->client == client ? wait->holder->handle : 0);
	}
	if (finding.cause != HALTER_CAUSE_HIDDEN)
		finding.stuck_ns = court->now - job_stuck_since(court, job);
	court->budget -= halter_trail_length(&trail);
	halter_finding_post(client, &finding, &trail);
}

/* Of the jobs that a wait for a queue is a wait for, the last of those stuck for longest. */
static struct halter_job *queue_suspect(struct halter_court *court,
					const struct halter_question *question)
{
	struct halter_queue *queue = container_of(question->object, struct halter_queue, object);
	struct halter_job *job, *suspect = NULL;
	u64 oldest_ns = HALTER_NEVER;

	list_for_each_entry(job, &queue->jobs, node) {
		u64 since_ns = job_stuck_since(court, job);

		if (job->seqno > question->seqno || !queue->nr_blocked)
			break;
		if (since_ns <= oldest_ns) {
			oldest_ns = since_ns;
			suspect = job;
		}
		court->budget--;
		cond_resched();
	}
	return suspect;
}

static bool ring_has_client(struct halter_court *court, struct halter_job *leader,
			    const struct halter_client *client)
{
	for_each_in_ring(job, leader) {
		court->budget--;
		if (job->client == client)
			return true;
	}
	return false;
}

static void answer(struct halter_court *court, const struct halter_question *question)
{
	struct halter_client *client = question->object->client;
	struct halter_fence *fence = question->fence;
	struct drm_halter_finding finding = {
		.type = HALTER_FINDING_STALL,
		.flags = HALTER_FINDING_ASKED,
		.cookie = question->cookie,
	};
	struct halter_job *job;

	if (fence && halter_fence_is_forsaken(fence)) {
		finding.cause = halter_verdict_cause(fence);
		halter_finding_name_fence(&finding, client, fence, question->object->handle);
		halter_finding_post(client, &finding, &(struct halter_trail){ .reader = client });
		return;
	}

	job = fence ? halter_paper_signaller(court->paper, fence) : queue_suspect(court, question);
	if (!job || job_stuck_since(court, job) + client->log->policy.grace_ns > court->now)
		return;
	if (!job->mark.root->mark.is_leader || !ring_has_client(court, job->mark.root, client))
		stall_tell(court, client, job, finding);
}

static bool court_goes_on(struct halter_court *court)
{
	cond_resched();
	if (court->budget <= 0)
		court->next_ns = court->now;
	return court->budget > 0;
}

/* The askers take turns. */
static void answer_all(struct halter_court *court, struct list_head *askers)
{
	while (!list_empty(askers) && court_goes_on(court)) {
		struct halter_log *log = list_first_entry(askers, struct halter_log, asker_node);

		list_move_tail(&log->asker_node, askers);
		answer(court, &log->questions[0]);
		halter_question_drop_oldest(log);
	}
}

/* Where the root is the client's own job, failing that is enough. */
static void judge_limit(struct halter_court *court, struct halter_job *job)
{
	const struct drm_halter_finding finding = {
		.flags = HALTER_FINDING_FAILED,
		.error = HALTER_ERROR_STALLED,
	};
	struct halter_client *client = job->client;
	u64 limit_ns = client->log ? client->log->policy.stall_limit_ns : 0;
	u64 since_ns = max(job_stuck_since(court, job), job->blocked_ns);

	if (!limit_ns || job->error || !has_run_out(court, since_ns, limit_ns))
		return;
	if (job->mark.root != job && job->mark.root->client == client)
		return;

	stall_tell(court, client, job, finding);
	if (job->mark.root == job)
		halter_fence_fail_waiters(job->lead.wait->fence, client, HALTER_ERROR_STALLED);
	else
		halter_job_fail(job, HALTER_ERROR_STALLED);
}

/* The paper has been advanced. Returns when the next walk is wanted if nothing changes. */
u64 halter_verdict_give_all(struct halter_walk *walk, u64 now)
{
	struct halter_court court = { .paper = &walk->paper, .now = now, .next_ns = HALTER_NEVER };
	s64 budget = walk->paper.steps + STALL_SPARE_STEPS;
	struct halter_job *job;

	list_for_each_entry(job, &walk->paper.leaders, mark.node)
		judge_ring(&court, job);

	court.budget = budget;
	list_for_each_entry(job, &walk->blocked, blocked_node) {
		if (!court_goes_on(&court))
			break;
		judge_limit(&court, job);
	}

	court.budget = budget;
	answer_all(&court, &walk->askers);
	return court.next_ns;
}
