/* SPDX-License-Identifier: MIT */
/* A fixture with a queue of each kind, whose reports go to the file "log". */
#ifndef HALTER_SELFTESTS_RIG_H
#define HALTER_SELFTESTS_RIG_H

#include "kselftest_harness.h"

#include <pthread.h>
#include <semaphore.h>

#include "core/command.h"
#include "core/util.h"
#include "scratch.h"

/* Both count how often they have been called. */
static sem_t released, heard;

static void note_release(struct core_ref *ref)
{
	sem_post(&released);
}

static void note_report(struct core_listener *listener, const char *text)
{
	sem_post(&heard);
}

FIXTURE(rig)
{
	const struct core_device *device;
	struct core_listener listener;
	struct core_submit submit;
	struct core_event *event;
};

FIXTURE_VARIANT(rig)
{
	unsigned int flags;
};

FIXTURE_VARIANT_ADD(rig, in_order){};
FIXTURE_VARIANT_ADD(rig, out_of_order){ .flags = CORE_QUEUE_OUT_OF_ORDER };

FIXTURE_SETUP(rig)
{
	scratch_enter();
	setenv("HALTER_LOG", "log", 1);
	setenv("HALTER_UNITS", "2", 1);
	sem_init(&released, 0, 0);
	sem_init(&heard, 0, 0);
	self->device = core_device_get();
	ASSERT_NE(NULL, self->device);
	self->listener.notify = note_report;
	self->submit.call = "enqueue";
	ASSERT_EQ(0, core_queue_create(self->device, variant->flags | CORE_QUEUE_PROFILING,
				       &self->listener, &self->submit.queue));
}

FIXTURE_TEARDOWN(rig)
{
	core_queue_destroy(self->submit.queue);
	scratch_remove();
}

/* Makes @ref one that posts to the semaphore above when it is released. */
static inline void init_counted(struct core_ref *ref)
{
	core_ref_init(ref, note_release);
}

#endif
