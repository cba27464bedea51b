/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_CAP_H
#define HALTER_CAP_H

#include <linux/types.h>

#include "halter_accel.h"

#define HALTER_NR_RESOURCES (HALTER_RESOURCE_MEMORY + 1)

struct halter_client;

/* So much of each &enum drm_halter_resource. */
struct halter_amounts {
	u64 of[HALTER_NR_RESOURCES];
};

void halter_cap_init(struct halter_client *client);
struct halter_amounts halter_cap_cost_of_jobs(u64 nr_jobs, u64 nr_links);
bool halter_cap_could_admit(const struct halter_client *client, const struct halter_amounts *cost);

/* These need the device lock. */
u64 halter_cap_used(const struct halter_client *client, u32 resource);
int halter_cap_check(const struct halter_client *client, const struct halter_amounts *cost);
int halter_cap_charge(struct halter_client *client, const struct halter_amounts *cost);
void halter_cap_uncharge(struct halter_client *client, const struct halter_amounts *cost);

#endif
