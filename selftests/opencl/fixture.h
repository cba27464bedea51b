/* SPDX-License-Identifier: MIT */
/* The harness, with a fixture named cl that holds an open rig. */
#ifndef HALTER_SELFTESTS_OPENCL_FIXTURE_H
#define HALTER_SELFTESTS_OPENCL_FIXTURE_H

#include <kselftest_harness.h>

#include "support.h"

/* An emulated guest may have to compile. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 300

#define OUT_OF_ORDER CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
#define LIMITED CL_QUEUE_KERNEL_TIMEOUT_COMPUTE_UNIT_TI
#define WAIT_LIST_FAILED CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST

/* The answer of clGet@what@Info(), which must have the size of @type. */
#define QUERY(type, what, ...)                                                         \
	({                                                                             \
		size_t size_;                                                          \
		type answer_;                                                          \
		CHECK(clGet##what##Info(__VA_ARGS__, sizeof(type), &answer_, &size_)); \
		EXPECT_EQ(sizeof(type), size_);                                        \
		answer_;                                                               \
	})

/* The same for a string, which lasts until the next one. */
#define QUERY_TEXT(what, ...)                                                                  \
	({                                                                                     \
		size_t size_;                                                                  \
		CHECK(clGet##what##Info(__VA_ARGS__, sizeof(self->text), self->text, &size_)); \
		EXPECT_EQ(strlen(self->text) + 1, size_);                                      \
		self->text;                                                                    \
	})

/* @call returns @code, and tells the context's callback a @cause. */
#define EXPECT_REFUSED(code, cause, call)                  \
	do {                                               \
		EXPECT_EQ(code, call);                     \
		EXPECT_TRUE(rig_heard(&self->rig, cause)); \
	} while (0)

/* The same for a @call that makes something, and stores its error in self->status. */
#define EXPECT_NOT_MADE(code, cause, call)                 \
	do {                                               \
		EXPECT_EQ(NULL, call);                     \
		EXPECT_REFUSED(code, cause, self->status); \
	} while (0)

FIXTURE(cl)
{
	struct rig rig;
	cl_int status;
	char text[1024];
};

#ifndef QUEUE_PROPERTIES
#define QUEUE_PROPERTIES 0
#endif

FIXTURE_SETUP(cl)
{
	rig_open(&self->rig, QUEUE_PROPERTIES);
}

FIXTURE_TEARDOWN(cl)
{
	rig_close(&self->rig);
}

#endif
