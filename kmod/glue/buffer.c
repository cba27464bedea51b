// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Buffers
 *
 * GEM objects, for memory that is shared with other processes and devices. The driver never looks
 * inside one, and jobs do not name them: the client's executors reach them through its mappings.
 *
 * A mapping or a dma-buf can outlive every handle, so the creator is charged until the buffer or the
 * creator's file is gone. Any other client is charged while it has a handle.
 */

#include <linux/mm.h>
#include <linux/slab.h>

#include <drm/drm_gem_shmem_helper.h>

#include "drv.h"

/**
 * struct halter_buffer - A GEM object.
 * @shmem: The helper's part. It comes first, because the helper frees it.
 * @creator: The file that is charged for it, if any. Guarded by the device lock.
 * @node: In &halter_file.buffers of @creator.
 */
struct halter_buffer {
	struct drm_gem_shmem_object shmem;
	struct halter_file *creator;
	struct list_head node;
};

static struct halter_buffer *to_buffer(struct drm_gem_object *object)
{
	return container_of(object, struct halter_buffer, shmem.base);
}

static struct halter_amounts buffer_cost(u64 size)
{
	return (struct halter_amounts){ .of[HALTER_RESOURCE_MEMORY] = size };
}

static int buffer_charge(struct halter_client *client, u64 size)
{
	struct halter_amounts cost = buffer_cost(size);
	int ret = halter_client_lock(client);

	if (ret)
		return ret;

	ret = halter_cap_charge(client, &cost);
	halter_client_unlock(client);
	return ret;
}

static void buffer_uncharge(struct halter_client *client, u64 size)
{
	struct halter_amounts cost = buffer_cost(size);

	halter_cap_uncharge(client, &cost);
}

static void buffer_disown(struct halter_buffer *buffer)
{
	buffer_uncharge(buffer->creator->client, buffer->shmem.base.size);
	list_del(&buffer->node);
	WRITE_ONCE(buffer->creator, NULL);
}

/* The file has no handles left. */
void halter_buffer_disown_all(struct halter_file *file)
{
	struct halter_buffer *buffer, *next;

	halter_dev_lock(file->client->dev);
	list_for_each_entry_safe(buffer, next, &file->buffers, node)
		buffer_disown(buffer);
	halter_dev_unlock(file->client->dev);
}

/* While a file can have handles it neither becomes nor ceases to be the creator. */
static u64 handle_size(struct drm_gem_object *object, struct halter_file *file)
{
	return READ_ONCE(to_buffer(object)->creator) == file ? 0 : object->size;
}

static int buffer_open(struct drm_gem_object *object, struct drm_file *drm_file)
{
	struct halter_file *file = drm_file->driver_priv;

	return buffer_charge(file->client, handle_size(object, file));
}

static void buffer_close(struct drm_gem_object *object, struct drm_file *drm_file)
{
	struct halter_file *file = drm_file->driver_priv;

	halter_dev_lock(file->client->dev);
	buffer_uncharge(file->client, handle_size(object, file));
	halter_dev_unlock(file->client->dev);
}

static void buffer_free(struct drm_gem_object *object)
{
	struct halter_dev *dev = &to_halter_drm(object->dev)->dev;
	struct halter_buffer *buffer = to_buffer(object);

	halter_dev_lock(dev);
	if (buffer->creator)
		buffer_disown(buffer);
	halter_dev_unlock(dev);
	drm_gem_shmem_free(&buffer->shmem);
}

/* A way to another device's memory through this node would pass over its descriptor's mode. */
static int buffer_mmap(struct drm_gem_object *object, struct vm_area_struct *vma)
{
	return object->import_attach ? -EINVAL : drm_gem_shmem_object_mmap(object, vma);
}

static enum drm_gem_object_status buffer_status(struct drm_gem_object *object)
{
	bool resident = object->import_attach || READ_ONCE(to_buffer(object)->shmem.pages);

	return resident ? DRM_GEM_OBJECT_RESIDENT : 0;
}

static const struct drm_gem_object_funcs buffer_funcs = {
	.free = buffer_free,
	.open = buffer_open,
	.close = buffer_close,
	.print_info = drm_gem_shmem_object_print_info,
	.pin = drm_gem_shmem_object_pin,
	.unpin = drm_gem_shmem_object_unpin,
	.get_sg_table = drm_gem_shmem_object_get_sg_table,
	.vmap = drm_gem_shmem_object_vmap,
	.vunmap = drm_gem_shmem_object_vunmap,
	.mmap = buffer_mmap,
	.status = buffer_status,
	.vm_ops = &drm_gem_shmem_vm_ops,
};

struct drm_gem_object *halter_buffer_alloc(struct drm_device *drm, size_t size)
{
	struct halter_buffer *buffer = kzalloc(sizeof(*buffer), HALTER_GFP);

	if (!buffer)
		return ERR_PTR(-ENOMEM);

	buffer->shmem.base.funcs = &buffer_funcs;
	return &buffer->shmem.base;
}

/* Hands the charge that @file has taken to a new buffer, or else takes it back. */
static struct drm_gem_shmem_object *buffer_create(struct halter_file *file, size_t size)
{
	struct drm_gem_shmem_object *shmem = drm_gem_shmem_create(file->drm->minor->dev, size);

	halter_dev_lock(file->client->dev);
	if (IS_ERR(shmem)) {
		buffer_uncharge(file->client, size);
	} else {
		to_buffer(&shmem->base)->creator = file;
		list_add_tail(&to_buffer(&shmem->base)->node, &file->buffers);
	}
	halter_dev_unlock(file->client->dev);
	return shmem;
}

int halter_buffer_create_ioctl(struct halter_file *file, struct drm_halter_buffer_create *args)
{
	struct drm_gem_shmem_object *shmem;
	int ret;

	if (args->flags || !args->size || args->size != (size_t)args->size ||
	    !PAGE_ALIGNED(args->size))
		return -EINVAL;

	ret = buffer_charge(file->client, args->size);
	if (ret)
		return ret;

	shmem = buffer_create(file, args->size);
	/* Whatever shmem lacks, ENOSPC would tell the client that it is at its cap. */
	if (IS_ERR(shmem))
		return PTR_ERR(shmem) == -ENOSPC ? -ENOMEM : PTR_ERR(shmem);

	args->map_offset = drm_vma_node_offset_addr(&shmem->base.vma_node);
	ret = drm_gem_handle_create(file->drm, &shmem->base, &args->handle);
	drm_gem_object_put(&shmem->base);
	return ret;
}
