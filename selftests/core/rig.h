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

/* Counts the reports that the listener gets. */
static sem_t heard;

static void note_report(struct core_listener *listener, const char *text)
{
	sem_post(&heard);
}

FIXTURE(rig)
{
	const struct core_device *device;
	struct core_listener listener;
	struct core_submit submit;
	struct core_event *event, *gate;
	struct core_ref refs[100], *holds[100];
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

/* Makes later commands wait for a new event of the host's. */
static inline int close_gate(FIXTURE_DATA(rig) * self)
{
	self->submit.waits = &self->gate;
	self->submit.wait_count = 1;
	return core_event_create(self->device, &self->gate);
}

#endif
