/* SPDX-License-Identifier: MIT */
/* The kernel's fault injection, by /proc/thread-self/fail-nth. */
#ifndef HALTER_SELFTESTS_STRESS_FAULT_H
#define HALTER_SELFTESTS_STRESS_FAULT_H

#include <stdbool.h>

/* Lets every kind of allocation fail, silently. Returns false if the kernel cannot do that. */
bool fault_init(void);

/* Makes the calling thread's @nth allocation or copy from now fail, if the kernel can. */
void fault_arm(unsigned int nth);

/* Returns whether it came to that. */
bool fault_disarm(void);

#endif
