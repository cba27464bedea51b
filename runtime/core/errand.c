// SPDX-License-Identifier: MIT
/*
 * An errand is two commands with no work, which are submitted together. The gate has the wait list,
 * and its end starts the thread. The second, whose event the caller gets, waits for the gate and
 * for the thread. So the device orders an errand as it does any other command.
 */
#include <errno.h>
#include <stdlib.h>

#include "core/callback.h"
#include "core/job.h"
#include "core/thread.h"
#include "core/util.h"

/* It has a reference on each. */
struct trip {
	struct core_errand *errand;
	struct core_event *command;
	struct core_event *returned; /* which the host signals */
	struct core_event *relayed; /* which follows that, and for which the command waits */
};

static void end_trip(struct trip *trip, bool failed)
{
	core_ref_put(&trip->errand->ref);
	if (trip->returned) {
		core_event_signal(trip->returned, failed);
		core_event_put(trip->returned);
	}
	if (trip->relayed)
		core_event_put(trip->relayed);
	if (trip->command)
		core_event_put(trip->command);
	free(trip);
}

static void *run_thread(void *data)
{
	struct trip *trip = data;

	trip->errand->run(trip->errand);
	end_trip(trip, false);
	return NULL;
}

static bool start_thread(struct trip *trip)
{
	core_callback_note_start(trip->command);
	if (core_thread_spawn("halter-host", run_thread, trip)) {
		core_report(NULL, CORE_REPORT_ERROR,
			    "%s: no thread can be started for the function", trip->command->call);
		return false;
	}
	return true;
}

/* Returns false if it has been cancelled or aborted. */
static bool begin(struct core_event *command)
{
	uint64_t errand_ns = 0;

	return !command->queue->aborted_ns &&
	       atomic_compare_exchange_strong(&command->errand_ns, &errand_ns, core_device_time());
}

static void pass_gate(void *data, enum core_status status)
{
	struct trip *trip = data;

	if (status != CORE_COMPLETE || !begin(trip->command) || !start_thread(trip))
		end_trip(trip, true);
}

static int submit_both(const struct core_submit *submit, const struct trip *trip,
		       struct core_event *gate, struct core_event *command)
{
	struct drm_halter_fence_op ops[] = { core_event_wait_op(gate),
					     core_event_wait_op(trip->relayed),
					     core_command_signal(command) };
	struct drm_halter_job jobs[2];

	gate->plan.grain = 1;
	command->plan.grain = 1;
	jobs[0] = core_command_job(gate);
	jobs[1] = core_command_job(command);
	jobs[1].fence_ops = HALTER_ARRAY(ops, CORE_COUNT(ops));
	for (int i = 0; i < 2 && submit->queue->flags & CORE_QUEUE_OUT_OF_ORDER; i++)
		jobs[i].flags |= HALTER_JOB_UNORDERED;
	command->submitted_ns = command->queued_ns;
	command->gate = gate;
	core_event_get(gate);
	core_event_get(command);
	return core_command_submit(submit, jobs, CORE_COUNT(jobs));
}

static int enqueue_both(const struct core_submit *submit, struct trip *trip)
{
	struct core_event *gate, *command;
	int err;

	err = core_command_create(submit, 0, NULL, &gate);
	if (err)
		return err;
	err = core_command_create(submit, 0, NULL, &command);
	if (err)
		goto discard_gate;
	err = submit_both(submit, trip, gate, command);
	if (err)
		goto discard_command;
	trip->command = command;
	return 0;

discard_command:
	core_command_discard(command);
discard_gate:
	core_command_discard(gate);
	return err;
}

int core_enqueue_errand(const struct core_submit *submit, struct core_errand *errand)
{
	const struct core_device *device = submit->queue->device;
	struct core_event *command;
	struct trip *trip;
	int err;

	if (submit->queue->session->inherited)
		return -ENODEV;
	trip = calloc(1, sizeof(*trip));
	if (!trip)
		return -ENOMEM;
	core_ref_get(&errand->ref);
	trip->errand = errand;
	err = core_event_create(device, &trip->returned);
	if (!err)
		err = core_event_create(device, &trip->relayed);
	if (!err)
		err = core_callback_relay(trip->returned, trip->relayed);
	if (!err)
		err = enqueue_both(submit, trip);
	if (err) {
		end_trip(trip, true);
		return err;
	}

	command = trip->command;
	core_event_get(command);
	err = core_event_notify(command->gate, CORE_COMPLETE, pass_gate, trip);
	if (err)
		end_trip(trip, true);
	if (!err && submit->event)
		*submit->event = command;
	else
		core_event_put(command);
	return err;
}
