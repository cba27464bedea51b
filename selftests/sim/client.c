// SPDX-License-Identifier: MIT
/* The simulated device and its clients: what kmod/drv.c and a process's life are to the module. */

#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "kmod/client.h"
#include "kmod/object.h"
#include "standins.h"

/* Longer than any simulated thread sleeps by itself. */
#define EXIT_NS (1000 * MS)

struct sim sim;

bool client_check(struct client *client, const char *call, int ret)
{
	require(!ret || (ret == -ESHUTDOWN && client->dead), "client %u: %s: %s", client->id, call,
		strerror(-ret));
	return !client->dead;
}

const void *client_map(struct client *client, u64 offset)
{
	struct halter_area *area;
	const void *memory;
	int ret;

	meter_enter(METER_INSIDE);
	ret = halter_object_get_area(client->file, offset, 1, &area);
	meter_enter(METER_OUTSIDE);
	client_check(client, "mmap", ret);
	if (ret)
		return NULL;

	memory = area->memory;
	halter_area_put(area);
	return memory;
}

void client_set_priority(struct client *client, s32 priority)
{
	struct drm_halter_client_priority args = { .priority = priority };

	trace("client %u: priority %d", client->id, priority);
	do_ioctl(client, client_priority, &args);
}

struct client *client_create(struct client_model model)
{
	struct client *client = machine_alloc(1, sizeof(*client));
	struct drm_halter_pool_create pool = { .count = MAX_QUEUES };

	model.nr_cus = model.nr_cus ?: sim.options.nr_cus - model.first_cu;
	model.wake_ns = model.wake_ns ?: DEFAULT_WAKE_NS;
	model.poll_ns = model.poll_ns ?: DEFAULT_POLL_NS;
	client->model = model;
	client->process.wake_ns = model.wake_ns;
	client->id = sim.nr_clients++;
	client->seats = machine_alloc(sim.options.nr_cus, sizeof(*client->seats));
	client->file = halter_client_create(sim.dev);
	require(client->file, "out of memory");
	list_add_tail(&client->node, &sim.clients);

	trace("client %u: %u CUs from %u, wakes in %llu us, patience %llu us%s%s", client->id,
	      model.nr_cus, model.first_cu, model.wake_ns / US, model.patience_ns / US,
	      model.deaf ? ", deaf" : "", model.never_parks ? ", never parks" : "");
	client_set_priority(client, model.priority);
	do_ioctl(client, pool_create, &pool);
	client->pool = pool.handle;
	thread_create(&client->process, notices_main, client);

	for (u32 i = 0; i < sim.options.nr_cus; i++) {
		client->seats[i].cu = &sim.cus[i];
		client->seats[i].resident.asking_ns = NEVER;
		if (i - model.first_cu < model.nr_cus)
			client_add_resident(client, i);
	}
	return client;
}

void client_stop(struct client *client)
{
	trace("client %u: stopped", client->id);
	client->process.stopped = true;
	client->continued_ns = NEVER;
}

void client_continue(struct client *client)
{
	if (!client->process.stopped)
		return;
	trace("client %u: continued", client->id);
	process_continue(&client->process);
	client->continued_ns = machine_now();
}

void client_kill(struct client *client)
{
	trace("client %u: killed", client->id);
	client->dead = true;
	client_continue(client);
	halter_client_end(client->file);

	for (struct cu *cu = sim.cus; cu < sim.cus + sim.options.nr_cus; cu++) {
		if (cu->holder && cu->holder->client == client) {
			cu->holder = NULL;
			cu->free_ns = machine_now();
		}
	}
	for (u32 i = 0; i < client->nr_queues; i++) {
		const struct queue *queue = client->queues[i];

		require(queue->status->retired == queue->seqno,
			"a job of client %u, queue %u outlives the client", client->id, i);
	}
}

static void client_free(struct client *client)
{
	require(!client->process.nr_threads, "%u threads of client %u are stuck in a call",
		client->process.nr_threads, client->id);
	halter_client_free(client->file);
	for (u32 i = 0; i < client->nr_queues; i++)
		queue_free(client->queues[i]);
	list_del(&client->node);
	free(client->seats);
	free(client);
}

void sim_start(struct sim_options options)
{
	machine_start(options.seed);
	standins_start(options.race_ns);

	sim = (struct sim){ .options = options, .traced = getenv("SIM_TRACE") };
	INIT_LIST_HEAD(&sim.clients);
	sim.cus = machine_alloc(options.nr_cus, sizeof(*sim.cus));
	for (u32 i = 0; i < options.nr_cus; i++)
		sim.cus[i].id = i;

	sim.dev = machine_alloc(1, sizeof(*sim.dev));
	require(!halter_dev_init(sim.dev, options.nr_cus), "no device of %u CUs", options.nr_cus);
	if (!options.unwatched)
		thread_create(NULL, watch_main, NULL);
}

void sim_end(void)
{
	struct client *client, *next;

	sim.ending = true;
	list_for_each_entry(client, &sim.clients, node)
		client_kill(client);
	machine_run(EXIT_NS);
	list_for_each_entry_safe(client, next, &sim.clients, node)
		client_free(client);

	halter_dev_fini(sim.dev);
	standins_stop();
	machine_stop();
	free(sim.dev);
	free(sim.cus);
	sim.dev = NULL;
}

static const struct job *sim_unfinished_job(void)
{
	struct client *client;

	list_for_each_entry(client, &sim.clients, node) {
		for (u32 i = 0; i < client->nr_queues && !client->dead; i++) {
			if (!list_empty(&client->queues[i]->jobs))
				return list_first_entry(&client->queues[i]->jobs, struct job, node);
		}
	}
	return NULL;
}

void sim_finish(u64 ns)
{
	u64 end_ns = machine_now() + ns;
	const struct job *job;

	while ((job = sim_unfinished_job()) || sim.nr_streams) {
		if (job)
			require(machine_now() < end_ns,
				JOB_FORMAT " is unfinished: %llu units run, %llu free, %u slices",
				JOB_NAME(job), job->nr_run, job->nr_free, job->nr_slices);
		require(machine_now() < end_ns, "a stream has not ended");
		machine_run(QUANTUM_NS / 4);
	}
}

void sim_measure(u64 settle_ns, u64 ns)
{
	struct client *client;

	machine_run(settle_ns);
	list_for_each_entry(client, &sim.clients, node) {
		client->ran_ns = 0;
		for (u32 i = 0; i < client->nr_queues; i++)
			client->queues[i]->ran_ns = 0;
		for (u32 i = 0; i < sim.options.nr_cus; i++)
			client->seats[i].ran_ns = 0;
	}
	machine_run(ns);
}
