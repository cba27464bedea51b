/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_SHARE_H
#define HALTER_SHARE_H

/**
 * DOC: Shares
 *
 * Clients share each CU, and the priorities within a client share its time, by one rule. Each
 * contender has a virtual time, which runs while it holds a CU, and faster the lower its priority.
 * The one that is furthest behind goes next, so nobody starves. One that had nothing to run is
 * only allowed to fall a little behind, and so cannot save up for a long stay.
 */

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

/* How far @vtime is ahead of @clock, which is the latest at which anyone has had a turn. */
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
