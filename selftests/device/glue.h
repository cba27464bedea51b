/* SPDX-License-Identifier: MIT */
/* The fixture "glue" is for what only the module has. The global rig is open on rig_fd. */
#ifndef HALTER_SELFTESTS_DEVICE_GLUE_H
#define HALTER_SELFTESTS_DEVICE_GLUE_H

#include "kselftest_harness.h"
#include "rig.h"

static int rig_fd;

/* clang-format off */
FIXTURE(glue) {
};

FIXTURE_VARIANT(glue) {
};

FIXTURE_VARIANT_ADD(glue, module) {
};

/* clang-format on */

FIXTURE_SETUP(glue)
{
	if (!module_is_expected())
		SKIP(return, "HALTER_DEVICE is not module");
	rig_fd = next_descriptor();
	rig = rig_open(HALTER_DEVICE_MODULE);
}

FIXTURE_TEARDOWN(glue)
{
	rig_close(rig);
}

#endif
