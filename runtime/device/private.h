/* SPDX-License-Identifier: MIT */
/* What the files of this directory share. */
#ifndef HALTER_DEVICE_PRIVATE_H
#define HALTER_DEVICE_PRIVATE_H

#include <pthread.h>

#include "device.h"

#define NS_PER_SECOND 1000000000LL

/* The DRM core gives every import of one dma-buf the same handle, and does not count them. */
struct halter_buffer_table {
	pthread_mutex_t lock; /* also held while a handle is made or closed */
	unsigned int *users; /* by handle */
	size_t size;
};

struct halter_device {
	struct halter_embedded_file *embedded; /* NULL on the module */
	int fd;
	char node[32];
	struct halter_buffer_table buffers;

	/* These belong to the thread that waits for notices. */
	struct halter_notice_ring *notice_ring;
	bool tried_ring;
};

/* @ring may be NULL. */
void halter_notice_ring_free(struct halter_notice_ring *ring);

#endif
