/* SPDX-License-Identifier: MIT */
/*
 * A draft finds the rings among the jobs of one queue that have not been submitted yet, with the
 * device's own graph code. Every fence counts as pending, and nothing ever runs. An append takes
 * amortised constant time for each job and fence operation. One thread at a time may use a draft.
 */
#ifndef HALTER_DEVICE_DRAFT_H
#define HALTER_DEVICE_DRAFT_H

#include <stdbool.h>
#include <stdint.h>

#include "halter_accel.h"

struct halter_draft;

/*
 * The ring that an append closed, as a submission would give it, until the draft's next call. Only
 * cookie, type, pool and index count. It omits jobs with no fence operation that are no barrier.
 */
struct halter_draft_ring {
	const struct drm_halter_ring_step *steps;
	uint32_t length; /* zero if there is none */
};

/* Cheap. Returns NULL for want of memory. */
struct halter_draft *halter_draft_create(void);
void halter_draft_destroy(struct halter_draft *draft);

/*
 * Reads @job's cookie, its order flags and its fence operations, whose flags are ignored and whose
 * pool and index may be any numbers that tell the fences apart. With @refuse, a job that closes a
 * ring gives -EDEADLK. After any error the draft is as it was.
 */
int halter_draft_append(struct halter_draft *draft, const struct drm_halter_job *job, bool refuse,
			struct halter_draft_ring *ring);

#endif
