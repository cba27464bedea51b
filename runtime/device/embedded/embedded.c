// SPDX-License-Identifier: MIT
/* What kmod/glue/ is to the module: the way from a file's operations to the scheduler. */

#include <pthread.h>
#include <stdlib.h>

#include <linux/errno.h>
#include <linux/kref.h>

#include "embedded.h"
#include "kmod/client.h"
#include "kmod/ioctl.h"
#include "kmod/object.h"
#include "task.h"
#include "timer.h"

struct embedded_device {
	struct halter_dev dev;
	struct kref ref;
};

struct halter_embedded_file {
	struct embedded_device *device;
	struct halter_client *client;
	unsigned long owner;
};

/* Tells a process from its ancestors, as its id would at the cost of a system call. */
static unsigned long generation;
static int fork_handler_error;

static void enter_child(void)
{
	generation++;
	task_forget_waking();
	timer_thread_forget();
}

static void watch_forks(void)
{
	fork_handler_error = -pthread_atfork(NULL, NULL, enter_child);
}

static int device_init(struct embedded_device *device, unsigned int nr_cus)
{
	int ret = timer_thread_get();

	if (ret)
		return ret;

	kref_init(&device->ref);
	ret = halter_dev_init(&device->dev, nr_cus);
	if (ret)
		timer_thread_put();
	return ret;
}

static void device_release(struct kref *ref)
{
	struct embedded_device *device = container_of(ref, struct embedded_device, ref);

	halter_dev_fini(&device->dev);
	timer_thread_put();
	free(device);
}

static int file_create(struct embedded_device *device, struct halter_embedded_file **result)
{
	struct halter_embedded_file *file = malloc(sizeof(*file));

	if (!file)
		return -ENOMEM;

	file->client = halter_client_create(&device->dev);
	if (!file->client) {
		free(file);
		return -ENOMEM;
	}
	kref_get(&device->ref);
	file->device = device;
	file->owner = generation;
	*result = file;
	return 0;
}

int halter_embedded_open(unsigned int nr_cus, struct halter_embedded_file **file)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct embedded_device *device;
	int ret;

	pthread_once(&once, watch_forks);
	if (fork_handler_error)
		return fork_handler_error;

	device = calloc(1, sizeof(*device));
	if (!device)
		return -ENOMEM;

	ret = device_init(device, nr_cus);
	if (ret) {
		free(device);
		return ret;
	}

	ret = file_create(device, file);
	kref_put(&device->ref, device_release);
	return ret;
}

int halter_embedded_reopen(struct halter_embedded_file *file, struct halter_embedded_file **other)
{
	return file->owner == generation ? file_create(file->device, other) : -EACCES;
}

/* A child's copy of the device may have been caught in the midst of a change, so it is let be. */
void halter_embedded_close(struct halter_embedded_file *file)
{
	if (file->owner == generation) {
		halter_client_free(file->client);
		kref_put(&file->device->ref, device_release);
	}
	free(file);
}

#define DISPATCH(NAME, name, type)    \
	case DRM_IOCTL_HALTER_##NAME: \
		return halter_##name##_ioctl(file->client, args);

#define LACKING(NAME, name, type) case DRM_IOCTL_HALTER_##NAME:

int halter_embedded_ioctl(struct halter_embedded_file *file, unsigned long request, void *args)
{
	if (file->owner != generation)
		return -EACCES;
	if (!args)
		return -EFAULT;

	switch (request) {
		HALTER_IOCTLS(DISPATCH)
		HALTER_GLUE_IOCTLS(LACKING)
	case DRM_IOCTL_GEM_CLOSE:
	case DRM_IOCTL_PRIME_FD_TO_HANDLE:
	case DRM_IOCTL_PRIME_HANDLE_TO_FD:
		return -EOPNOTSUPP;
	default:
		return -EINVAL;
	}
}

int halter_embedded_map(struct halter_embedded_file *file, uint64_t offset, size_t size,
			const void **address, void **area)
{
	struct halter_area *found;
	int ret;

	if (file->owner != generation)
		return -EACCES;

	ret = halter_object_get_area(file->client, offset, size, &found);
	if (ret)
		return ret;

	*address = found->memory;
	*area = found;
	return 0;
}

void halter_embedded_unmap(void *area)
{
	halter_area_put(area);
}
