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
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/pid.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include <drm/drm_accel.h>
#include <drm/drm_drv.h>
#include <drm/drm_file.h>
#include <drm/drm_ioctl.h>
#include <drm/drm_managed.h>

#include "client.h"
#include "compat.h"
#include "ioctl.h"
#include "object.h"

static unsigned int units;
module_param(units, uint, 0444);
MODULE_PARM_DESC(units, "Number of compute units (default: one for each online CPU)");

struct halter_drm {
	struct drm_device drm;
	struct halter_dev dev;
};

struct halter_file {
	struct halter_client *client;
	struct pid *owner;
};

static struct halter_drm *halter;

/* Returns NULL to any process but the one that opened the file. */
static struct halter_client *halter_file_client(struct drm_file *file)
{
	struct halter_file *priv = file->driver_priv;

	return priv->owner == task_tgid(current) ? priv->client : NULL;
}

static int halter_open(struct drm_device *drm, struct drm_file *file)
{
	struct halter_file *priv = kzalloc(sizeof(*priv), GFP_KERNEL_ACCOUNT);

	if (!priv)
		return -ENOMEM;

	priv->client = halter_client_create(&container_of(drm, struct halter_drm, drm)->dev);
	if (!priv->client) {
		kfree(priv);
		return -ENOMEM;
	}
	priv->owner = get_pid(task_tgid(current));
	file->driver_priv = priv;
	return 0;
}

static void halter_postclose(struct drm_device *drm, struct drm_file *file)
{
	struct halter_file *priv = file->driver_priv;

	put_pid(priv->owner);
	halter_client_free(priv->client);
	kfree(priv);
}

/* The file's release would be too late: blocked calls, mappings and children all put it off. */
static int halter_flush(struct file *filp, fl_owner_t id)
{
	struct halter_client *client = halter_file_client(filp->private_data);

	if (client)
		halter_client_end(client);
	return 0;
}

/* The mapping takes its own references to the pages, and so outlives the area. */
static int halter_mmap(struct file *filp, struct vm_area_struct *vma)
{
	struct halter_client *client = halter_file_client(filp->private_data);
	unsigned long size = vma->vm_end - vma->vm_start;
	struct halter_area *area;
	int ret;

	if (!client || vma->vm_flags & (VM_WRITE | VM_EXEC))
		return -EACCES;
	if (!(vma->vm_flags & VM_MAYSHARE))
		return -EINVAL;

	ret = halter_object_get_area(client, (u64)vma->vm_pgoff << PAGE_SHIFT, size, &area);
	if (ret)
		return ret;

	vm_flags_mod(vma, VM_DONTCOPY | VM_DONTEXPAND | VM_DONTDUMP, VM_MAYWRITE | VM_MAYEXEC);
	for (unsigned long at = 0; at < size && !ret; at += PAGE_SIZE)
		ret = vm_insert_page(vma, vma->vm_start + at, vmalloc_to_page(area->memory + at));
	halter_area_put(area);
	return ret;
}

#define HALTER_DEFINE_IOCTL(NAME, name, type)                                                   \
	static int halter_drm_##name(struct drm_device *drm, void *args, struct drm_file *file) \
	{                                                                                       \
		if (!halter_file_client(file))                                                  \
			return -EACCES;                                                         \
		return halter_##name##_ioctl(halter_file_client(file), args);                   \
	}

HALTER_IOCTLS(HALTER_DEFINE_IOCTL)

#define HALTER_LIST_IOCTL(NAME, name, type) DRM_IOCTL_DEF_DRV(HALTER_##NAME, halter_drm_##name, 0),

static const struct drm_ioctl_desc halter_ioctls[] = { HALTER_IOCTLS(HALTER_LIST_IOCTL) };

static const struct file_operations halter_fops = { .owner = THIS_MODULE,
						    .open = accel_open,
						    .flush = halter_flush,
						    .release = drm_release,
						    .unlocked_ioctl = drm_ioctl,
						    .compat_ioctl = drm_compat_ioctl,
						    .mmap = halter_mmap,
						    .llseek = noop_llseek,
						    HALTER_FOP_FLAGS };

static const struct drm_driver halter_driver = { .driver_features = DRIVER_COMPUTE_ACCEL,
						 .open = halter_open,
						 .postclose = halter_postclose,
						 .ioctls = halter_ioctls,
						 .num_ioctls = ARRAY_SIZE(halter_ioctls),
						 .fops = &halter_fops,
						 .name = HALTER_DRIVER_NAME,
						 .desc = "Compute device whose kernels always halt",
						 .major = 1,
						 .minor = 0,
						 HALTER_DRIVER_DATE };

static void halter_release_dev(struct drm_device *drm, void *dev)
{
	halter_dev_fini(dev);
}

static int halter_probe(struct device *parent)
{
	int ret;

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

	return drm_dev_register(&halter->drm, 0);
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
