/* SPDX-License-Identifier: MIT */
/* Each test runs on devices of 2 and 13 CUs, and of whatever sizes its file adds. */
#ifndef SIM_FIXTURE_H
#define SIM_FIXTURE_H

#include "scenario.h"

FIXTURE(device){};

FIXTURE_VARIANT(device)
{
	u32 nr_cus;
};

DEVICE_VARIANT(device, 2);
DEVICE_VARIANT(device, 13);

FIXTURE_SETUP(device)
{
	sim_start(
		(struct sim_options){ .seed = setting("SIM_SEED", 1), .nr_cus = variant->nr_cus });
}

FIXTURE_TEARDOWN(device)
{
	sim_end();
}

#endif
