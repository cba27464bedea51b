/* SPDX-License-Identifier: MIT */
#ifndef HALTER_SELFTESTS_BUILTINS_INPUTS_H
#define HALTER_SELFTESTS_BUILTINS_INPUTS_H

#include "number.h"

/* No type has more pairs of edge values. */
#define EDGE_PAIRS 4096

/*
 * Fills arrays of @count elements, the same on every run. They end with every pair of edge values
 * in @x and @y, which also pairs each @x with every edge of @n. The rest is random.
 */
void make_inputs(const struct type *type, size_t count, void *x, void *y, void *z, int *n);

#endif
