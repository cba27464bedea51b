/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_GLUE_DRV_H
#define HALTER_GLUE_DRV_H

#include <drm/drm_device.h>
#include <drm/drm_file.h>

#include "../client.h"
#include "../ioctl.h"

struct drm_printer;
struct io_uring_cmd;

/**
 * struct halter_drm - The device, as Linux knows it.
 * @drm: The DRM device.
 * @dev: The device.
 * @wq: For work that may outlive its client, and must not outlive the module.
 */
struct halter_drm {
	struct drm_device drm;
	struct halter_dev dev;
	struct workqueue_struct *wq;
};

/**
 * struct halter_file - An open file.
 * @drm: The DRM core's part.
 * @client: The client that it is.
 * @owner: The process that opened it.
 * @buffers: Those that it created and that still exist. Guarded by the device lock.
 */
struct halter_file {
	struct drm_file *drm;
	struct halter_client *client;
	struct pid *owner;
	struct list_head buffers;
};

static inline struct halter_drm *to_halter_drm(struct drm_device *drm)
{
	return container_of(drm, struct halter_drm, drm);
}

static inline struct halter_file *to_halter_file(struct file *filp)
{
	return ((struct drm_file *)filp->private_data)->driver_priv;
}

#define HALTER_DECLARE_GLUE_IOCTL(NAME, name, type) \
	int halter_##name##_ioctl(struct halter_file *file, struct drm_halter_##type *args);

HALTER_GLUE_IOCTLS(HALTER_DECLARE_GLUE_IOCTL)

/* file.c */
extern const struct file_operations halter_fops;
int halter_file_open(struct drm_device *drm, struct drm_file *drm_file);
void halter_file_postclose(struct drm_device *drm, struct drm_file *drm_file);
bool halter_file_is_callers(const struct halter_file *file);

/* buffer.c */
struct drm_gem_object *halter_buffer_alloc(struct drm_device *drm, size_t size);
void halter_buffer_disown_all(struct halter_file *file);

/* uring.c */
int halter_uring_cmd(struct io_uring_cmd *cmd, unsigned int issue_flags);

/* fdinfo.c */
void halter_fdinfo_show(struct drm_printer *p, struct drm_file *drm_file);

/* debugfs.c */
void halter_debugfs_init(struct halter_drm *halter);

#endif
