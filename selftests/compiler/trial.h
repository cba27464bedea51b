/* SPDX-License-Identifier: MIT */
/* One random kernel against the interpreter, in a process of its own, since it may crash. */
#ifndef HALTER_SELFTESTS_COMPILER_TRIAL_H
#define HALTER_SELFTESTS_COMPILER_TRIAL_H

#include <sys/types.h>

#include "driver.h"

/* It lies in memory that the process shares with its parent. */
struct trial {
	const struct model *model;
	bool at_every_width, through_opencl;
	pid_t process;

	char doing[256];
	unsigned long codes;
	unsigned long narrowed; /* codes that did not get the width that was asked for */
	struct preemptions preemptions;
};

/* The process exits with 0 if all agrees. */
void trial_start(struct trial *trial, bool is_quiet);

/* A kernel then has no width. */
bool trial_is_on_gpu(void);

#endif
