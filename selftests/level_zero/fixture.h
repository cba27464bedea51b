/* SPDX-License-Identifier: MIT */
/* The harness, with a fixture named ze that holds an open rig. */
#ifndef HALTER_SELFTESTS_LEVEL_ZERO_FIXTURE_H
#define HALTER_SELFTESTS_LEVEL_ZERO_FIXTURE_H

#include <kselftest_harness.h>

#include "support.h"

/* An emulated guest may have to compile. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 300

/*
 * @call returns ZE_RESULT_ERROR_@code, and its description has @cause. A validation layer refuses
 * some calls itself, with a code of its own choice and no description.
 */
#define EXPECT_REFUSED(code, cause, call)                      \
	do {                                                   \
		const ze_result_t result_ = (call);            \
		if (getenv("ZE_ENABLE_VALIDATION_LAYER")) {    \
			EXPECT_NE(ZE_RESULT_SUCCESS, result_); \
			break;                                 \
		}                                              \
		EXPECT_EQ(ZE_RESULT_ERROR_##code, result_);    \
		EXPECT_TRUE(rig_explained(&self->rig, cause)); \
	} while (0)

FIXTURE(ze)
{
	struct rig rig;
};

/* A test file may define this as statements that come before the driver starts: setenv(), say. */
#ifndef BEFORE_OPEN
#define BEFORE_OPEN
#endif

FIXTURE_SETUP(ze)
{
	BEFORE_OPEN;
	rig_open(&self->rig);
}

FIXTURE_TEARDOWN(ze)
{
	rig_close(&self->rig);
}

#endif
