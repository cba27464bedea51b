/* SPDX-License-Identifier: MIT */
/* A moment at which no command of a list is running, so that its memory can be moved. */
#ifndef HALTER_CORE_PAUSE_H
#define HALTER_CORE_PAUSE_H

/*
 * Preempts the commands of all lists, has an executor call @run, and lets them go on. Returns what
 * @run does, or an error of the device's.
 */
int core_pause_lists(int (*run)(void *data), void *data);

#endif
