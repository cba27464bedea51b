/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_VERDICT_H
#define HALTER_VERDICT_H

#include <linux/types.h>

struct halter_client;
struct halter_fence;
struct halter_job;
struct halter_link;
struct halter_walk;

/**
 * struct halter_record - What is kept about a job from one walk to the next.
 * @ring_stamp: The last walk that saw it in a ring that stood.
 * @ring_ns: Since when every walk has.
 * @told_wait: Its wait that was last reported as the root of a stall.
 * @told_client: The serial number of the client that it was reported to.
 */
struct halter_record {
	u64 ring_stamp;
	u64 ring_ns;
	const struct halter_link *told_wait;
	u64 told_client;
};

/* These need the device lock. */
void halter_verdict_ring_closed(struct halter_client *submitter, struct halter_job *closer,
				bool refused);
u32 halter_verdict_cause(const struct halter_fence *fence);
u64 halter_verdict_give_all(struct halter_walk *walk, u64 now);

#endif
