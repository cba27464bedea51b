/* SPDX-License-Identifier: MIT */
/* The kernel's time, timers, work, mutexes and sleeping, on the virtual machine of machine.h. */
#ifndef SIM_STANDINS_H
#define SIM_STANDINS_H

#include "machine.h"

/* The longest that queued work takes to start. */
#define WORK_DELAY_NS (20 * US)

/*
 * Unless @race_ns is zero, other threads may get in before each taking of a lock. While one is held,
 * up to that long passes, and timers fire, at each use of the clock or of a timer.
 */
void standins_start(u64 race_ns);
void standins_stop(void);

#endif
