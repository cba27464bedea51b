/* SPDX-License-Identifier: MIT */
#ifndef HALTER_SELFTESTS_STRESS_ROGUE_H
#define HALTER_SELFTESTS_STRESS_ROGUE_H

/* Misuses the device for some seconds. The process must then end, as its threads go on. */
void rogue_run(void *unused);

#endif
