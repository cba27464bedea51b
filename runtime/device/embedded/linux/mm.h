/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_MM_H
#define HALTER_STANDIN_MM_H

#include <unistd.h>

#include <linux/types.h>

#define PAGE_SIZE ((size_t)getpagesize())
#define PAGE_ALIGN(size) (((size) + PAGE_SIZE - 1) & ~(PAGE_SIZE - 1))

/* Nothing is pinned here, and all is the process's own, so the machine's size sets no cap. */
static inline unsigned long totalram_pages(void)
{
	return SIZE_MAX / PAGE_SIZE;
}

#endif
