/* SPDX-License-Identifier: MIT */
/*
 * Whether the host waits at once for the few brief commands that it gives an in-order queue. It
 * then runs them itself, and to wake a unit's thread would only cost time. This is a guess from the
 * last waits. A wrong one starts a command late, so each makes the next guess twice as careful.
 */
#ifndef HALTER_CORE_HABIT_H
#define HALTER_CORE_HABIT_H

#include <stdbool.h>
#include <stdint.h>

/* Its queue's lock guards it. */
struct core_habit {
	int64_t since_ns; /* when the first command since the last wait came */
	unsigned int commands; /* since then; the count stops once they are too many */
	unsigned int streak; /* of waits that came at once */
	unsigned int misses;
	bool waits_at_once;
};

/* Notes a submission. Returns the time by which the host is expected to wait for it, or zero. */
int64_t core_habit_submit(struct core_habit *habit, bool is_brief);

/* Notes a wait for the queue's last command. Returns whether it was expected. */
bool core_habit_wait(struct core_habit *habit);

#endif
