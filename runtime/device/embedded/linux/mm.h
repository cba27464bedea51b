/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_MM_H
#define HALTER_STANDIN_MM_H

#include <unistd.h>

#include <linux/types.h>

#define PAGE_SIZE ((size_t)getpagesize())
#define PAGE_ALIGN(size) (((size) + PAGE_SIZE - 1) & ~(PAGE_SIZE - 1))

/* A sandbox may not tell. */
static inline unsigned long totalram_pages(void)
{
	long pages = sysconf(_SC_PHYS_PAGES);

	return pages > 0 ? (size_t)pages : SIZE_MAX / PAGE_SIZE;
}

#endif
