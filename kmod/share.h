/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_SHARE_H
#define HALTER_SHARE_H

/**
 * DOC: Shares
 *
 * Clients share each CU, and the priorities within a client share its time there, by one rule. Each
 * contender has a virtual time, which runs while it holds the CU, and faster the lower its priority.
 * The one that is furthest behind goes next, so nobody starves. One that had nothing to run is
 * only allowed to fall a little behind a clock, and so cannot save up for a long stay.
 *
 * The clock is never behind a turn that has begun. Among clients it also runs while they contend,
 * or one newcomer after another could keep a CU for ever, each starting as far behind as the last.
 */

#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/types.h>

#include "halter_accel.h"

/* A priority as an index, from the lowest. */
#define HALTER_LEVELS (HALTER_PRIORITY_HIGH - HALTER_PRIORITY_LOW + 1)
#define HALTER_LEVEL(priority) ((priority) - HALTER_PRIORITY_LOW)

/* Each level gets eight times the share of the one below. */
#define HALTER_LEVEL_SHIFT 3
#define HALTER_CREDIT_QUANTA 16

u64 halter_quantum_ns(void);

static inline bool halter_priority_is_valid(s32 priority)
{
	return priority >= HALTER_PRIORITY_LOW && priority <= HALTER_PRIORITY_HIGH;
}

/* Virtual time for @ns on a CU. It wraps, so only differences count. */
static inline u64 halter_share_cost(u64 ns, u32 level)
{
	return ns << HALTER_LEVEL_SHIFT * (HALTER_LEVELS - 1 - level);
}

static inline u32 halter_share_weight(u32 level)
{
	return 1u << HALTER_LEVEL_SHIFT * level;
}

/*
 * How far the clock runs in @ns, among contenders of @weight in all. It is a little slower than
 * they are, so that those who stay use up their credit, and a newcomer's stands out.
 */
static inline u64 halter_share_drift(u64 ns, u32 weight)
{
	return div_u64(3 * halter_share_cost(ns, 0), 4 * weight);
}

/* How far @vtime is ahead of @clock. */
static inline s64 halter_share_lead(u64 vtime, u64 clock)
{
	s64 credit = halter_share_cost(HALTER_CREDIT_QUANTA * halter_quantum_ns(),
				       HALTER_LEVEL(HALTER_PRIORITY_NORMAL));

	return max_t(s64, vtime - clock, -credit);
}

static inline void halter_share_begin_turn(u64 *vtime, u64 *clock)
{
	s64 lead = halter_share_lead(*vtime, *clock);

	*vtime = *clock + lead;
	if (lead > 0)
		*clock = *vtime;
}

#endif
