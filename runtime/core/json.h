/* SPDX-License-Identifier: MIT */
/* Strings in JSON. */
#ifndef HALTER_CORE_JSON_H
#define HALTER_CORE_JSON_H

#include <stdio.h>

/* Writes @length bytes of @text in quotes. A byte that is not valid UTF-8 becomes U+FFFD. */
void core_json_span(FILE *out, const char *text, size_t length);
void core_json_string(FILE *out, const char *text);

#endif
