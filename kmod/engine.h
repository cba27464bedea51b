/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_ENGINE_H
#define HALTER_ENGINE_H

#include <linux/list.h>
#include <linux/types.h>

#include "cu.h"
#include "halter_accel.h"
#include "runqueue.h"
#include "throttle.h"

#define HALTER_MAX_ENGINES (1 + HALTER_MAX_ACCELERATORS)

struct halter_client;

/**
 * struct halter_engine - A set of like CUs.
 * @dev: Its device.
 * @cus: The CUs.
 * @nr_cus: Their number.
 * @nr_leases: How many are leased, by the priority of the client.
 * @unrivalled: The leased CUs for which nothing waits, and whose slices so have no quantum.
 * @throttle: Its resting queues.
 * @nr_clients: How many have a run queue on it.
 * @uuid: That of an accelerator.
 * @node: In &halter_dev.accelerators, unless it is the host.
 */
struct halter_engine {
	struct halter_dev *dev;
	struct halter_cu *cus;
	u32 nr_cus;
	u32 nr_leases[HALTER_LEVELS];
	struct list_head unrivalled;
	struct halter_throttle throttle;
	u32 nr_clients;
	u8 uuid[HALTER_UUID_SIZE];
	struct list_head node;
};

struct halter_engine *halter_engine_create(struct halter_dev *dev, u32 nr_cus);
void halter_engine_free(struct halter_engine *engine);

int halter_engine_open_host(struct halter_client *client);
void halter_engine_close_all(struct halter_client *client);

struct halter_runqueue *halter_engine_lookup(struct halter_client *client, u32 number);
struct halter_runqueue *halter_engine_runqueue(const struct halter_engine *engine,
					       const struct halter_client *client);

#endif
