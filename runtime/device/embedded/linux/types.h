/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_TYPES_H
#define HALTER_STANDIN_TYPES_H

#include_next <linux/types.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef __u8 u8;
typedef __u32 u32;
typedef __s32 s32;
typedef __u64 u64;
typedef __s64 s64;
typedef unsigned int gfp_t;

#ifndef __user
#define __user
#endif
#ifndef __counted_by
#define __counted_by(member)
#endif

#endif
