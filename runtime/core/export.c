// SPDX-License-Identifier: MIT
/* Memory is anonymous until it is first exported, so that the rest needs no descriptor. */
#include "core/export.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/device.h"
#include "core/pause.h"
#include "core/session.h"
#include "core/util.h"
#include "device/streams.h"

enum {
	DETAIL_OFFSET,
	DETAIL_SIZE
};

static int create_dma_buf(struct halter_device *device, size_t size)
{
	struct halter_device_buffer buffer;
	int ret = halter_device_buffer_create(device, size, &buffer);

	if (ret)
		return ret;
	ret = halter_device_buffer_export(device, &buffer);
	halter_device_buffer_destroy(device, &buffer);
	return ret;
}

/* It is sealed, so that no importer can take the pages from under the others. */
static int create_memfd(size_t size)
{
	int fd = memfd_create("halter", MFD_CLOEXEC | MFD_ALLOW_SEALING);

	if (fd < 0)
		return -errno;
	if (ftruncate(fd, (off_t)size) || fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL)) {
		close(fd);
		return -ENOMEM;
	}
	return fd;
}

struct move {
	const struct core_allocation *allocation;
	int fd;
};

/* The copy is whole before it takes the place of the pages, so readers may go on meanwhile. */
static int move_pages(void *data)
{
	const struct move *move = data;
	const struct core_allocation *allocation = move->allocation;
	struct core_span pages = core_allocation_pages(allocation);
	char *copy = mmap(NULL, pages.size, PROT_READ | PROT_WRITE, MAP_SHARED, move->fd, 0);

	if (copy == MAP_FAILED)
		return -ENOMEM;
	memcpy(copy + (allocation->address - pages.start), allocation->address, allocation->size);
	if (mremap(copy, pages.size, pages.size, MREMAP_MAYMOVE | MREMAP_FIXED, pages.start) ==
	    MAP_FAILED) {
		munmap(copy, pages.size);
		return -ENOMEM;
	}
	return 0;
}

static int export_locked(struct core_allocation *allocation)
{
	const size_t size = core_allocation_pages(allocation).size;
	struct core_session *session;
	struct move move;
	int fd, err;

	if (allocation->fd >= 0)
		return allocation->fd;
	err = core_session_open(&session);
	if (err)
		return err;
	fd = HALTER_ABOVE_STREAMS(core_device_get()->is_shared ?
					  create_dma_buf(session->device, size) :
					  create_memfd(size));
	if (fd < 0)
		return fd;

	move = (struct move){ allocation, fd };
	err = core_allocation_is_used(allocation) ? core_pause_lists(move_pages, &move) :
						    move_pages(&move);
	if (err) {
		close(fd);
		return err;
	}
	allocation->fd = fd;
	return fd;
}

int core_allocation_export(struct core_allocation *allocation)
{
	int fd;

	pthread_mutex_lock(&allocation->lock);
	fd = export_locked(allocation);
	pthread_mutex_unlock(&allocation->lock);
	return fd;
}

int core_allocation_offer(struct core_allocation *allocation, struct core_ticket *ticket)
{
	int err = 0;

	*ticket = (struct core_ticket){
		.kind = CORE_OFFER_MEMORY,
		.flags = allocation->kind,
		.details[DETAIL_OFFSET] = (uintptr_t)allocation->address % CORE_PAGE,
		.details[DETAIL_SIZE] = allocation->size,
	};
	pthread_mutex_lock(&allocation->lock);
	if (allocation->offer)
		*ticket = *core_offer_ticket(allocation->offer);
	else
		err = core_offer_create(allocation->fd, ticket, &allocation->offer);
	pthread_mutex_unlock(&allocation->lock);
	return err;
}

int core_allocation_redeem(struct core_heap *heap, const struct core_ticket *ticket,
			   struct core_allocation **result)
{
	const struct core_allocation_request request = {
		.heap = heap,
		.kind = ticket->flags,
		.has_device = ticket->flags != CORE_ALLOCATION_HOST,
		.size = ticket->details[DETAIL_SIZE],
	};
	int fd, err;

	if (ticket->flags > CORE_ALLOCATION_SHARED)
		return -EINVAL;
	fd = core_ticket_redeem(ticket, CORE_OFFER_MEMORY);
	if (fd < 0)
		return fd;
	err = core_allocation_import(&request, fd, ticket->details[DETAIL_OFFSET], result);
	close(fd);
	return err == -EBADF || err == -ERANGE ? -EINVAL : err;
}
