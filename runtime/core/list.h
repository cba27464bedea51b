/* SPDX-License-Identifier: MIT */
/*
 * Lists of commands, which run in order. A list is recorded once and executed any number of times;
 * an immediate one submits each command as it is appended. A list may be changed, reset or
 * destroyed at any time, which leaves alone what has been submitted.
 *
 * Beside the errors of command.h and work.h, a call gives -EDEADLK if it would close a ring and the
 * user has asked for refusal. A ring is reported either way. A submission gives -EMSGSIZE if
 * it has more commands or syncs than the device takes at once.
 */
#ifndef HALTER_CORE_LIST_H
#define HALTER_CORE_LIST_H

#include "core/queue.h"
#include "core/sync.h"
#include "core/work.h"

struct core_heap;
struct core_list;

/* All of a command but its work. Core holds the syncs and @holds for as long as it needs them. */
struct core_entry {
	struct core_call call;
	struct core_sync *const *waits;
	unsigned int wait_count;
	struct core_sync *reset; /* these two may be NULL */
	struct core_sync *signal;
	struct core_ref *const *holds; /* NULL entries are skipped */
	unsigned int hold_count;
	struct core_heap *heap; /* NULL, or the queue's owner's, which each execution pins */
};

/*
 * Reports call it @handle. @listener and @queue may be NULL, and otherwise outlast it. With a queue,
 * which is in order, the list is immediate.
 * There a command fails unrun after one that has failed, until a wait has returned that failure.
 */
int core_list_create(const struct core_device *device, struct core_listener *listener,
		     const void *handle, struct core_queue *queue, struct core_list **result);
void core_list_destroy(struct core_list *list);
void core_list_reset(struct core_list *list);

/* How many commands have been appended, which is the position of the last. */
uint64_t core_list_length(struct core_list *list);

/* Appends one command, which does @count works in turn. With none it only waits and signals. */
int core_list_append(struct core_list *list, const struct core_entry *entry,
		     const struct core_work *works, unsigned int count);

/* Appends to an immediate list one command, which does all that @lists hold. */
int core_list_append_lists(struct core_list *list, const struct core_entry *entry,
			   struct core_list *const *lists, unsigned int count);

/* Gives @list, which is new and not immediate, the commands of @original. */
int core_list_clone(struct core_list *list, struct core_list *original);

/*
 * These change recorded commands, in the call that @entry names. Each takes of @entry only what it
 * changes. A ring is found at execution, since it may be only a stage in a series of changes.
 */
int core_list_set_waits(struct core_list *list, uint64_t position, const struct core_entry *entry);
int core_list_set_signal(struct core_list *list, uint64_t position, const struct core_entry *entry);

struct core_change {
	uint64_t position; /* of a command that has one work */
	struct core_entry entry;
	struct core_work work;
};

/* Changes work and holds, for all or none. */
int core_list_set_works(struct core_list *list, const struct core_change *changes,
			unsigned int count);

/*
 * Submits the lists to an in-order queue, whole or not at all. After a failure the rest of them
 * fails unrun. @fence, which may be NULL, is made pending if it is signalled, and signalled last.
 */
int core_list_execute(struct core_queue *queue, struct core_call call,
		      struct core_list *const *lists, unsigned int count, struct core_sync *fence);

#endif
