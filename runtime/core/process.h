/* SPDX-License-Identifier: MIT */
/* Child processes that the application cannot see. */
#ifndef HALTER_CORE_PROCESS_H
#define HALTER_CORE_PROCESS_H

#include <stdint.h>

#include "core/file.h"

struct core_process_result {
	int status; /* as from wait() */
	struct core_blob output;
	struct core_blob errors;
};

/*
 * Runs the program at @argv[0] to its end, with @input as its standard input and no other of this
 * process's descriptors. It gets SIGALRM after @limit_ns, unless that is zero. Fails only if it
 * could not be run. The caller frees both blobs.
 */
int core_process_run(const char *const *argv, const void *input, size_t size, uint64_t limit_ns,
		     struct core_process_result *result);

#endif
