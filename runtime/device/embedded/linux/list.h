/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_LIST_H
#define HALTER_STANDIN_LIST_H

#include <linux/kernel.h>

struct list_head {
	struct list_head *next, *prev;
};

#define LIST_HEAD_INIT(name) { &(name), &(name) }
#define LIST_HEAD(name) struct list_head name = LIST_HEAD_INIT(name)

static inline void list_join(struct list_head *before, struct list_head *after)
{
	before->next = after;
	after->prev = before;
}

static inline void INIT_LIST_HEAD(struct list_head *head)
{
	list_join(head, head);
}

static inline bool list_empty(const struct list_head *head)
{
	return head->next == head;
}

static inline bool list_is_singular(const struct list_head *head)
{
	return !list_empty(head) && head->next == head->prev;
}

static inline bool list_is_first(const struct list_head *node, const struct list_head *head)
{
	return node->prev == head;
}

static inline bool list_is_last(const struct list_head *node, const struct list_head *head)
{
	return node->next == head;
}

static inline void list_add(struct list_head *node, struct list_head *head)
{
	list_join(node, head->next);
	list_join(head, node);
}

static inline void list_add_tail(struct list_head *node, struct list_head *head)
{
	list_add(node, head->prev);
}

/* Poisons the node, as the kernel does, so that a misuse shows here too. */
static inline void list_del(struct list_head *node)
{
	list_join(node->prev, node->next);
	node->next = NULL;
	node->prev = NULL;
}

static inline void list_del_init(struct list_head *node)
{
	list_del(node);
	INIT_LIST_HEAD(node);
}

static inline void list_move_tail(struct list_head *node, struct list_head *head)
{
	list_join(node->prev, node->next);
	list_add_tail(node, head);
}

static inline void list_splice(const struct list_head *list, struct list_head *head)
{
	if (list_empty(list))
		return;
	list_join(list->prev, head->next);
	list_join(head, list->next);
}

static inline void list_splice_init(struct list_head *list, struct list_head *head)
{
	list_splice(list, head);
	INIT_LIST_HEAD(list);
}

static inline void list_splice_tail(const struct list_head *list, struct list_head *head)
{
	list_splice(list, head->prev);
}

#define list_entry(node, type, member) container_of(node, type, member)
#define list_first_entry(head, type, member) list_entry((head)->next, type, member)
#define list_last_entry(head, type, member) list_entry((head)->prev, type, member)
#define list_first_entry_or_null(head, type, member) \
	(list_empty(head) ? NULL : list_first_entry(head, type, member))
#define list_next_entry(at, member) list_first_entry(&(at)->member, typeof(*(at)), member)
#define list_prev_entry(at, member) list_last_entry(&(at)->member, typeof(*(at)), member)

#define list_for_each_entry_from(at, head, member) \
	for (; &(at)->member != (head); (at) = list_next_entry(at, member))

#define list_for_each_entry(at, head, member)                                               \
	for ((at) = list_first_entry(head, typeof(*(at)), member); &(at)->member != (head); \
	     (at) = list_next_entry(at, member))

#define list_for_each_entry_reverse(at, head, member)                                      \
	for ((at) = list_last_entry(head, typeof(*(at)), member); &(at)->member != (head); \
	     (at) = list_prev_entry(at, member))

#define list_for_each_entry_safe(at, after, head, member)                              \
	for ((at) = list_first_entry(head, typeof(*(at)), member);                     \
	     &(at)->member != (head) && ((after) = list_next_entry(at, member), true); \
	     (at) = (after))

#endif
