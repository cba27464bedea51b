// SPDX-License-Identifier: MIT
#include "core/thread.h"

#include <signal.h>

#include "core/util.h"

/* A thread raises these itself, and blocking one would turn a handled fault into death. */
static const int synchronous[] = { SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS };

int core_thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *data)
{
	sigset_t blocked, mask;
	int err;

	sigfillset(&blocked);
	for (size_t i = 0; i < CORE_COUNT(synchronous); i++)
		sigdelset(&blocked, synchronous[i]);
	pthread_sigmask(SIG_SETMASK, &blocked, &mask);
	err = pthread_create(thread, NULL, run, data);
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	if (!err)
		pthread_setname_np(*thread, name);
	return -err;
}

int core_thread_spawn(const char *name, void *(*run)(void *), void *data)
{
	pthread_t thread;
	int err = core_thread_start(&thread, name, run, data);

	if (!err)
		pthread_detach(thread);
	return err;
}
