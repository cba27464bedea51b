// SPDX-License-Identifier: MIT
/*
 * To wait for the session's lock is not enough, as slices overlap and one may never end. So a pause
 * is an urgent job with a unit for each CU, none of which ends before the first has had the lock.
 * The device preempts kernels to run those that are left, until no CU has anything else.
 */
#include "core/pause.h"

#include <errno.h>

#include "core/job.h"

struct pause {
	int (*run)(void *data);
	void *data;
	pthread_mutex_t lock; /* guards what follows */
	bool has_run;
	int result;
};

static int run_unit(struct core_event *command, struct core_slice *slice)
{
	struct pause *pause = (struct pause *)command->plan.data;

	pthread_mutex_lock(&pause->lock);
	if (!pause->has_run) {
		pthread_rwlock_wrlock(&command->session->running);
		pause->result = pause->run(pause->data);
		pthread_rwlock_unlock(&command->session->running);
		pause->has_run = true;
	}
	pthread_mutex_unlock(&pause->lock);
	slice->done = slice->count;
	return 0;
}

static int submit_pause(struct core_queue *queue, struct pause *pause)
{
	const struct core_submit submit = { .queue = queue, .call = "pause" };
	struct drm_halter_job job;
	struct core_event *command;
	int err;

	err = core_command_create(&submit, 0, NULL, &command);
	if (err)
		return err;
	command->plan = (struct core_plan){
		.kind = CORE_WORK_TASK,
		.run = run_unit,
		.units = queue->session->units,
		.grain = 1,
		.data = pause,
	};
	job = core_command_job(command);
	err = core_command_submit(&submit, &job, 1);
	if (err)
		core_command_discard(command);
	return err;
}

int core_pause_lists(int (*run)(void *data), void *data)
{
	struct pause pause = { run, data, PTHREAD_MUTEX_INITIALIZER, .result = -ENODEV };
	struct core_queue *queue;
	int err;

	err = core_queue_create(core_device_get(), CORE_QUEUE_HIGH_PRIORITY, NULL, &queue);
	if (err)
		return err;
	err = submit_pause(queue, &pause) ?: core_queue_drain(queue);
	core_queue_destroy(queue);
	return err ?: pause.result;
}
