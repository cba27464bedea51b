/* SPDX-License-Identifier: MIT */
/* The formats of OpenCL C's printf(). */
#ifndef HALTER_CORE_CONVERSION_H
#define HALTER_CORE_CONVERSION_H

#include "compiler/abi.h"

/* The most that one call prints, with a NUL. */
#define CORE_CONVERSION_BYTES (64u << 10)

/* Returns the length of @text; or -1 if it is too long, or the format does not fit the arguments. */
int core_convert(char text[CORE_CONVERSION_BYTES], const char *format,
		 const struct halter_print_arg *args, const uint64_t *words);

#endif
