/* SPDX-License-Identifier: MIT */
/* What every fuzzer has. A broken rule is a failed assert(). */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

/* Each fuzzer defines these two. The second gives its first inputs to seed(). */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
void write_seeds(void);

void seed(const void *data, size_t size);

/* Copies, for free(), with no slack in which an overrun could hide. */
void *copy_bytes(const void *data, size_t size);
char *copy_text(const void *data, size_t size);

/* Reads a string to its end, for the sanitizer to see. */
void touch_text(const char *text);

#endif
