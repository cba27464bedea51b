/* SPDX-License-Identifier: MIT */
/* The runtime's own threads. */
#ifndef HALTER_CORE_THREAD_H
#define HALTER_CORE_THREAD_H

#include <pthread.h>

/* Starts a thread that takes none of the application's signals. @name has at most 15 bytes. */
int core_thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *data);

/* The same, for a thread that nobody joins. */
int core_thread_spawn(const char *name, void *(*run)(void *), void *data);

#endif
