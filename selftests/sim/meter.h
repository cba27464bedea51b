/* SPDX-License-Identifier: MIT */
/* Cuts real time into spans, by what the one real thread is doing, and records the scheduler's. */
#ifndef SIM_METER_H
#define SIM_METER_H

#include <linux/types.h>

enum meter_state {
	METER_OUTSIDE, /* in the simulation */
	METER_INSIDE, /* in a call, a timer's callback or work */
	METER_LOCKED, /* likewise, with the device lock */
};

struct meter_span {
	u32 ns; /* with the cost of one reading of the clock */
	enum meter_state state;
};

struct meter_record {
	struct meter_span *spans; /* NULL to record only the counts */
	size_t room;
	size_t nr_spans;
	/* What costs far more in a kernel than in its stand-in. */
	u64 nr_wakes;
	u64 nr_timer_starts;
};

/* Where to record, or NULL. */
extern struct meter_record *meter;

void meter_mark(enum meter_state state);

static inline void meter_enter(enum meter_state state)
{
	if (meter && meter->spans)
		meter_mark(state);
}

#endif
