/* SPDX-License-Identifier: MIT */
/* What the parts of the simulation need of each other, and scenarios do not. */
#ifndef SIM_INTERNAL_H
#define SIM_INTERNAL_H

#include <errno.h>

#include "kmod/ioctl.h"
#include "meter.h"
#include "sim.h"

#define try_ioctl(client, name, args)                                   \
	({                                                              \
		meter_enter(METER_INSIDE);                              \
		int ret_ = halter_##name##_ioctl((client)->file, args); \
                                                                        \
		meter_enter(METER_OUTSIDE);                             \
		ret_;                                                   \
	})

/* Whether it succeeded. It may fail only because the client is dead. */
#define do_ioctl(client, name, args) client_check(client, #name, try_ioctl(client, name, args))

#define JOB_FORMAT "job %llu (flags %#x) of client %u, queue %u"
#define JOB_NAME(job) \
	(job)->seqno, (job)->model.flags, (job)->queue->client->id, (job)->queue->index

bool client_check(struct client *client, const char *call, int ret);

/* The area at @offset. It lasts as long as its object. */
const void *client_map(struct client *client, u64 offset);

bool executor_create(struct executor *executor, struct client *client, u32 cu);

/* Serves @queue until it has retired @seqno. */
void guest_serve(struct executor *guest, struct queue *queue, u64 seqno);

/* A thread that reads the notices of the client that is its argument. */
void notices_main(void *argument);
void queue_free(struct queue *queue);

static inline void job_excuse(struct job *job, u32 error)
{
	job->excuses |= 1u << error;
}

/*
 * How much later than it happened a thing may be seen, or the scheduler may act on a timer. With
 * races the lock takes time, and every CU may be waiting for it.
 */
#define LATE_NS (2 * WATCH_PERIOD_NS + 20 * sim.options.race_ns * sim.options.nr_cus)

/* When the lease is revoked, or NEVER and more. */
static inline u64 lease_expiry(const struct executor *holder)
{
	return holder->stop_ns + GRACE_NS;
}

#define trace(...) (sim.traced ? machine_log(__VA_ARGS__) : (void)0)

/* audit.c: the checks at each event. */
void audit_grant(struct executor *executor, const struct drm_halter_executor_next *slice);
void audit_unit(struct job *job, u64 unit);
void audit_release(struct executor *executor, u64 handed_back);
void audit_notice(struct job *job);

/* watch.c: the checks of what must not last. */
#define WATCH_PERIOD_NS (50 * US)

void watch_main(void *unused);

#endif
