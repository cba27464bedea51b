/* SPDX-License-Identifier: MIT */
/*
 * Commands. Each call copies all that it is given, other than the memory to be worked on, and
 * returns without waiting, unless the device is full. Any may fail with -ENOMEM; with -ENOSPC when
 * the full device has finished nothing for the grace period; with -ECANCELED when the queue has been
 * aborted; with -EMSGSIZE when more than CORE_MAX_WAITS of its waits are outstanding; or with
 * -ENODEV when the device is lost, as it is to a forked child's inherited queue.
 *
 * A command retires after it has ended, whether or not anything waits for it: its report goes to
 * the listener, and it drops what it holds.
 */
#ifndef HALTER_CORE_COMMAND_H
#define HALTER_CORE_COMMAND_H

#include "core/event.h"
#include "core/queue.h"
#include "core/ref.h"
#include "core/work.h"

#define CORE_MAX_WAITS 262143

/* What all commands have in common. */
struct core_submit {
	struct core_queue *queue;
	/* For reports: the name of the API call, a string constant, and its return address. */
	const char *call;
	const void *call_site;
	/* The command runs after these, and fails unrun if one fails. Queue order fails nothing. */
	struct core_event *const *waits;
	unsigned int wait_count;
	/* Core takes a reference on each until the command retires. NULL entries are skipped. */
	struct core_ref *const *holds;
	unsigned int hold_count;
	/* If not NULL, gets a reference to the command's event. */
	struct core_event **event;
};

int core_enqueue_dispatch(const struct core_submit *submit, const struct core_dispatch *dispatch);
int core_enqueue_copy(const struct core_submit *submit, const struct core_copy *copy);

/* @pattern_size must also divide @size. */
int core_enqueue_fill(const struct core_submit *submit, void *to, size_t size, const void *pattern,
		      size_t pattern_size);

/*
 * What a command with no work does in an out-of-order queue, beyond its wait list. With neither
 * flag it is ordered as any other command is, which suits a map or a migration.
 */
#define CORE_AFTER_EARLIER (1u << 0) /* it waits for all earlier commands: a marker */
#define CORE_BEFORE_LATER (1u << 1) /* all later commands wait for it: a barrier */

int core_enqueue_nop(const struct core_submit *submit, unsigned int order);

/*
 * The application's own code as a command. It runs on a thread of its own, which the callback
 * thread starts, and holds no unit. Once it has begun, a cancellation does nothing, and an abort
 * ends its command but not the code.
 */
struct core_errand {
	struct core_ref ref; /* core holds it until @run has returned, or can no longer be called */
	void (*run)(struct core_errand *errand);
};

int core_enqueue_errand(const struct core_submit *submit, struct core_errand *errand);

#endif
