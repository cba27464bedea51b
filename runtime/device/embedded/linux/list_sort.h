/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_LIST_SORT_H
#define HALTER_STANDIN_LIST_SORT_H

#include <linux/list.h>

/* Positive if @a belongs after @b. */
typedef int (*list_cmp_func_t)(void *context, const struct list_head *a, const struct list_head *b);

void list_sort(void *context, struct list_head *head, list_cmp_func_t compare);

#endif
