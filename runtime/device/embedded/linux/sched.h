/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_SCHED_H
#define HALTER_STANDIN_SCHED_H

#include <linux/types.h>

enum {
	TASK_RUNNING,
	TASK_INTERRUPTIBLE,
	TASK_IN_FUTEX,
};

struct task_struct {
	u32 state;
	u32 cpu; /* where it was when it last made ready to sleep */
};

struct task_struct *get_current(void);
#define current get_current()

void set_current_state(u32 state);

/* The caller holds a mutex, and a thread that has stopped spinning wakes when that is unlocked. */
void wake_up_process(struct task_struct *task);

static inline void cond_resched(void)
{
}

#endif
