/* SPDX-License-Identifier: MIT */
/*
 * The wording of deadlocks, stalls and reuse. Each function writes one report to the log, and
 * returns its text for a listener, or NULL. The caller frees it.
 */
#ifndef HALTER_CORE_EXPLAIN_H
#define HALTER_CORE_EXPLAIN_H

#include "core/path.h"

enum core_ring_fate {
	CORE_RING_STANDS,
	CORE_RING_REFUSED,
	CORE_RING_BROKEN,
	CORE_RING_BROKEN_SINCE, /* an earlier report has listed it */
};

struct core_deadlock {
	const struct core_path *ring;
	enum core_ring_fate fate;
	struct core_call closer; /* if that is known */
	bool is_at_limit; /* the stall limit broke it, rather than the policy */
	bool is_recorded; /* it is in a list that has not been submitted */
};

char *core_explain_deadlock(const struct core_deadlock *deadlock);

struct core_stall {
	/* From the host's wait, or a failed command, to the one that waits for @root. */
	const struct core_path *path;
	enum drm_halter_cause cause;
	bool failed; /* at the stall limit, or because @root was abandoned */
	struct core_call waiter; /* the host's call, if it waits */
	struct core_fence_facts root;
	struct core_actor signal, reset;
};

char *core_explain_stall(const struct core_stall *stall);

/* Only appends to @text the lines about the root of a stall. It needs no path. */
void core_explain_root(struct core_text *text, const struct core_stall *stall);

/* Counts a reuse as a repeat, and returns true, if the same two calls have been reported. */
bool core_reuse_is_repeat(const struct core_actor *first, const struct core_actor *second);

char *core_explain_reuse(const struct core_fence_facts *event, const struct core_actor *first,
			 const struct core_actor *second);

#endif
