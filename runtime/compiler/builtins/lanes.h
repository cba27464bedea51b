/* SPDX-License-Identifier: MIT */
/* For the templates of collective functions. ../across.h says what the compiler provides. */
#include "../across.h"
#include "library.h"

#ifndef T
#define LANES __attribute__((overloadable, convergent))

LANES ulong __halter_lanes_ballot(bool predicate);

/* A list applies X to a name in OpenCL C and to its operation, for the type T. */
#define ORDERED(name) (FLOATING || (T)(-1) < 0 ? ACROSS_SIGNED_##name : ACROSS_UNSIGNED_##name)
#define EACH_COMMON_OPERATION(X) X(add, ACROSS_ADD) X(min, ORDERED(MIN)) X(max, ORDERED(MAX))
#define EACH_BITWISE_OPERATION(X) X(and, ACROSS_AND) X(or, ACROSS_OR) X(xor, ACROSS_XOR)
#else
LANES T __halter_lanes_shuffle(T x, uint lane);
LANES T __halter_lanes_reduce(T x, int operation);
LANES T __halter_lanes_inclusive(T x, int operation);
LANES T __halter_lanes_exclusive(T x, int operation);
LANES T __halter_lanes_cluster(T x, int operation, uint size);
#endif
