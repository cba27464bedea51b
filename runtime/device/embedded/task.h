/* SPDX-License-Identifier: MIT */
#ifndef HALTER_EMBEDDED_TASK_H
#define HALTER_EMBEDDED_TASK_H

/* In a forked child, which has none of the tasks that were waking. */
void task_forget_waking(void);

#endif
