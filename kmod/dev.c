// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: The device
 *
 * Every file outside glue/ is also compiled into the runtime, as its embedded device, and so uses
 * only those kernel interfaces that runtime/device/embedded/ has a stand-in for.
 *
 * One mutex guards the device. Its holder touches no user memory and allocates nothing, since
 * either can make it wait as long as a client likes: that is done first, and the arguments are
 * checked afterwards.
 *
 * Code that makes a job able to advance, or an executor wanted, only puts it on a list, and
 * halter_dev_unlock() works both lists off before it drops the lock. So a chain of any length
 * unwinds without recursion, and nobody is woken for work that the caller took itself.
 */

#include <linux/errno.h>
#include <linux/nospec.h>

#include "client.h"
#include "dev.h"
#include "ioctl.h"
#include "job.h"

int halter_dev_init(struct halter_dev *dev, unsigned int nr_cus)
{
	if (!nr_cus || nr_cus > HALTER_MAX_CUS)
		return -EINVAL;

	mutex_init(&dev->lock);
	INIT_LIST_HEAD(&dev->unsettled);
	INIT_LIST_HEAD(&dev->kicks);
	halter_walk_init(&dev->walk);
	return halter_engine_init(&dev->engines[0], dev, nr_cus);
}

/* Every client must have been freed. */
void halter_dev_fini(struct halter_dev *dev)
{
	halter_walk_fini(&dev->walk);
	halter_engine_fini(&dev->engines[0]);
	mutex_destroy(&dev->lock);
}

void halter_dev_lock(struct halter_dev *dev)
{
	mutex_lock(&dev->lock);
}

void halter_dev_unlock(struct halter_dev *dev)
{
	halter_job_settle(dev);
	halter_sched_kick(dev);
	mutex_unlock(&dev->lock);
}

int halter_engine_info_ioctl(struct halter_client *client, struct drm_halter_engine_info *args)
{
	struct halter_engine *engine;
	int ret;

	if (args->flags || args->pad)
		return -EINVAL;
	if (args->engine >= HALTER_NR_ENGINES)
		return -ENOENT;

	ret = halter_client_lock(client);
	if (ret)
		return ret;
	engine = &client->dev->engines[array_index_nospec(args->engine, HALTER_NR_ENGINES)];
	args->cu_count = engine->nr_cus;
	halter_client_unlock(client);
	return 0;
}
