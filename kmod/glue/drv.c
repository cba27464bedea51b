// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: The DRM driver
 *
 * What ties the device to Linux: a compute accelerator node, whose open files are the clients. It
 * has no hardware, so it hangs off a root device of its own and lives as long as the module, which
 * open files pin.
 */

#include <linux/cpumask.h>
#include <linux/device.h>
#include <linux/dma-mapping.h>
#include <linux/module.h>
#include <linux/workqueue.h>

#include <drm/drm_drv.h>
#include <drm/drm_gem_shmem_helper.h>
#include <drm/drm_ioctl.h>
#include <drm/drm_managed.h>

#include "../compat.h"
#include "drv.h"

static unsigned int units;
module_param(units, uint, 0444);
MODULE_PARM_DESC(units, "Number of compute units (default: one for each online CPU)");

static struct halter_drm *halter;

static struct halter_client *client_of(struct drm_file *drm_file)
{
	return ((struct halter_file *)drm_file->driver_priv)->client;
}

#define HALTER_DEFINE_IOCTL_ON(name, subject)                                                   \
	static int halter_drm_##name(struct drm_device *drm, void *args, struct drm_file *from) \
	{                                                                                       \
		return halter_##name##_ioctl(subject, args);                                    \
	}
#define HALTER_DEFINE_IOCTL(NAME, name, type) HALTER_DEFINE_IOCTL_ON(name, client_of(from))
#define HALTER_DEFINE_GLUE_IOCTL(NAME, name, type) HALTER_DEFINE_IOCTL_ON(name, from->driver_priv)
#define HALTER_LIST_IOCTL(NAME, name, type) DRM_IOCTL_DEF_DRV(HALTER_##NAME, halter_drm_##name, 0),

/* clang-format off */
HALTER_IOCTLS(HALTER_DEFINE_IOCTL)
HALTER_GLUE_IOCTLS(HALTER_DEFINE_GLUE_IOCTL)

static const struct drm_ioctl_desc halter_ioctls[] = {
	HALTER_IOCTLS(HALTER_LIST_IOCTL)
	HALTER_GLUE_IOCTLS(HALTER_LIST_IOCTL)
};

static const struct drm_driver halter_driver = {
	.driver_features = DRIVER_COMPUTE_ACCEL | DRIVER_GEM,
	.open = halter_file_open,
	.postclose = halter_file_postclose,
	.show_fdinfo = halter_fdinfo_show,
	.gem_create_object = halter_buffer_alloc,
	.gem_prime_import_sg_table = drm_gem_shmem_prime_import_sg_table,
	.ioctls = halter_ioctls,
	.num_ioctls = ARRAY_SIZE(halter_ioctls),
	.fops = &halter_fops,
	.name = HALTER_DRIVER_NAME,
	.desc = "Compute device whose kernels always halt",
	.major = 1,
	.minor = 0,
	HALTER_DRIVER_DATE
};

/* clang-format on */

static void halter_release_dev(struct drm_device *drm, void *dev)
{
	halter_dev_fini(dev);
}

static void halter_release_wq(struct drm_device *drm, void *wq)
{
	destroy_workqueue(wq);
}

static int halter_probe(struct device *parent)
{
	int ret;

	/* Importing a dma-buf maps it for the device, though this one does no DMA. */
	ret = dma_coerce_mask_and_coherent(parent, DMA_BIT_MASK(64));
	if (ret)
		return ret;

	halter = devm_drm_dev_alloc(parent, &halter_driver, struct halter_drm, drm);
	if (IS_ERR(halter))
		return PTR_ERR(halter);

	ret = halter_dev_init(&halter->dev, units ?: num_online_cpus());
	if (ret)
		return dev_err_probe(parent, ret, "cannot set up compute units (at most %u)\n",
				     HALTER_MAX_CUS);

	ret = drmm_add_action_or_reset(&halter->drm, halter_release_dev, &halter->dev);
	if (ret)
		return ret;

	halter->wq = alloc_workqueue(HALTER_DRIVER_NAME, WQ_UNBOUND | WQ_HIGHPRI, 0);
	if (!halter->wq)
		return -ENOMEM;

	ret = drmm_add_action_or_reset(&halter->drm, halter_release_wq, halter->wq);
	if (ret)
		return ret;

	ret = drm_dev_register(&halter->drm, 0);
	if (!ret)
		halter_debugfs_init(halter);
	return ret;
}

/* The DRM device holds its parent, so it must be released before the parent can be. */
static void halter_remove_parent(struct device *parent)
{
	devres_release_group(parent, &halter);
	root_device_unregister(parent);
}

static int __init halter_init(void)
{
	struct device *parent = root_device_register(HALTER_DRIVER_NAME);
	int ret;

	if (IS_ERR(parent))
		return PTR_ERR(parent);

	if (!devres_open_group(parent, &halter, GFP_KERNEL)) {
		root_device_unregister(parent);
		return -ENOMEM;
	}

	ret = halter_probe(parent);
	if (ret)
		halter_remove_parent(parent);
	return ret;
}

static void __exit halter_exit(void)
{
	drm_dev_unregister(&halter->drm);
	halter_remove_parent(halter->drm.dev);
}

module_init(halter_init);
module_exit(halter_exit);

MODULE_DESCRIPTION("Halter, a compute device whose kernels always halt");
MODULE_LICENSE("Dual MIT/GPL");
