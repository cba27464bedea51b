// SPDX-License-Identifier: MIT
/* Choosing a device, and the three things that differ between the two: open, call and map. */

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>
#include <xf86drm.h>

#include "embedded/embedded.h"
#include "private.h"
#include "device/streams.h"

#define NODE_PATTERN "/dev/accel/accel*"
#define UAPI_MAJOR 1
#define CAUSE_SIZE 160

static struct halter_device *device_alloc(void)
{
	struct halter_device *device = calloc(1, sizeof(*device));

	if (device)
		pthread_mutex_init(&device->buffers.lock, NULL);
	return device;
}

/* Gives -ENODEV if the node is another driver's. */
static int node_check(int fd)
{
	drmVersionPtr version = drmGetVersion(fd);
	int ret = 0;

	if (!version || strcmp(version->name, HALTER_DRIVER_NAME) != 0)
		ret = -ENODEV;
	else if (version->version_major != UAPI_MAJOR)
		ret = -EPROTONOSUPPORT;
	drmFreeVersion(version);
	return ret;
}

/* For a node that cannot be asked. Without sysfs there is no telling, and it may be. */
static bool node_may_be_ours(const char *path)
{
	struct stat node, parent, ours;
	char link[64];

	if (access("/sys/devices", F_OK))
		return true;
	if (stat("/sys/devices/" HALTER_DRIVER_NAME, &ours))
		return false;
	if (stat(path, &node))
		return true;

	snprintf(link, sizeof(link), "/sys/dev/char/%u:%u/device", major(node.st_rdev),
		 minor(node.st_rdev));
	return !stat(link, &parent) && parent.st_ino == ours.st_ino;
}

static int node_open(struct halter_device *device, const char *path)
{
	int ret;

	if (snprintf(device->node, sizeof(device->node), "%s", path) >= (int)sizeof(device->node))
		return -ENODEV;

	device->fd = HALTER_ABOVE_STREAMS(open(path, O_RDWR | O_CLOEXEC));
	if (device->fd < 0) {
		ret = -errno;
		return node_may_be_ours(path) ? ret : -ENODEV;
	}

	ret = node_check(device->fd);
	if (ret)
		close(device->fd);
	return ret;
}

static int module_open(struct halter_device *device, char cause[CAUSE_SIZE])
{
	int result = -ENODEV;
	glob_t nodes = {};

	snprintf(cause, CAUSE_SIZE, "%s",
		 access("/sys/module/" HALTER_DRIVER_NAME, F_OK) ?
			 "halter.ko is not loaded" :
			 "halter.ko is loaded, but has no node in /dev/accel");

	glob(NODE_PATTERN, 0, NULL, &nodes);
	for (size_t i = 0; i < nodes.gl_pathc && result; i++) {
		int ret = node_open(device, nodes.gl_pathv[i]);

		if (ret == -ENODEV)
			continue;
		result = ret;
		if (ret)
			snprintf(cause, CAUSE_SIZE, "cannot open %s: %s", device->node,
				 strerror(-ret));
	}
	globfree(&nodes);
	return result;
}

static int device_choose(struct halter_device *device, enum halter_device_kind kind,
			 unsigned int embedded_cus, char *reason)
{
	const size_t size = HALTER_DEVICE_REASON_SIZE;
	char cause[CAUSE_SIZE] = "the embedded device was asked for";
	int ret;

	if (kind != HALTER_DEVICE_EMBEDDED) {
		ret = module_open(device, cause);
		if (!ret)
			snprintf(cause, sizeof(cause), "halter.ko serves %s", device->node);
		if (!ret || kind == HALTER_DEVICE_MODULE) {
			snprintf(reason, size, "%s", cause);
			return ret;
		}
	}

	ret = halter_embedded_open(embedded_cus, &device->embedded);
	if (ret)
		snprintf(reason, size, "cannot start an embedded device of %u compute units: %s",
			 embedded_cus, strerror(-ret));
	else
		snprintf(reason, size, "%s", cause);
	return ret;
}

int halter_device_open(enum halter_device_kind kind, unsigned int embedded_cus,
		       struct halter_device **result, char reason[HALTER_DEVICE_REASON_SIZE])
{
	struct halter_device *device = device_alloc();
	int ret;

	if (!device) {
		snprintf(reason, HALTER_DEVICE_REASON_SIZE, "out of memory");
		return -ENOMEM;
	}

	ret = device_choose(device, kind, embedded_cus, reason);
	if (ret)
		free(device);
	else
		*result = device;
	return ret;
}

int halter_device_reopen(struct halter_device *device, struct halter_device **result)
{
	struct halter_device *other = device_alloc();
	int ret;

	if (!other)
		return -ENOMEM;

	if (device->embedded)
		ret = halter_embedded_reopen(device->embedded, &other->embedded);
	else
		ret = node_open(other, device->node);
	if (ret)
		free(other);
	else
		*result = other;
	return ret;
}

void halter_device_close(struct halter_device *device)
{
	if (device->embedded)
		halter_embedded_close(device->embedded);
	else
		close(device->fd);
	halter_notice_ring_free(device->notice_ring);
	free(device->buffers.users);
	free(device);
}

enum halter_device_kind halter_device_kind(const struct halter_device *device)
{
	return device->embedded ? HALTER_DEVICE_EMBEDDED : HALTER_DEVICE_MODULE;
}

const char *halter_device_node(const struct halter_device *device)
{
	return device->embedded ? NULL : device->node;
}

const char halter_race_device;

int halter_device_call(struct halter_device *device, unsigned long request, void *args)
{
	int ret;

	halter_race_release(&halter_race_device);
	if (device->embedded)
		ret = halter_embedded_ioctl(device->embedded, request, args);
	else
		ret = drmIoctl(device->fd, request, args) ? -errno : 0;
	halter_race_acquire(&halter_race_device);
	return ret;
}

int halter_device_map(struct halter_device *device, uint64_t offset, size_t size,
		      struct halter_mapping *mapping)
{
	void *address;

	*mapping = (struct halter_mapping){ .size = size };
	if (device->embedded)
		return halter_embedded_map(device->embedded, offset, size, &mapping->address,
					   &mapping->area);

	address = mmap(NULL, size, PROT_READ, MAP_SHARED, device->fd, (off_t)offset);
	if (address == MAP_FAILED)
		return -errno;
	mapping->address = address;
	return 0;
}

void halter_device_unmap(struct halter_mapping *mapping)
{
	if (mapping->area)
		halter_embedded_unmap(mapping->area);
	else if (mapping->address)
		munmap((void *)mapping->address, mapping->size);
	*mapping = (struct halter_mapping){};
}
