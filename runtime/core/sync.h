/* SPDX-License-Identifier: MIT */
/*
 * Syncs: events that belong to no one command. The host and the commands of lists signal, reset and
 * wait for them, any number of times. A command judges a wait when it reaches it.
 *
 * Calls on a forked child's inherited syncs give -ENODEV.
 */
#ifndef HALTER_CORE_SYNC_H
#define HALTER_CORE_SYNC_H

#include "core/origin.h"
#include "core/ref.h"

/* A timeout that never runs out. */
#define CORE_FOREVER UINT64_MAX

struct core_sync;

/* Numbered places for syncs that several processes use. Only the module has them. */
struct core_sync_pool;

#define CORE_MAX_POOL_SYNCS 65536

/* Both give -EOPNOTSUPP on the embedded device. @fd stays the caller's. */
int core_sync_pool_create(uint32_t count, struct core_sync_pool **pool);
int core_sync_pool_import(int fd, struct core_sync_pool **pool);

/* Returns a descriptor for core_sync_pool_import(), which the caller closes. */
int core_sync_pool_export(struct core_sync_pool *pool);
uint32_t core_sync_pool_count(const struct core_sync_pool *pool);
/* Its syncs hold it. */
void core_sync_pool_put(struct core_sync_pool *pool);

/* How the programmer knows a sync. See struct core_fence_facts. */
struct core_sync_name {
	enum core_fence_kind kind;
	const void *handle;
	const void *pool;
	uint32_t index;
	struct core_call creation;
};

/*
 * With no @pool the sync is new and pending. Otherwise it is the one at @name's index there, in
 * whatever state that is.
 */
int core_sync_create(struct core_sync_pool *pool, const struct core_sync_name *name,
		     struct core_sync **result);

/*
 * Gives up the creator's reference, after which the host cannot signal it. Commands that wait for
 * it fail, unless it is shared or another command is to signal it.
 */
void core_sync_destroy(struct core_sync *sync, struct core_call call);

struct core_ref *core_sync_ref(struct core_sync *sync);

int core_sync_signal(struct core_sync *sync, struct core_call call);
int core_sync_reset(struct core_sync *sync, struct core_call call);

/*
 * Returns 0 once it is signalled, -ETIME if it is still pending after @timeout_ns, which may be
 * zero, and -EIO if it has failed. A failure lasts until a reset, and its cause is in the log.
 */
int core_sync_wait(struct core_sync *sync, struct core_call call, uint64_t timeout_ns);

/* When its signaller began and ended, by core_device_time(). A core_task may ask. */
struct core_span_ns {
	uint64_t start, end;
};

struct core_span_ns core_sync_times(const struct core_sync *sync);

#endif
