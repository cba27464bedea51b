/* SPDX-License-Identifier: MIT */
/* Files and lines for addresses in the application. */
#ifndef HALTER_CORE_SOURCE_H
#define HALTER_CORE_SOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * Writes "FUNCTION (FILE:LINE)" for @offset in the object at @path, or else leaves @text alone.
 * A place in a kernel has no function.
 * The calls for one report add the time that they take to one @spent_ns, which is bounded. A place
 * for which there was no time stays without a line, so that a repeat has the same text.
 */
void core_source_line(char *text, size_t size, const char *path, size_t offset, bool is_kernel,
		      uint64_t *spent_ns);

#endif
