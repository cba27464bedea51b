/* SPDX-License-Identifier: MIT */
/*
 * Includes the file that FOR_INTEGERS names once for each integer type, the file that FOR_FLOATS
 * names for float and for double, and the one that FOR_HALF names for half, with T naming the type.
 */
#include "library.h"

#ifdef FOR_INTEGERS
#define FLOATING 0
#define T char
#include FOR_INTEGERS
#undef T
#define T uchar
#include FOR_INTEGERS
#undef T
#define T short
#include FOR_INTEGERS
#undef T
#define T ushort
#include FOR_INTEGERS
#undef T
#define T int
#include FOR_INTEGERS
#undef T
#define T uint
#include FOR_INTEGERS
#undef T
#define T long
#include FOR_INTEGERS
#undef T
#define T ulong
#include FOR_INTEGERS
#undef T
#undef FLOATING
#endif

#ifdef FOR_FLOATS
#define FLOATING 1
#define T float
#include FOR_FLOATS
#undef T
#define T double
#include FOR_FLOATS
#undef T
#undef FLOATING
#endif

#ifdef FOR_HALF
#define FLOATING 1
#define T half
#include FOR_HALF
#undef T
#undef FLOATING
#endif
