/* SPDX-License-Identifier: MIT */
/*
 * This process's client of the device, with its threads. A session is never ended: its threads
 * sleep when there is no work, and go with the process, whatever they are running.
 */
#ifndef HALTER_CORE_SESSION_H
#define HALTER_CORE_SESSION_H

#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

#include "core/device.h"
#include "device/device.h"

/* The engine whose units are this machine's CPUs. */
#define CORE_HOST_ENGINE 0

/* The executors that waiting threads borrow, of one engine. The session's lock guards them. */
struct core_guests {
	SLIST_HEAD(, core_executor) idle;
	unsigned int count;
};

struct core_session {
	struct halter_device *device;
	char reason[HALTER_DEVICE_REASON_SIZE]; /* which device this is, and why */
	unsigned int units;
	struct core_lane *(*lanes)[HALTER_SLOTS]; /* by CU and slot */
	/* Set in a forked child, which must touch none of the session's locks and mappings. */
	bool inherited;
	struct core_session *parent;

	/* What core_session_start() has started. */
	SLIST_HEAD(, core_executor) residents;
	unsigned int resident_count;
	bool has_callback_thread;

	/* The callback thread's: jobs that wake it, and whether a sweep has been asked for. */
	struct halter_device_queue watches;
	atomic_bool sweep_asked;
	atomic_bool is_swept; /* another sweep will come unasked */
	atomic_bool room_wanted; /* by a call that is held back, so the sweep's cost is no object */

	_Atomic uint64_t retirements; /* grows whenever commands retire */

	/* Read-locked during each slice of a list's command, and write-locked by a pause. */
	pthread_rwlock_t running;

	pthread_mutex_t log_lock; /* held while a failure or a finding is logged; taken first */
	struct halter_device_findings findings;
	uint64_t findings_read;
	_Atomic uint64_t findings_logged; /* the commands that so many name may have retired */

	STAILQ_HEAD(, core_letter) letters; /* reports that listeners have yet to hear */
	atomic_bool has_letters;

	pthread_mutex_t lock; /* guards what follows, and each event's callbacks */
	LIST_HEAD(, core_queue) queues;
	struct core_guests guests[1 + HALTER_MAX_ACCELERATORS]; /* by engine */
	SLIST_HEAD(, core_event) free_events;
	struct core_event_block *event_blocks;
	LIST_HEAD(, core_sync_pool) sync_pools;
};

/* Opens a client as the settings say. As halter_device_open(), it leaves the cause in @reason. */
int core_open_client(unsigned int units, struct halter_device **device,
		     char reason[HALTER_DEVICE_REASON_SIZE]);

/* These find the session, and open the device if need be. A failure is reported. */
int core_session_open(struct core_session **result);
/* This one also has its callback thread running. */
int core_session_start(struct core_session **result);
/* And this one the executors of @device too. */
int core_session_start_on(const struct core_device *device, struct core_session **result);

/* The session, if one is open. */
struct core_session *core_session_peek(void);

#endif
