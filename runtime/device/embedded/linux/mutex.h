/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_MUTEX_H
#define HALTER_STANDIN_MUTEX_H

#include <pthread.h>

#include <linux/types.h>

struct mutex {
	pthread_mutex_t lock;
	bool held;
};

void mutex_init(struct mutex *mutex);
void mutex_destroy(struct mutex *mutex);
void mutex_lock(struct mutex *mutex);
void mutex_unlock(struct mutex *mutex);

#endif
