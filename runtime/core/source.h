/* SPDX-License-Identifier: MIT */
/* Files and lines for addresses in the application. */
#ifndef HALTER_CORE_SOURCE_H
#define HALTER_CORE_SOURCE_H

#include <stddef.h>

/* Writes "FUNCTION (FILE:LINE)" for @offset in the object at @path, or else leaves @text alone. */
void core_source_line(char *text, size_t size, const char *path, size_t offset);

#endif
