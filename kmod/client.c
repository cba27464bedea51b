// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Clients
 *
 * A client goes in two steps. halter_client_end() fails its jobs, takes back its leases and turns
 * its threads out, so that nobody else can be held up by it. halter_client_free() follows when the
 * last reference to the file has gone, which a forked child can put off for as long as it likes.
 */

#include <linux/errno.h>
#include <linux/hrtimer.h>
#include <linux/sched.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "async.h"
#include "client.h"
#include "executor.h"
#include "notice.h"
#include "queue.h"

struct halter_sleeper {
	struct task_struct *task;
	u64 threshold;
	struct list_head channel_node;
	struct list_head client_node;
};

static void client_release(struct halter_client *client)
{
	halter_engine_close_all(client);
	xa_destroy(&client->objects);
	kfree(client);
}

struct halter_client *halter_client_create(struct halter_dev *dev)
{
	struct halter_client *client = kzalloc(sizeof(*client), HALTER_GFP);

	if (!client)
		return NULL;

	client->dev = dev;
	client->search_credit = HALTER_SEARCH_MAX_CREDIT;
	xa_init_flags(&client->objects, XA_FLAGS_ALLOC1 | XA_FLAGS_ACCOUNT);
	INIT_LIST_HEAD(&client->queues);
	INIT_LIST_HEAD(&client->sleepers);
	INIT_LIST_HEAD(&client->notices);
	INIT_LIST_HEAD(&client->readers);
	INIT_LIST_HEAD(&client->notice_watches);
	INIT_LIST_HEAD(&client->asyncs);
	halter_cap_init(client);

	if (halter_engine_open_host(client)) {
		client_release(client);
		return NULL;
	}

	halter_dev_lock(dev);
	client->serial = ++dev->last_serial;
	halter_dev_unlock(dev);
	return client;
}

void halter_client_end(struct halter_client *client)
{
	struct halter_sleeper *sleeper;
	struct halter_queue *queue;

	if (halter_client_lock(client))
		return;

	client->ended = true;
	list_for_each_entry(queue, &client->queues, client_node)
		halter_queue_abort(queue);
	for (u32 i = 0; i < client->nr_engines; i++)
		halter_promise_set(&client->runqueues[i]->promise, 0);
	halter_executor_evict_all(client);
	halter_async_end_all(client);
	list_for_each_entry(sleeper, &client->sleepers, client_node)
		wake_up_process(sleeper->task);
	halter_client_unlock(client);
}

/* No thread may be in a call. */
void halter_client_free(struct halter_client *client)
{
	struct halter_object *object;
	unsigned long handle;

	halter_client_end(client);

	halter_dev_lock(client->dev);
	halter_notice_discard_all(client);
	xa_for_each(&client->objects, handle, object)
		halter_object_remove(object);
	halter_dev_unlock(client->dev);

	WARN_ON(client->nr_jobs || client->nr_links);
	for (int i = 0; i < HALTER_NR_RESOURCES; i++)
		WARN_ON(client->charged.of[i]);
	client_release(client);
}

/* Takes the device lock, unless the client has ended. */
int halter_client_lock(struct halter_client *client)
{
	halter_dev_lock(client->dev);
	if (!client->ended)
		return 0;

	halter_dev_unlock(client->dev);
	return -ESHUTDOWN;
}

/**
 * halter_client_sleep() - Drop the device lock and sleep once.
 * @client: The caller's client.
 * @channel: The list on which halter_wake() finds the caller.
 * @threshold: The least value that it wants to be woken for.
 * @deadline_ns: When to wake at the latest.
 *
 * Call it in a loop, having settled the jobs and tested the condition.
 *
 * Return: Zero after sleeping, or why the caller may sleep no more. The lock is held either way.
 */
int halter_client_sleep(struct halter_client *client, struct list_head *channel, u64 threshold,
			s64 deadline_ns)
{
	struct halter_sleeper sleeper = { .task = current, .threshold = threshold };
	ktime_t deadline = ns_to_ktime(deadline_ns);
	bool forever = deadline_ns == HALTER_FOREVER;

	lockdep_assert_held(&client->dev->lock);

	if (client->ended)
		return -ESHUTDOWN;
	if (!forever && (!deadline_ns || ktime_get_ns() >= (u64)deadline_ns))
		return -ETIME;
	if (signal_pending(current))
		return -ERESTARTSYS;

	list_add_tail(&sleeper.channel_node, channel);
	list_add_tail(&sleeper.client_node, &client->sleepers);
	set_current_state(TASK_INTERRUPTIBLE);
	halter_dev_unlock(client->dev);

	schedule_hrtimeout(forever ? NULL : &deadline, HRTIMER_MODE_ABS);

	halter_dev_lock(client->dev);
	list_del(&sleeper.client_node);
	list_del(&sleeper.channel_node);
	return client->ended ? -ESHUTDOWN : 0;
}

/* Wakes those asleep on @channel whose threshold @value reaches. Needs the device lock. */
void halter_wake(struct list_head *channel, u64 value)
{
	struct halter_sleeper *sleeper;

	list_for_each_entry(sleeper, channel, channel_node) {
		if (value >= sleeper->threshold)
			wake_up_process(sleeper->task);
	}
}
