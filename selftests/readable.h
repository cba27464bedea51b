/* SPDX-License-Identifier: MIT */
#ifndef HALTER_SELFTESTS_READABLE_H
#define HALTER_SELFTESTS_READABLE_H

#include <stdbool.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Asks the kernel, past any sanitizer. */
static inline bool is_readable(const void *address)
{
	int ends[2];
	bool readable;

	if (pipe(ends))
		abort();
	readable = syscall(SYS_write, ends[1], address, 1) == 1;
	close(ends[0]);
	close(ends[1]);
	return readable;
}

#endif
