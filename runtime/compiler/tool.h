/* SPDX-License-Identifier: MIT */
/* Running other programs. Their files are in memory, so nothing is left behind on disk. */
#ifndef HALTER_COMPILER_TOOL_H
#define HALTER_COMPILER_TOOL_H

#include "util.h"

struct scratch {
	int fd;
	const char *path; /* valid in a tool too */
};

struct scratch scratch_new(struct bytes contents);
struct bytes scratch_read(struct scratch file);

/* Runs @argv on @input, with its messages in our log. Returns its output; no data if it failed. */
struct bytes tool_run(const struct list *argv, struct bytes input);

/* The same for a tool that answers bad input with a crash, which is then a mere failure. */
struct bytes tool_try(const struct list *argv, struct bytes input);

#endif
