/* SPDX-License-Identifier: MIT */
/* A text of several lines, in which only the writer can break a line. */
#ifndef HALTER_CORE_TEXT_H
#define HALTER_CORE_TEXT_H

#include <stdint.h>
#include <stdio.h>

/* It must not move between its beginning and its end. */
struct core_text {
	FILE *stream;
	char *data;
	size_t size;
	uint64_t source_ns; /* spent on finding the lines of its call sites */
	struct core_text *gist; /* or NULL; it gets all that is added, but no details */
};

void core_text_begin(struct core_text *text);

/* Appends as printf() does, with control characters escaped. */
void core_text_add(struct core_text *text, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* The same, for what differs between one mistake's repeats, such as an address. */
void core_text_detail(struct core_text *text, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Starts a new line, with @indent spaces. */
void core_text_break(struct core_text *text, int indent);

/* Returns the text, which the caller frees, or NULL if there was no memory. */
char *core_text_end(struct core_text *text);

#endif
