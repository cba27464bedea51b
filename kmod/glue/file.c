// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Files
 *
 * An open file is a client, and serves only the process that opened it. That holds for the DRM
 * core's ioctls too, so a descriptor that leaks gives no way to the client's buffers.
 */

#include <linux/cred.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/pid.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include <drm/drm_accel.h>
#include <drm/drm_gem.h>
#include <drm/drm_ioctl.h>

#include "../compat.h"
#include "../object.h"
#include "drv.h"

bool halter_file_is_callers(const struct halter_file *file)
{
	return file->owner == task_tgid(current);
}

int halter_file_open(struct drm_device *drm, struct drm_file *drm_file)
{
	struct halter_file *file = kzalloc(sizeof(*file), HALTER_GFP);

	if (!file)
		return -ENOMEM;

	file->client = halter_client_create(&to_halter_drm(drm)->dev);
	if (!file->client) {
		kfree(file);
		return -ENOMEM;
	}
	file->client->id = drm_file->client_id;
	file->client->user = from_kuid(&init_user_ns, current_euid());
	file->drm = drm_file;
	file->owner = get_pid(task_tgid(current));
	INIT_LIST_HEAD(&file->buffers);
	drm_file->driver_priv = file;
	return 0;
}

void halter_file_postclose(struct drm_device *drm, struct drm_file *drm_file)
{
	struct halter_file *file = drm_file->driver_priv;

	halter_buffer_disown_all(file);
	put_pid(file->owner);
	halter_client_free(file->client);
	kfree(file);
}

/* The file's release would be too late: blocked calls, mappings and children all put it off. */
static int halter_flush(struct file *filp, fl_owner_t id)
{
	struct halter_file *file = to_halter_file(filp);

	if (halter_file_is_callers(file))
		halter_client_end(file->client);
	return 0;
}

static long halter_ioctl(struct file *filp, unsigned int cmd, unsigned long arg)
{
	return halter_file_is_callers(to_halter_file(filp)) ? drm_ioctl(filp, cmd, arg) : -EACCES;
}

#ifdef CONFIG_COMPAT
static long halter_compat_ioctl(struct file *filp, unsigned int cmd, unsigned long arg)
{
	if (!halter_file_is_callers(to_halter_file(filp)))
		return -EACCES;
	return drm_compat_ioctl(filp, cmd, arg);
}
#else
#define halter_compat_ioctl NULL
#endif

/* The mapping takes its own references to the pages, and so outlives the area. */
static int map_area(struct halter_client *client, struct vm_area_struct *vma)
{
	unsigned long size = vma->vm_end - vma->vm_start;
	struct halter_area *area;
	int ret;

	if (vma->vm_flags & (VM_WRITE | VM_EXEC))
		return -EACCES;

	ret = halter_object_get_area(client, (u64)vma->vm_pgoff << PAGE_SHIFT, size, &area);
	if (ret)
		return ret;

	vm_flags_mod(vma, VM_DONTEXPAND | VM_DONTDUMP, VM_MAYWRITE | VM_MAYEXEC);
	for (unsigned long at = 0; at < size && !ret; at += PAGE_SIZE)
		ret = vm_insert_page(vma, vma->vm_start + at, vmalloc_to_page(area->memory + at));
	halter_area_put(area);
	return ret;
}

static int halter_mmap(struct file *filp, struct vm_area_struct *vma)
{
	struct halter_file *file = to_halter_file(filp);

	if (!halter_file_is_callers(file))
		return -EACCES;
	if (!(vma->vm_flags & VM_MAYSHARE))
		return -EINVAL;

	vm_flags_set(vma, VM_DONTCOPY);
	if (vma->vm_pgoff >= DRM_FILE_PAGE_OFFSET_START)
		return drm_gem_mmap(filp, vma);
	return map_area(file->client, vma);
}

/* clang-format off */
const struct file_operations halter_fops = {
	.owner = THIS_MODULE,
	.open = accel_open,
	.flush = halter_flush,
	.release = drm_release,
	.unlocked_ioctl = halter_ioctl,
	.compat_ioctl = halter_compat_ioctl,
	.mmap = halter_mmap,
	.uring_cmd = halter_uring_cmd,
	.show_fdinfo = drm_show_fdinfo,
	.llseek = noop_llseek,
	HALTER_FOP_FLAGS
};

/* clang-format on */
