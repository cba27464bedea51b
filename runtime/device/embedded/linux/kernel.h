/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_KERNEL_H
#define HALTER_STANDIN_KERNEL_H

#include <assert.h>

#include <linux/atomic.h>
#include <linux/types.h>

#define container_of(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))
#define u64_to_user_ptr(address) ((void *)(uintptr_t)(address))
#define WARN_ON(condition) assert(!(condition))

#endif
