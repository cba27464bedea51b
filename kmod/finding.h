/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_FINDING_H
#define HALTER_FINDING_H

#include <linux/list.h>

#include "halter_accel.h"
#include "object.h"

struct halter_fence;
struct halter_trail;

#define HALTER_LOG_FINDINGS 128
#define HALTER_LOG_STEPS (8 * HALTER_MAX_FINDING_STEPS)

/**
 * struct halter_question - What the host waits for.
 * @cookie: As asked.
 * @seqno: As asked.
 * @object: The queue, or the holder of @fence, which the question keeps.
 * @fence: The fence, or NULL.
 */
struct halter_question {
	u64 cookie;
	u64 seqno;
	struct halter_object *object;
	struct halter_fence *fence;
};

/**
 * struct halter_log - The findings of a client that has set a policy.
 * @object: Its status area and its cost. The client is never told its handle.
 * @status: The area's contents.
 * @policy: The policy.
 * @asker_node: In &halter_walk.askers while it has questions.
 * @ring_stamp: The last ring in which the client was come upon.
 * @nr_questions: The number of @questions.
 * @nr_findings: The number of @findings.
 * @nr_steps: The number of @steps.
 * @lost: Findings that were dropped since the last read.
 * @questions: For the next walk, oldest first.
 * @findings: Not yet read, oldest first.
 * @steps: Theirs, in the same order.
 */
struct halter_log {
	struct halter_object object;
	struct drm_halter_finding_status *status;
	struct drm_halter_client_policy policy;
	struct list_head asker_node;
	u64 ring_stamp;
	u32 nr_questions;
	u32 nr_findings;
	u32 nr_steps;
	u32 lost;
	struct halter_question questions[HALTER_MAX_QUESTIONS];
	struct drm_halter_finding findings[HALTER_LOG_FINDINGS];
	struct drm_halter_ring_step steps[HALTER_LOG_STEPS];
};

/* These need the device lock. */
void halter_finding_name_fence(struct drm_halter_finding *finding,
			       const struct halter_client *client, const struct halter_fence *fence,
			       u32 pool);
u32 halter_finding_post(struct halter_client *client, const struct drm_halter_finding *finding,
			const struct halter_trail *trail);
void halter_finding_lose(struct halter_log *log);
void halter_question_drop_oldest(struct halter_log *log);

#endif
