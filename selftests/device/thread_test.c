// SPDX-License-Identifier: MIT
/* Real threads at once: residents and guests of two clients, with tails, limits and failures. */

#include "fixture.h"

#define CLIENTS 2
#define QUEUES 2
#define JOBS_PER_QUEUE 400
#define MAX_UNITS 64

struct work {
	unsigned int units;
	unsigned int runs[MAX_UNITS];
	bool endless;
	struct work *previous; /* in its queue */
};

struct worker {
	struct rig *client;
	int index;
	pthread_t thread;
	struct work works[JOBS_PER_QUEUE];
};

static unsigned int holders[RIG_CUS];

static void check_complete(const struct work *work)
{
	for (unsigned int i = 0; i < work->units && !work->endless; i++)
		MUST(work->runs[i] != 1);
}

static uint64_t run_slice(const struct drm_halter_executor_next *slice, const uint32_t *stop,
			  unsigned int *seed)
{
	struct work *work = (struct work *)(uintptr_t)slice->cookie;
	uint64_t done = rand_r(seed) % 4 ? slice->count : slice->count / 2;

	MUST(__atomic_fetch_add(&holders[slice->cu], 1, __ATOMIC_RELAXED));
	if (work->previous)
		check_complete(work->previous);
	while (work->endless && !__atomic_load_n(stop, __ATOMIC_RELAXED))
		nap(MS / 10);
	for (uint64_t i = 0; i < done; i++)
		work->runs[slice->first + i]++;
	__atomic_fetch_sub(&holders[slice->cu], 1, __ATOMIC_RELAXED);
	return done;
}

static int serve(struct rig *client, const struct halter_device_executor *executor, uint32_t queue,
		 uint64_t seqno)
{
	unsigned int seed = seqno + executor->handle;
	struct drm_halter_executor_next args = {
		.executor = executor->handle,
		.deadline_ns = HALTER_FOREVER,
		.queue = queue,
		.seqno = seqno,
	};
	int ret;

	while (!(ret = halter_device_executor_next(client->device, &args)) && args.type) {
		args.done = run_slice(&args, executor->stop, &seed);
		args.outcome = HALTER_OUTCOME_RAN;
	}
	return ret;
}

static void *resident_main(void *data)
{
	struct worker *self = data;

	MUST(serve(self->client, &self->client->executors[self->index], 0, 0) != -ESHUTDOWN);
	return NULL;
}

static void submit_work(struct rig *client, uint32_t queue, struct work *work, unsigned int *seed)
{
	struct drm_halter_job job = { .cookie = (uintptr_t)work, .grain = 1 + rand_r(seed) % 32 };
	struct drm_halter_submit args = { .jobs = HALTER_ARRAY(&job, 1), .queue = queue };

	work->endless = !(rand_r(seed) % 50);
	work->units = work->endless ? MAX_UNITS : rand_r(seed) % MAX_UNITS;
	job.units = work->units;
	job.limit_ns = work->endless ? MS / 5 : rand_r(seed) % 2 * 60000 * MS;
	MUST(halter_device_submit(client->device, &args));
}

static void *submitter_main(void *data)
{
	struct worker *self = data;
	const struct halter_device_queue *queue = &self->client->queues[self->index];
	struct halter_device *device = self->client->device;
	struct halter_device_executor guest;
	unsigned int seed = self->index;
	uint64_t endless = 0;

	MUST(halter_device_executor_create(device, 0, HALTER_CU_ANY, HALTER_EXECUTOR_GUEST,
					   &guest));
	for (int i = 0; i < JOBS_PER_QUEUE; i++) {
		int then = rand_r(&seed) % 3;

		self->works[i].previous = i ? &self->works[i - 1] : NULL;
		submit_work(self->client, queue->handle, &self->works[i], &seed);
		endless += self->works[i].endless;
		if (then == 0)
			MUST(serve(self->client, &guest, queue->handle, i + 1));
		else if (then == 1)
			MUST(halter_device_queue_wait(device, queue, i + 1, HALTER_FOREVER));
	}
	MUST(halter_device_queue_wait(device, queue, JOBS_PER_QUEUE, HALTER_FOREVER));
	MUST(queue->status->failures != endless);
	for (int i = 0; i < JOBS_PER_QUEUE; i++)
		check_complete(&self->works[i]);
	MUST(halter_device_executor_destroy(device, &guest));
	return NULL;
}

static void workers_start(struct worker *workers, int each, struct rig **clients,
			  void *(*main)(void *data))
{
	for (int i = 0; i < CLIENTS * each; i++) {
		workers[i].client = clients[i / each];
		workers[i].index = i % each;
		MUST(pthread_create(&workers[i].thread, NULL, main, &workers[i]));
	}
}

TEST_F(device, each_unit_once_in_order_and_no_lost_wake)
{
	static struct worker residents[CLIENTS * RIG_CUS], submitters[CLIENTS * QUEUES];
	struct rig *clients[CLIENTS] = { rig, rig_join(rig) };

	workers_start(residents, RIG_CUS, clients, resident_main);
	workers_start(submitters, QUEUES, clients, submitter_main);

	for (size_t i = 0; i < COUNT(submitters); i++) {
		MUST(pthread_join(submitters[i].thread, NULL));
		EXPECT_EQ(JOBS_PER_QUEUE, rig_retired(submitters[i].client, submitters[i].index));
	}
	for (size_t i = 0; i < COUNT(residents); i++) {
		struct rig *client = residents[i].client;

		MUST(halter_device_executor_retire(client->device,
						   &client->executors[i % RIG_CUS]));
		MUST(pthread_join(residents[i].thread, NULL));
	}
	rig_close(clients[1]);
}

TEST_HARNESS_MAIN
