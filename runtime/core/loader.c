// SPDX-License-Identifier: MIT
/*
 * A child that is forked while another thread is in dlopen() or dl_iterate_phdr() may find the
 * loader's list locked for ever, and could then load no kernel. So fork() waits for our threads to
 * leave the loader. It does not wait long: they may be waiting for a constructor that forks.
 */
#include "core/loader.h"

#include <pthread.h>
#include <stdbool.h>
#include <time.h>

#define PATIENCE_SECONDS 2

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static _Thread_local bool is_held_for_fork;

void core_loader_enter(void)
{
	pthread_rwlock_rdlock(&lock);
}

void core_loader_leave(void)
{
	pthread_rwlock_unlock(&lock);
}

static void before_fork(void)
{
	struct timespec deadline;

	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_sec += PATIENCE_SECONDS;
	is_held_for_fork = !pthread_rwlock_timedwrlock(&lock, &deadline);
}

static void in_parent(void)
{
	if (is_held_for_fork)
		pthread_rwlock_unlock(&lock);
}

static void in_child(void)
{
	pthread_rwlock_init(&lock, NULL);
}

__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(before_fork, in_parent, in_child);
}
