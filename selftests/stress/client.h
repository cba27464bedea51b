/* SPDX-License-Identifier: MIT */
/*
 * What a careless client remembers of its objects. Its threads share this, and any of them may
 * destroy what another has just picked.
 */
#ifndef HALTER_SELFTESTS_STRESS_CLIENT_H
#define HALTER_SELFTESTS_STRESS_CLIENT_H

#include "base.h"
#include "device/device.h"

/* So few that random choices meet. */
#define CLIENT_OBJECTS 4
#define CLIENT_FENCES 6
#define CLIENT_DESCRIPTORS 2

#define CLIENT_RESOURCES (HALTER_RESOURCE_MEMORY + 1)

enum kind {
	QUEUE,
	POOL,
	EXECUTOR,
	BUFFER,
	NR_KINDS,
};

enum descriptor_kind {
	POOL_FILE,
	DMA_BUF,
	SYNC_FILE,
	EVENTFD,
	NR_DESCRIPTOR_KINDS,
};

struct object {
	uint32_t handle;
	uint32_t flags; /* of its creation */
	uint64_t offset;
	size_t size;
	void *memory; /* NULL if it could not be mapped */
	uint64_t seqno; /* a queue's last */
};

struct client {
	int fd;
	uint32_t cus;
	/* Its calls may sleep, and its jobs may have time limits. */
	bool timed;
	pthread_mutex_t lock;
	struct object objects[NR_KINDS][CLIENT_OBJECTS];
	int descriptors[NR_DESCRIPTOR_KINDS][CLIENT_DESCRIPTORS];
	/* The source of its sync_files. */
	int timeline;
	uint32_t timeline_value;
};

/* Finds the module's node. */
void client_init(void);

/* Returns a new descriptor for the node, or -1. */
int client_open_node(void);

void client_open(struct client *client, bool timed);

/* Also closes every descriptor that has been opened since. */
void client_close(struct client *client);

/* Returns zero or a negative errno, even EINTR. */
int client_ioctl(const struct client *client, unsigned long request, void *args);

/* Maps the object and remembers it, if there is room. */
void client_add(struct client *client, enum kind kind, struct object object);
void client_forget(struct client *client, enum kind kind, uint32_t handle);
void client_submitted(struct client *client, uint32_t queue, uint64_t seqno);

/* Its handle is zero if there is none. Its memory may be used only under the client's lock. */
struct object client_pick(struct client *client, enum kind kind);
struct object *client_pick_locked(struct client *client, enum kind kind);

/* A random fence, with the count that it has now. */
void client_watch(struct client *client, struct drm_halter_fence_watch *watch);

/* A hash of all the status areas, and of what the client is charged for. */
uint64_t client_digest(struct client *client);

#endif
