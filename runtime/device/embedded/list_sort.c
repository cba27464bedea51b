// SPDX-License-Identifier: MIT

#include <linux/list_sort.h>

/* A merge sort, whose depth is the logarithm of the length. */
void list_sort(void *context, struct list_head *head, list_cmp_func_t compare)
{
	struct list_head *at;
	LIST_HEAD(front);

	if (list_empty(head) || list_is_singular(head))
		return;

	/* Take one from the front for each that is passed from the back, until they meet. */
	for (at = head->prev; at != head && at != head->next; at = at->prev)
		list_move_tail(head->next, &front);
	list_sort(context, &front, compare);
	list_sort(context, head, compare);

	for (at = head->next; !list_empty(&front);) {
		if (at != head && compare(context, front.next, at) > 0)
			at = at->next;
		else
			list_move_tail(front.next, at);
	}
}
