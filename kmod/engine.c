// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Engines
 *
 * The host's engine lasts as long as the device, and every client has a run queue on it. An
 * accelerator's is made by the first client that names it, and goes with the last. Engines are
 * numbered for each client, so that there is no table which one user could fill for all.
 */

#include <linux/errno.h>
#include <linux/minmax.h>
#include <linux/nospec.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "client.h"
#include "engine.h"
#include "ioctl.h"

struct halter_engine *halter_engine_create(struct halter_dev *dev, u32 nr_cus)
{
	struct halter_engine *engine = kzalloc(sizeof(*engine), HALTER_GFP);

	if (!engine)
		return NULL;

	engine->cus = kvcalloc(nr_cus, sizeof(*engine->cus), HALTER_GFP);
	if (!engine->cus) {
		kfree(engine);
		return NULL;
	}

	engine->dev = dev;
	engine->nr_cus = nr_cus;
	INIT_LIST_HEAD(&engine->unrivalled);
	halter_throttle_init(&engine->throttle);
	for (u32 i = 0; i < nr_cus; i++)
		halter_cu_init(&engine->cus[i], dev, i);
	return engine;
}

/* It waits for work that takes the device lock. Accepts NULL. */
void halter_engine_free(struct halter_engine *engine)
{
	if (!engine)
		return;

	halter_throttle_fini(&engine->throttle);
	for (u32 i = 0; i < engine->nr_cus; i++)
		halter_cu_fini(&engine->cus[i]);
	kvfree(engine->cus);
	kfree(engine);
}

static void engine_join(struct halter_engine *engine, struct halter_client *client,
			struct halter_runqueue *runqueue)
{
	lockdep_assert_held(&engine->dev->lock);

	halter_runqueue_attach(runqueue, engine);
	engine->nr_clients++;
	client->runqueues[client->nr_engines++] = runqueue;
}

int halter_engine_open_host(struct halter_client *client)
{
	struct halter_engine *host = client->dev->host;
	struct halter_runqueue *runqueue = halter_runqueue_create(host->nr_cus);

	if (!runqueue)
		return -ENOMEM;

	halter_dev_lock(client->dev);
	engine_join(host, client, runqueue);
	halter_dev_unlock(client->dev);
	return 0;
}

static void engine_leave(struct halter_engine *engine)
{
	struct halter_dev *dev = engine->dev;
	bool is_last;

	halter_dev_lock(dev);
	is_last = !--engine->nr_clients && engine != dev->host;
	if (is_last)
		list_del(&engine->node);
	halter_dev_unlock(dev);

	if (is_last)
		halter_engine_free(engine);
}

/* The client is being freed. */
void halter_engine_close_all(struct halter_client *client)
{
	for (u32 i = 0; i < client->nr_engines; i++) {
		struct halter_engine *engine = client->runqueues[i]->engine;

		halter_runqueue_free(client->runqueues[i]);
		engine_leave(engine);
	}
}

/* Returns the client's run queue on its engine of that number, which lasts as long as the client. */
struct halter_runqueue *halter_engine_lookup(struct halter_client *client, u32 number)
{
	struct halter_runqueue *runqueue = NULL;

	halter_dev_lock(client->dev);
	if (number < client->nr_engines)
		runqueue = client->runqueues[array_index_nospec(number, HALTER_MAX_ENGINES)];
	halter_dev_unlock(client->dev);
	return runqueue;
}

/* Returns &halter_client.nr_engines if the client has not opened it. */
static u32 engine_number(const struct halter_engine *engine, const struct halter_client *client)
{
	u32 number = 0;

	lockdep_assert_held(&client->dev->lock);

	while (number < client->nr_engines && client->runqueues[number]->engine != engine)
		number++;
	return number;
}

struct halter_runqueue *halter_engine_runqueue(const struct halter_engine *engine,
					       const struct halter_client *client)
{
	u32 number = engine_number(engine, client);

	return number < client->nr_engines ? client->runqueues[number] : NULL;
}

static struct halter_engine *accelerator_find(struct halter_dev *dev, const u8 *uuid)
{
	struct halter_engine *engine;

	list_for_each_entry(engine, &dev->accelerators, node) {
		if (!memcmp(engine->uuid, uuid, sizeof(engine->uuid)))
			return engine;
	}
	return NULL;
}

/* Takes what it needs of the spare @engine and @runqueue. */
static int accelerator_open(struct halter_client *client, struct drm_halter_engine_open *args,
			    struct halter_engine **engine, struct halter_runqueue **runqueue)
{
	struct halter_engine *found = accelerator_find(client->dev, args->uuid);
	u32 number = engine_number(found, client);

	if (number == HALTER_MAX_ENGINES)
		return -ENOSPC;

	args->engine = number;
	if (number < client->nr_engines)
		return 0;

	if (!found) {
		swap(found, *engine);
		memcpy(found->uuid, args->uuid, sizeof(found->uuid));
		list_add_tail(&found->node, &client->dev->accelerators);
	}
	(*runqueue)->priority = client->runqueues[0]->priority;
	engine_join(found, client, *runqueue);
	*runqueue = NULL;
	return 0;
}

int halter_engine_open_ioctl(struct halter_client *client, struct drm_halter_engine_open *args)
{
	struct halter_runqueue *runqueue;
	struct halter_engine *engine;
	int ret;

	if (args->flags)
		return -EINVAL;

	engine = halter_engine_create(client->dev, 1);
	runqueue = halter_runqueue_create(1);
	ret = engine && runqueue ? halter_client_lock(client) : -ENOMEM;
	if (!ret) {
		ret = accelerator_open(client, args, &engine, &runqueue);
		halter_client_unlock(client);
	}
	halter_runqueue_free(runqueue);
	halter_engine_free(engine);
	return ret;
}

int halter_engine_info_ioctl(struct halter_client *client, struct drm_halter_engine_info *args)
{
	struct halter_runqueue *runqueue;
	int ret;

	if (args->flags || args->pad)
		return -EINVAL;

	runqueue = halter_engine_lookup(client, args->engine);
	if (!runqueue)
		return -ENOENT;

	ret = halter_client_lock(client);
	if (ret)
		return ret;

	args->cu_count = runqueue->engine->nr_cus;
	halter_client_unlock(client);
	return 0;
}
