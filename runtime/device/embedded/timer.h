/* SPDX-License-Identifier: MIT */
#ifndef HALTER_EMBEDDED_TIMER_H
#define HALTER_EMBEDDED_TIMER_H

/* The thread that runs timers and work exists from the first get to the last put. */
int timer_thread_get(void);
void timer_thread_put(void);

/* In a forked child, which has neither the thread nor any use for the parent's timers. */
void timer_thread_forget(void);

#endif
