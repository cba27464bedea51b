/* SPDX-License-Identifier: MIT */
/* An input as a sequence of choices. Zero is always the plain one, and all are zero at the end. */
#ifndef FUZZ_DRAW_H
#define FUZZ_DRAW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void draw_from(const uint8_t *data, size_t size);
bool draw_has_more(void);

/* What is drawn after a rewind is what was drawn after its mark. */
const uint8_t *draw_mark(void);
void draw_rewind(const uint8_t *mark);

/* Below @count, which is at most 256. */
unsigned int draw(unsigned int count);

/* True for one byte in 32. */
bool draw_rarely(void);

/* Mostly small, and otherwise a power of two or next to one, up to UINT64_MAX. */
uint64_t draw_amount(void);

/* Nanoseconds: zero, or from a microsecond to more than a lease's grace. */
uint64_t draw_duration(void);

#endif
