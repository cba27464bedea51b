// SPDX-License-Identifier: MIT
/*
 * Every function that the headers declare is exported, so that any program links with -lhalter. Those
 * that no other file defines are these, which read no argument.
 */
#include "level_zero/absent.h"

#define ENTRY_POINT(name)                             \
	uint32_t ze##name(void);                      \
	__attribute__((weak)) uint32_t ze##name(void) \
	{                                             \
		return lz_unsupported("ze" #name);    \
	}

#include "entry_points.h"
