// SPDX-License-Identifier: MIT
/*
 * A child that is forked while another thread is in dlopen() or dl_iterate_phdr() may find the
 * loader's list locked for ever, and could then load no kernel. So fork() waits for our threads to
 * leave the loader. It does not wait long: they may be waiting for a constructor that forks.
 */
#include "core/loader.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "device/race.h"

#define PATIENCE_MS 2000

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static atomic_uint inside;

void core_loader_enter(void)
{
	pthread_mutex_lock(&gate);
	inside++;
	pthread_mutex_unlock(&gate);
	halter_race_hide();
}

void core_loader_leave(void)
{
	halter_race_show();
	inside--;
}

static void close_gate(void)
{
	pthread_mutex_lock(&gate);
	for (unsigned int ms = 0; inside && ms < PATIENCE_MS; ms++)
		usleep(1000);
}

static void open_gate(void)
{
	pthread_mutex_unlock(&gate);
}

static void open_gate_in_child(void)
{
	inside = 0;
	open_gate();
}

__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(close_gate, open_gate, open_gate_in_child);
}
