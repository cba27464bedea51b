// SPDX-License-Identifier: MIT

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

#include "client.h"

static char node[64];
static uint32_t cus;

void client_init(void)
{
	char reason[HALTER_DEVICE_REASON_SIZE];
	struct halter_device *device;

	REQUIRE(!halter_device_open(HALTER_DEVICE_MODULE, 0, &device, reason), "%s", reason);
	snprintf(node, sizeof(node), "%s", halter_device_node(device));
	MUST(halter_device_cu_count(device, 0, &cus));
	halter_device_close(device);
}

int client_open_node(void)
{
	return open(node, O_RDWR | O_CLOEXEC);
}

void client_open(struct client *client, bool timed)
{
	*client = (struct client){
		.fd = MUST(client_open_node()),
		.cus = cus,
		.timed = timed,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.timeline = -1,
	};
	memset(client->descriptors, -1, sizeof(client->descriptors));
}

static void object_clear(struct object *object)
{
	if (object->memory)
		MUST(munmap(object->memory, object->size));
	*object = (struct object){};
}

void client_close(struct client *client)
{
	for (int kind = 0; kind < NR_KINDS; kind++) {
		for (int i = 0; i < CLIENT_OBJECTS; i++)
			object_clear(&client->objects[kind][i]);
	}
	closefrom(client->fd);
}

int client_ioctl(const struct client *client, unsigned long request, void *args)
{
	return ioctl(client->fd, request, args) ? -errno : 0;
}

/* Takes the lock. A @handle of zero finds a free place. */
static struct object *lock_and_find(struct client *client, enum kind kind, uint32_t handle)
{
	pthread_mutex_lock(&client->lock);
	for (int i = 0; i < CLIENT_OBJECTS; i++) {
		if (client->objects[kind][i].handle == handle)
			return &client->objects[kind][i];
	}
	return NULL;
}

void client_add(struct client *client, enum kind kind, struct object object)
{
	int protection = kind == BUFFER ? PROT_READ | PROT_WRITE : PROT_READ;
	struct object *place = lock_and_find(client, kind, 0);

	if (place) {
		void *memory = mmap(NULL, object.size, protection, MAP_SHARED, client->fd,
				    (off_t)object.offset);

		*place = object;
		place->memory = memory == MAP_FAILED ? NULL : memory;
	}
	pthread_mutex_unlock(&client->lock);
}

void client_forget(struct client *client, enum kind kind, uint32_t handle)
{
	struct object *object = lock_and_find(client, kind, handle);

	if (object)
		object_clear(object);
	pthread_mutex_unlock(&client->lock);
}

void client_submitted(struct client *client, uint32_t queue, uint64_t seqno)
{
	struct object *object = lock_and_find(client, QUEUE, queue);

	if (object)
		object->seqno = seqno;
	pthread_mutex_unlock(&client->lock);
}

struct object *client_pick_locked(struct client *client, enum kind kind)
{
	uint32_t start = random_below(CLIENT_OBJECTS);
	struct object *object = NULL;

	for (int i = 0; i < CLIENT_OBJECTS && !(object && object->handle); i++)
		object = &client->objects[kind][(start + i) % CLIENT_OBJECTS];
	return object;
}

struct object client_pick(struct client *client, enum kind kind)
{
	struct object object;

	pthread_mutex_lock(&client->lock);
	object = *client_pick_locked(client, kind);
	pthread_mutex_unlock(&client->lock);
	return object;
}

void client_watch(struct client *client, struct drm_halter_fence_watch *watch)
{
	const struct drm_halter_fence_status *fences;
	const struct object *pool;

	pthread_mutex_lock(&client->lock);
	pool = client_pick_locked(client, POOL);
	fences = pool->memory;
	watch->pool = pool->handle;
	watch->index = random_below(CLIENT_FENCES);
	if (fences)
		watch->count = HALTER_FENCE_COUNT(halter_device_fence_word(&fences[watch->index]));
	pthread_mutex_unlock(&client->lock);
}

uint64_t client_digest(struct client *client)
{
	uint64_t digest = 0;

	for (int kind = 0; kind < BUFFER; kind++) {
		for (int i = 0; i < CLIENT_OBJECTS; i++) {
			const struct object *object = &client->objects[kind][i];

			if (object->memory)
				digest = XXH64(object->memory, object->size, digest);
		}
	}
	for (uint32_t resource = 0; resource < CLIENT_RESOURCES; resource++) {
		struct drm_halter_client_cap cap = { .resource = resource };

		MUST(client_ioctl(client, DRM_IOCTL_HALTER_CLIENT_CAP, &cap));
		digest = XXH64(&cap, sizeof(cap), digest);
	}
	return digest;
}
