// SPDX-License-Identifier: MIT
#include "draw.h"

static const uint8_t *next, *end;

void draw_from(const uint8_t *data, size_t size)
{
	next = data;
	end = data + size;
}

bool draw_has_more(void)
{
	return next != end;
}

const uint8_t *draw_mark(void)
{
	return next;
}

void draw_rewind(const uint8_t *mark)
{
	next = mark;
}

unsigned int draw(unsigned int count)
{
	return draw_has_more() ? *next++ % count : 0;
}

bool draw_rarely(void)
{
	return draw(32) == 31;
}

uint64_t draw_amount(void)
{
	unsigned int byte = draw(256);

	if (byte < 192)
		return byte < 128 ? byte % 4 : byte - 128;
	return (2ull << (byte - 192)) + draw(3) - 1;
}

uint64_t draw_duration(void)
{
	unsigned int order = draw(32);

	return order < 16 ? 0 : 1000ull << (order - 16);
}
