// SPDX-License-Identifier: MIT
/*
 * AddressSanitizer's allocator, unlike the C library's, leaves a child any lock that another thread
 * held at the fork. Threads allocate as they start, so a fork first waits for the others to sleep.
 */
#include <glob.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

/* One that is still awake after so many is running a kernel, which does not allocate. */
#define MOST_LOOKS 500

static int threads_awake(void)
{
	glob_t threads;
	int count = 0;

	if (glob("/proc/self/task/*/stat", 0, NULL, &threads))
		return 0;
	for (size_t i = 0; i < threads.gl_pathc; i++) {
		FILE *file = fopen(threads.gl_pathv[i], "re");
		char state;

		if (!file)
			continue;
		count += fscanf(file, "%*[^)]) %c", &state) == 1 && state != 'S';
		fclose(file);
	}
	globfree(&threads);
	return count;
}

static void await_quiet(void)
{
	for (int i = 0; i < MOST_LOOKS && threads_awake() > 1; i++)
		usleep(1000);
}

__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(await_quiet, NULL, NULL);
}
