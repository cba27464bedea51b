// SPDX-License-Identifier: MIT
/* What the compiler and its tools may use of the machine. The runtime limits their time. */
#include "limit.h"

#include <sys/resource.h>

#include "util.h"

/* Parsers and passes recurse as deeply as the program nests. Linux leaves room for twice this. */
#define STACK_BYTES (64 << 20)

/* Of a result, or a log. They are files in memory. */
#define FILE_BYTES (1 << 30)

static void set_limit(int resource, rlim_t value, bool may_rise)
{
	struct rlimit limit;

	if (getrlimit(resource, &limit))
		return;
	limit.rlim_cur = MIN(value, may_rise ? limit.rlim_max : limit.rlim_cur);
	setrlimit(resource, &limit);
}

void limit_process(void)
{
	set_limit(RLIMIT_CORE, 0, false);
	set_limit(RLIMIT_DATA, HALTER_CC_MEMORY_BYTES, false);
	set_limit(RLIMIT_FSIZE, FILE_BYTES, false);
	set_limit(RLIMIT_STACK, STACK_BYTES, true);
}
