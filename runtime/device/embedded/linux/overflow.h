/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_OVERFLOW_H
#define HALTER_STANDIN_OVERFLOW_H

#include <linux/types.h>

/* Counts have 32 bits and sizes 64, so this cannot overflow. */
#define struct_size(pointer, member, count) \
	(sizeof(*(pointer)) + sizeof(*(pointer)->member) * (size_t)(count))

#endif
