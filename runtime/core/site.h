/* SPDX-License-Identifier: MIT */
/* Names for the places from which the application calls. */
#ifndef HALTER_CORE_SITE_H
#define HALTER_CORE_SITE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Writes where the call that returns to @address is, as well as symbols allow; or else "". */
void core_describe_site(char *text, size_t size, const void *address);

/* The same, with the file and the line if core_source_line() finds them. */
void core_describe_source(char *text, size_t size, const void *address, uint64_t *spent_ns);

/* The file and the line of a kernel's instruction at @code. Returns whether it has them. */
bool core_describe_line(char *text, size_t size, const char *code, uint64_t *spent_ns);

#endif
