// SPDX-License-Identifier: MIT
/* GEM objects, mapped, and their passage to and from dma-bufs. */

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "private.h"

static void handle_close(struct halter_device *device, uint32_t handle)
{
	struct drm_gem_close args = { .handle = handle };

	halter_device_call(device, DRM_IOCTL_GEM_CLOSE, &args);
}

static int table_grow(struct halter_buffer_table *table, size_t size)
{
	unsigned int *users = reallocarray(table->users, size, sizeof(*users));

	if (!users)
		return -ENOMEM;

	memset(users + table->size, 0, (size - table->size) * sizeof(*users));
	table->users = users;
	table->size = size;
	return 0;
}

/* Makes a call that leaves a handle in *@handle, and counts a user of that. */
static int handle_get(struct halter_device *device, unsigned long request, void *args,
		      const uint32_t *handle)
{
	struct halter_buffer_table *table = &device->buffers;
	int ret;

	pthread_mutex_lock(&table->lock);
	ret = halter_device_call(device, request, args);
	if (!ret && *handle >= table->size) {
		ret = table_grow(table, 2 * (size_t)*handle);
		if (ret)
			handle_close(device, *handle);
	}
	if (!ret)
		table->users[*handle]++;
	pthread_mutex_unlock(&table->lock);
	return ret;
}

static void handle_put(struct halter_device *device, uint32_t handle)
{
	pthread_mutex_lock(&device->buffers.lock);
	if (!--device->buffers.users[handle])
		handle_close(device, handle);
	pthread_mutex_unlock(&device->buffers.lock);
}

/* Maps @wanted and returns it in @buffer, or else lets go of its handle. */
static int buffer_map(struct halter_device *device, struct halter_device_buffer wanted, int fd,
		      uint64_t offset, struct halter_device_buffer *buffer)
{
	int protection = PROT_READ | (wanted.writable ? PROT_WRITE : 0);

	wanted.address = mmap(NULL, wanted.size, protection, MAP_SHARED, fd, (off_t)offset);
	if (wanted.address == MAP_FAILED) {
		int ret = -errno;

		handle_put(device, wanted.handle);
		return ret;
	}
	madvise(wanted.address, wanted.size, MADV_DONTFORK);
	*buffer = wanted;
	return 0;
}

int halter_device_buffer_create(struct halter_device *device, size_t size,
				struct halter_device_buffer *buffer)
{
	size_t page = getpagesize();
	struct drm_halter_buffer_create args = { .size = (size + page - 1) / page * page };
	struct halter_device_buffer wanted = { .writable = true, .size = args.size };
	int ret = handle_get(device, DRM_IOCTL_HALTER_BUFFER_CREATE, &args, &args.handle);

	wanted.handle = args.handle;
	return ret ?: buffer_map(device, wanted, device->fd, args.map_offset, buffer);
}

int halter_device_buffer_import(struct halter_device *device, int fd,
				struct halter_device_buffer *buffer)
{
	struct drm_prime_handle args = { .fd = fd };
	struct halter_device_buffer wanted;
	int ret = handle_get(device, DRM_IOCTL_PRIME_FD_TO_HANDLE, &args, &args.handle);

	if (ret)
		return ret;

	wanted = (struct halter_device_buffer){
		.handle = args.handle,
		.writable = (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDWR,
		.size = lseek(fd, 0, SEEK_END),
	};
	return buffer_map(device, wanted, fd, 0, buffer);
}

int halter_device_buffer_export(struct halter_device *device,
				const struct halter_device_buffer *buffer)
{
	struct drm_prime_handle args = { .handle = buffer->handle, .flags = O_CLOEXEC | O_RDWR };

	return halter_device_call(device, DRM_IOCTL_PRIME_HANDLE_TO_FD, &args) ?: args.fd;
}

void halter_device_buffer_destroy(struct halter_device *device, struct halter_device_buffer *buffer)
{
	munmap(buffer->address, buffer->size);
	handle_put(device, buffer->handle);
	*buffer = (struct halter_device_buffer){};
}
