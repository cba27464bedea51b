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

#include "dev.h"
#include "job.h"

int halter_dev_init(struct halter_dev *dev, unsigned int nr_cus)
{
	if (!nr_cus || nr_cus > HALTER_MAX_CUS)
		return -EINVAL;

	mutex_init(&dev->lock);
	INIT_LIST_HEAD(&dev->accelerators);
	INIT_LIST_HEAD(&dev->unsettled);
	INIT_LIST_HEAD(&dev->kicks);
	halter_walk_init(&dev->walk);
	dev->host = halter_engine_create(dev, nr_cus);
	return dev->host ? 0 : -ENOMEM;
}

/* Every client must have been freed. */
void halter_dev_fini(struct halter_dev *dev)
{
	halter_walk_fini(&dev->walk);
	halter_engine_free(dev->host);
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
