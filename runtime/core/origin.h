/* SPDX-License-Identifier: MIT */
/*
 * The facts by which a report names a command or an event as the programmer knows it. They are
 * plain values, which stay good when what they describe has gone: a handle is only ever printed.
 */
#ifndef HALTER_CORE_ORIGIN_H
#define HALTER_CORE_ORIGIN_H

#include <stdbool.h>
#include <stdint.h>

struct core_event;
struct core_listener;
struct core_session;

#define CORE_ORIGIN_NAME_SIZE 128

/* A call of the application's. */
struct core_call {
	const char *name; /* a string constant, or NULL if there was no such call */
	const void *site; /* its return address */
};

/*
 * Names the call in which this thread waits or polls from now on, where core is not told of it.
 * @listener hears of a stall that involves no command.
 */
void core_set_host_call(struct core_call call, const struct core_listener *listener);

/* A command; or with neither @list nor @queue, something that the host did itself. */
struct core_origin {
	struct core_call call; /* that appended or enqueued it */
	struct core_call update; /* that last changed it in its list, if any has */
	const void *list; /* the API's handle, if it was appended to a list */
	const void *queue; /* the API's handle, if it went to a queue other than its list's own */
	uint64_t position; /* from 1: among the calls that appended to @list, or else to @queue */
	struct core_call execution; /* that submitted @list, unless that is immediate */
	uint64_t submitted_ns; /* by core_device_time(); 0 unless it was submitted from a list */
	/* Its wait in a ring that was reported as @list was recorded: a core_wait_key(), or 0. */
	uint64_t ring_wait;
	char kernel[CORE_ORIGIN_NAME_SIZE]; /* or "" */
};

static inline uint64_t core_wait_key(uint32_t pool, uint32_t index)
{
	return (uint64_t)pool << 32 | index;
}

enum core_fence_kind {
	CORE_FENCE_COMMAND, /* the end of a command */
	CORE_FENCE_USER, /* an event that only the host can end, and only once */
	CORE_FENCE_EVENT, /* a resettable event of a pool */
	CORE_FENCE_SUBMISSION, /* the end of a submission of lists */
};

struct core_fence_facts {
	enum core_fence_kind kind;
	const void *handle; /* the API's, or NULL if it has none */
	const void *pool; /* the API's handle, for CORE_FENCE_EVENT */
	uint32_t index; /* in @pool */
	bool is_shared; /* with other processes */
	bool is_pending;
	struct core_call creation;
	/* A command that would signal it, in a list that exists and is not being executed. */
	struct core_origin recorded;
	bool recorded_has_run; /* that list has been executed before */
};

/* @command has not retired. Takes no lock. */
void core_command_origin(const struct core_event *command, struct core_origin *origin);

/*
 * Describes the fence that the device knows as @index of @pool, if this process still does. It
 * takes no queue's lock, and none that is held across a call of core/diagnosis.h.
 */
bool core_fence_facts(struct core_session *session, uint32_t pool, uint32_t index,
		      struct core_fence_facts *facts);

/*
 * Describes the ended command that last signalled that fence, or with @reset reset it. The device
 * gave its @cookie, but it may have retired since. Takes locks as core_fence_facts() does.
 */
bool core_sync_actor(struct core_session *session, uint32_t pool, uint32_t index, uint64_t cookie,
		     bool reset, struct core_origin *origin);

#endif
