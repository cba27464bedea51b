/* SPDX-License-Identifier: MIT */
/* Names for the places from which the application calls. */
#ifndef HALTER_CORE_SITE_H
#define HALTER_CORE_SITE_H

#include <stddef.h>

/* Writes where the call that returns to @address is, as well as symbols allow; or else "". */
void core_describe_site(char *text, size_t size, const void *address);

/*
 * The same, with the file and the line if addr2line is installed and finds them. The first call for
 * an address takes some milliseconds.
 */
void core_describe_source(char *text, size_t size, const void *address);

#endif
