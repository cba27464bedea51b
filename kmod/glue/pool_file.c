// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Pools by descriptor
 *
 * An exported pool is a file that keeps the pool and does nothing else. It does not keep the client,
 * and closing it ends none.
 */

#include <linux/anon_inodes.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/module.h>

#include "../pool.h"
#include "drv.h"

static int pool_file_release(struct inode *inode, struct file *filp)
{
	halter_pool_put(filp->private_data);
	return 0;
}

static const struct file_operations pool_fops = {
	.owner = THIS_MODULE,
	.release = pool_file_release,
};

int halter_pool_export_ioctl(struct halter_file *file, struct drm_halter_pool_export *args)
{
	struct halter_pool *pool;
	int ret;

	if (args->flags || args->pad)
		return -EINVAL;

	ret = halter_pool_share(file->client, args->pool, &pool);
	if (ret)
		return ret;

	ret = anon_inode_getfd("halter-pool", &pool_fops, pool, O_RDONLY | O_CLOEXEC);
	if (ret < 0) {
		halter_pool_put(pool);
		return ret;
	}
	args->fd = ret;
	return 0;
}

int halter_pool_import_ioctl(struct halter_file *file, struct drm_halter_pool_import *args)
{
	struct file *filp;
	int ret = -EINVAL;

	if (args->flags)
		return -EINVAL;

	filp = fget(args->fd);
	if (!filp)
		return -EBADF;

	if (filp->f_op == &pool_fops) {
		struct halter_pool *pool = filp->private_data;

		args->count = pool->count;
		ret = halter_pool_add_holder(pool, file->client, &args->handle, &args->map_offset);
	}
	fput(filp);
	return ret;
}
