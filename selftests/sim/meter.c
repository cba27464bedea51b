// SPDX-License-Identifier: MIT

#include <linux/ktime.h>
#include <linux/minmax.h>

#include "machine.h"
#include "meter.h"

int real_clock_gettime(clockid_t clock, struct timespec *time) __asm__("__real_clock_gettime");

struct meter_record *meter;

void meter_mark(enum meter_state state)
{
	static enum meter_state last_state;
	static u64 last_ns;
	struct timespec time;
	u64 now_ns;

	real_clock_gettime(CLOCK_MONOTONIC, &time);
	now_ns = time.tv_sec * NSEC_PER_SEC + time.tv_nsec;
	if (last_state != METER_OUTSIDE) {
		require(meter->nr_spans < meter->room, "the meter is full");
		meter->spans[meter->nr_spans++] = (struct meter_span){
			.ns = min_t(u64, now_ns - last_ns, U32_MAX),
			.state = last_state,
		};
	}
	last_state = state;
	last_ns = now_ns;
}
