/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_SCHED_SIGNAL_H
#define HALTER_STANDIN_SCHED_SIGNAL_H

/* The C library's sigprocmask() does what the kernel's does. */
#include <signal.h>

#include <linux/sched.h>

/* A handler runs in the midst of a call, which then goes on. */
static inline bool signal_pending(struct task_struct *task)
{
	return false;
}

#endif
