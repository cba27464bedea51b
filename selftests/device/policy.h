/* SPDX-License-Identifier: MIT */
/* The fixture, with the scheduler's default times. */
#ifndef HALTER_SELFTESTS_DEVICE_POLICY_H
#define HALTER_SELFTESTS_DEVICE_POLICY_H

#include "fixture.h"

#define QUANTUM MS
#define GRACE (20 * MS)

#endif
