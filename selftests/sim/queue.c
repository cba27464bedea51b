// SPDX-License-Identifier: MIT
/* A simulated client's queues and jobs, and the threads that submit them and learn of their ends. */

#include <stdlib.h>

#include <linux/minmax.h>

#include "internal.h"

#define ONE(element) \
	((struct drm_halter_array){ (uintptr_t)&(element), .count = 1, .stride = sizeof(element) })

struct stream {
	struct stream_model model;
	struct queue *queue;
	struct executor guest;
};

struct queue *queue_create(struct client *client, s32 priority, u32 throttle)
{
	struct drm_halter_queue_create args = { .priority = priority, .throttle = throttle };
	struct queue *queue = machine_alloc(1, sizeof(*queue));

	require(client->nr_queues < MAX_QUEUES, "too many queues");
	do_ioctl(client, queue_create, &args);
	queue->client = client;
	queue->handle = args.handle;
	queue->priority = priority;
	queue->throttle = throttle;
	queue->status = client_map(client, args.map_offset);
	INIT_LIST_HEAD(&queue->jobs);
	INIT_LIST_HEAD(&queue->ended);
	queue->index = client->nr_queues++;
	client->queues[queue->index] = queue;
	return queue;
}

/* Scenarios may still look at a job that has ended, but not at these. */
static void job_close_books(struct job *job)
{
	free(job->clocks);
	free(job->begun);
	job->clocks = NULL;
	job->begun = NULL;
}

void queue_free(struct queue *queue)
{
	struct job *job, *next;

	list_splice(&queue->jobs, &queue->ended);
	list_for_each_entry_safe(job, next, &queue->ended, node) {
		job_close_books(job);
		free(job);
	}
	free(queue);
}

void queue_abort(struct queue *queue)
{
	struct drm_halter_destroy args = { .handle = queue->handle };
	struct job *job;

	do_ioctl(queue->client, queue_abort, &args);
	list_for_each_entry(job, &queue->jobs, node)
		job_excuse(job, HALTER_ERROR_ABORTED);
}

u64 queue_longest_wait(const struct queue *queue)
{
	const struct job *job = list_first_entry_or_null(&queue->jobs, struct job, node);
	u64 since_ns;

	if (!job || queue->nr_held)
		return queue->longest_wait_ns;
	since_ns = max(queue->left_ns, job->submit_ns);
	return max(queue->longest_wait_ns, machine_now() - since_ns);
}

static struct job *job_create(struct queue *queue, struct job_model model)
{
	struct job *job = machine_alloc(1, sizeof(*job));

	job->model = model;
	job->queue = queue;
	job->uncounted = model.flags & HALTER_JOB_INDIRECT;
	job->nr_free = job->uncounted ? 0 : model.units;
	if (model.limit_ns)
		job->clocks = machine_alloc(sim.options.nr_cus, sizeof(*job->clocks));
	return job;
}

struct job *job_submit(struct queue *queue, struct job_model model)
{
	struct job *job = job_create(queue, model);
	struct drm_halter_fence_op signal = {
		.pool = queue->client->pool,
		.index = queue->index,
		.type = HALTER_FENCE_OP_SIGNAL,
	};
	struct drm_halter_job description = {
		.cookie = (uintptr_t)job,
		.units = job->nr_free,
		.grain = model.grain ?: 1,
		.limit_ns = model.limit_ns,
		.fence_ops = ONE(signal),
		.flags = model.flags | HALTER_JOB_NOTIFY,
	};
	struct drm_halter_submit args = { .jobs = ONE(description), .queue = queue->handle };

	if (do_ioctl(queue->client, submit, &args))
		queue->seqno = args.seqno;
	job->seqno = args.seqno;
	job->submit_ns = machine_now();
	trace(JOB_FORMAT " is submitted: %llu units", JOB_NAME(job), model.units);
	list_add_tail(&job->node, &queue->jobs);
	return job;
}

void job_cancel(struct job *job)
{
	struct client *client = job->queue->client;
	struct drm_halter_job_cancel args = {
		.job = { .cookie = (uintptr_t)job,
			 .pool = client->pool,
			 .index = job->queue->index },
	};
	int ret = try_ioctl(client, job_cancel, &args);

	if (ret == -ESRCH || !client_check(client, "job_cancel", ret))
		return;
	job_excuse(job, HALTER_ERROR_CANCELED);
	job->doomed = true;
}

void notices_main(void *argument)
{
	struct client *client = argument;
	struct drm_halter_notice notice;
	struct drm_halter_notice_read args = { .notices = ONE(notice),
					       .deadline_ns = HALTER_FOREVER };

	while (do_ioctl(client, notice_read, &args)) {
		struct job *job = u64_to_user_ptr(notice.cookie);

		job->error = notice.error;
		audit_notice(job);
		job_close_books(job);
		job->end_ns = machine_now();
		job->queue->nr_completed += !job->error;
		list_move_tail(&job->node, &job->queue->ended);
	}
}

static void stream_wait(struct stream *stream, u64 seqno)
{
	struct queue *queue = stream->queue;
	struct drm_halter_queue_wait args = {
		.queue = queue->handle,
		.seqno = seqno,
		.deadline_ns = HALTER_FOREVER,
	};

	if (stream->model.guest)
		guest_serve(&stream->guest, queue, seqno);
	else
		do_ioctl(queue->client, queue_wait, &args);
	require(queue->status->retired >= seqno, "a wait for job %llu ends too soon", seqno);
}

static void stream_main(void *argument)
{
	struct stream *stream = argument;

	for (u64 i = 0; i < stream->model.nr_jobs && !stream->queue->client->dead; i++) {
		stream_wait(stream, job_submit(stream->queue, stream->model.job)->seqno);
		thread_sleep(machine_random(stream->model.pause_ns / 2, stream->model.pause_ns));
	}
	sim.nr_streams--;
	free(stream);
}

void stream_start(struct queue *queue, struct stream_model model)
{
	struct stream *stream = machine_alloc(1, sizeof(*stream));

	stream->model = model;
	stream->queue = queue;
	if (model.guest)
		executor_create(&stream->guest, queue->client, HALTER_CU_ANY);
	sim.nr_streams++;
	thread_create(&queue->client->process, stream_main, stream);
}
