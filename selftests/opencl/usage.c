// SPDX-License-Identifier: MIT
#include "usage.h"

#include <glob.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TASKS "/proc/self/task/"

/* The sum of the numbers after @key, or with NULL the count of lines. */
static long scan(const char *path, const char *key)
{
	FILE *file = fopen(path, "re");
	char line[4096];
	long total = 0;

	while (file && fgets(line, sizeof(line), file)) {
		const char *found = key ? strstr(line, key) : NULL;

		total += found ? strtol(found + strlen(key), NULL, 10) : !key;
	}
	if (file)
		fclose(file);
	return total;
}

static glob_t list(const char *pattern)
{
	glob_t found;

	if (glob(pattern, 0, NULL, &found))
		abort();
	return found;
}

struct usage usage_now(void)
{
	glob_t descriptors = list("/proc/self/fd/*"), threads = list(TASKS "*/status");
	struct usage usage = {
		.descriptors = (long)descriptors.gl_pathc,
		.threads = (long)threads.gl_pathc,
		.mappings = scan("/proc/self/maps", NULL),
		.resident_kib = scan("/proc/self/status", "VmRSS:"),
		.heap_kib = (long)(mallinfo2().uordblks >> 10),
	};

	for (size_t i = 0; i < threads.gl_pathc; i++) {
		if (strtol(threads.gl_pathv[i] + strlen(TASKS), NULL, 10) != getpid())
			usage.wakeups += scan(threads.gl_pathv[i], "ctxt_switches:");
	}
	globfree(&threads);
	globfree(&descriptors);
	return usage;
}
