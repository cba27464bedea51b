/* SPDX-License-Identifier: MIT */
/* What the tests share: settings, and the commonest clients and jobs. */
#ifndef SIM_SCENARIO_H
#define SIM_SCENARIO_H

#include "kselftest_harness.h"
#include "sim.h"

/* From a stop word being set to the next slice running, for clients of the ordinary kind. */
#define SWITCH_NS (DEFAULT_POLL_NS + DEFAULT_WAKE_NS + 50 * US)

/* By when newcomers have used up their credit. */
#define SETTLE_NS (2 * CREDIT_NS)

#define UNIT_NS (100 * US)
#define HUGE_JOB ((struct job_model){ .units = MANY_UNITS, .unit_ns = UNIT_NS })
#define ENDLESS_JOB ((struct job_model){ .units = sim.options.nr_cus, .unit_ns = ENDLESS_NS })
#define BOUNDLESS_JOB ((struct job_model){ .units = MANY_UNITS, .unit_ns = ENDLESS_NS })
#define TINY_JOB ((struct job_model){ .units = 1, .unit_ns = 10 * US })

#define EXPECT_BETWEEN(low, value, high) \
	do {                             \
		u64 value_ = (value);    \
                                         \
		EXPECT_LE(low, value_);  \
		EXPECT_GE(high, value_); \
	} while (0)

static inline u64 setting(const char *name, u64 otherwise)
{
	const char *text = getenv(name);
	char *end;
	u64 value;

	if (!text)
		return otherwise;
	value = strtoull(text, &end, 10);
	require(*text && !*end, "%s is not a number", name);
	return value;
}

#define DEVICE_VARIANT(fixture, n)            \
	FIXTURE_VARIANT_ADD(fixture, cus_##n) \
	{                                     \
		.nr_cus = (n)                 \
	}

static inline struct client *plain_client(void)
{
	return client_create((struct client_model){});
}

static inline struct queue *plain_queue(struct client *client)
{
	return queue_create(client, HALTER_PRIORITY_NORMAL, 0);
}

/* A new queue that has one job. */
static inline struct queue *busy_queue(struct client *client, s32 priority, struct job_model job)
{
	struct queue *queue = queue_create(client, priority, 0);

	job_submit(queue, job);
	return queue;
}

/* What @ran_ns is of all that the device can do in @ns, in thousandths. */
static inline u64 per_mille(u64 ran_ns, u64 ns)
{
	return 1000 * ran_ns / (ns * sim.options.nr_cus);
}

#endif
