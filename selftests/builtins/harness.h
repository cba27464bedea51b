/* SPDX-License-Identifier: MIT */
/* The harness, for tests that sweep. */
#ifndef HALTER_SELFTESTS_BUILTINS_HARNESS_H
#define HALTER_SELFTESTS_BUILTINS_HARNESS_H

#include "kselftest_harness.h"
#include "sweep.h"

/* Seconds. A long run compiles thousands of overloads in one test. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 1200

/* A test whose body is a list of calls, as sweep.h describes. */
#define SWEEP(name, set, one_in)                                \
	static sweep_fn name##_calls;                           \
	TEST(name##_match)                                      \
	{                                                       \
		EXPECT_EQ(0, sweep(name##_calls, set, one_in)); \
	}                                                       \
	static void name##_calls(struct sweep *s, long double x, long double y, long double z)

#endif
