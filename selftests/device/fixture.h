/* SPDX-License-Identifier: MIT */
/* The fixture "device" runs each test on both devices, with the global rig open. */
#ifndef HALTER_SELFTESTS_DEVICE_FIXTURE_H
#define HALTER_SELFTESTS_DEVICE_FIXTURE_H

#include "kselftest_harness.h"
#include "rig.h"

/* clang-format off */
FIXTURE(device) {
};

FIXTURE_VARIANT(device) {
	enum halter_device_kind kind;
};

FIXTURE_VARIANT_ADD(device, embedded) {
	.kind = HALTER_DEVICE_EMBEDDED,
};

FIXTURE_VARIANT_ADD(device, module) {
	.kind = HALTER_DEVICE_MODULE,
};

/* clang-format on */

FIXTURE_SETUP(device)
{
	if (variant->kind == HALTER_DEVICE_MODULE && !module_is_expected())
		SKIP(return, "HALTER_DEVICE is not module");
	rig = rig_open(variant->kind);
}

FIXTURE_TEARDOWN(device)
{
	rig_close(rig);
}

#endif
