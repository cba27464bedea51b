/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_TRAIL_H
#define HALTER_TRAIL_H

#include <linux/types.h>

struct drm_halter_ring_step;
struct halter_client;
struct halter_job;
struct halter_link;

/**
 * struct halter_lead - What holds a job up. It is good only until jobs are next settled.
 * @next: The job that it waits for, or NULL at the root of a stall.
 * @wait: The wait by which it does, or NULL for queue order.
 */
struct halter_lead {
	struct halter_job *next;
	struct halter_link *wait;
};

/**
 * struct halter_trail - Jobs that each lead to the next, as one client may see them.
 * @reader: That client.
 * @first: Where it starts, or NULL if it is empty.
 * @last: Where it ends, or NULL for a ring.
 */
struct halter_trail {
	const struct halter_client *reader;
	const struct halter_job *first;
	const struct halter_job *last;
};

#define for_each_in_ring(job, start)                \
	for (struct halter_job *job = (start); job; \
	     job = job->lead.next == (start) ? NULL : job->lead.next)

bool halter_trail_ends_hidden(const struct halter_trail *trail);
u32 halter_trail_length(const struct halter_trail *trail);
void halter_trail_write(const struct halter_trail *trail, struct drm_halter_ring_step *steps,
			u32 room);
u32 halter_trail_abridge(const struct halter_trail *trail, struct drm_halter_ring_step *steps,
			 u32 room);

#endif
