/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_MM_H
#define HALTER_STANDIN_MM_H

#include <unistd.h>

#include <linux/types.h>

#define PAGE_SIZE ((size_t)getpagesize())
#define PAGE_ALIGN(size) (((size) + PAGE_SIZE - 1) & ~(PAGE_SIZE - 1))

#endif
