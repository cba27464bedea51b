// SPDX-License-Identifier: MIT

#include <fcntl.h>
#include <linux/dma-buf.h>
#include <linux/udmabuf.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "descriptor.h"

/* A debugging interface, for which the kernel exports no header. */
#define TIMELINE "/sys/kernel/debug/sync/sw_sync"
#define TIMELINE_ADD_POINT _IOWR('W', 0, struct timeline_point)
#define TIMELINE_ADVANCE _IOW('W', 1, uint32_t)

struct timeline_point {
	uint32_t value;
	char name[32];
	int32_t fd;
};

/* One descriptor, and its kind. */
struct parcel {
	struct msghdr message;
	struct iovec data;
	enum descriptor_kind kind;
	char control[CMSG_SPACE(sizeof(int))] __attribute__((aligned(8)));
};

static int market[2];

static void replace(int *place, int fd)
{
	if (*place >= 0)
		close(*place);
	*place = fd;
}

static int *random_place(struct client *client, enum descriptor_kind kind)
{
	return &client->descriptors[kind][random_below(CLIENT_DESCRIPTORS)];
}

void descriptor_add(struct client *client, enum descriptor_kind kind, int fd)
{
	pthread_mutex_lock(&client->lock);
	replace(random_place(client, kind), fd);
	pthread_mutex_unlock(&client->lock);
}

static int make_eventfd(struct client *client)
{
	return eventfd(0, EFD_NONBLOCK);
}

/* Another driver's. */
static int make_dma_buf(struct client *client)
{
	int maker = open("/dev/udmabuf", O_RDWR), memory = memfd_create("", MFD_ALLOW_SEALING);
	struct udmabuf_create create = { .memfd = memory, .size = 2ul * getpagesize() };
	int fd = -1;

	if (!ftruncate(memory, (off_t)create.size) && !fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK))
		fd = ioctl(maker, UDMABUF_CREATE, &create);
	replace(&memory, -1);
	replace(&maker, -1);
	return fd;
}

/* Where the kernel has no timelines, it is one that has already been signalled. */
static int make_sync_file(struct client *client)
{
	struct timeline_point point = { .value = client->timeline_value + random_below(3) };
	struct dma_buf_export_sync_file idle = { .flags = DMA_BUF_SYNC_RW, .fd = -1 };

	if (client->timeline < 0)
		client->timeline = open(TIMELINE, O_RDWR);
	if (!ioctl(client->timeline, TIMELINE_ADD_POINT, &point))
		return point.fd;

	ioctl(*random_place(client, DMA_BUF), DMA_BUF_IOCTL_EXPORT_SYNC_FILE, &idle);
	return idle.fd;
}

int descriptor_pick(struct client *client, enum descriptor_kind kind)
{
	static int (*const makers[NR_DESCRIPTOR_KINDS])(struct client *) = {
		[EVENTFD] = make_eventfd,
		[DMA_BUF] = make_dma_buf,
		[SYNC_FILE] = make_sync_file,
	};
	int *place, fd;

	pthread_mutex_lock(&client->lock);
	place = random_place(client, kind);
	if (makers[kind] && (*place < 0 || one_in(3)))
		replace(place, makers[kind](client));
	fd = *place;
	pthread_mutex_unlock(&client->lock);
	return fd;
}

void descriptor_advance(struct client *client)
{
	uint32_t step = 1;

	pthread_mutex_lock(&client->lock);
	if (one_in(4)) {
		replace(&client->timeline, -1);
		client->timeline_value = 0;
	} else if (!ioctl(client->timeline, TIMELINE_ADVANCE, &step)) {
		client->timeline_value++;
	}
	pthread_mutex_unlock(&client->lock);
}

void market_open(void)
{
	MUST(socketpair(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0, market));
}

void market_close(void)
{
	close(market[0]);
	close(market[1]);
}

static struct cmsghdr *parcel_init(struct parcel *parcel)
{
	*parcel = (struct parcel){
		.data = { &parcel->kind, sizeof(parcel->kind) },
		.message = { .msg_iov = &parcel->data,
			     .msg_iovlen = 1,
			     .msg_control = parcel->control,
			     .msg_controllen = sizeof(parcel->control) },
	};
	return (struct cmsghdr *)parcel->control;
}

static void offer(struct client *client)
{
	struct parcel parcel;
	struct cmsghdr *rights = parcel_init(&parcel);

	*rights = (struct cmsghdr){ CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS };
	parcel.kind = one_in(2) ? POOL_FILE : random_below(NR_DESCRIPTOR_KINDS);
	pthread_mutex_lock(&client->lock);
	memcpy(CMSG_DATA(rights), random_place(client, parcel.kind), sizeof(int));
	sendmsg(market[0], &parcel.message, 0);
	pthread_mutex_unlock(&client->lock);
}

static void take(struct client *client)
{
	struct parcel parcel;
	struct cmsghdr *rights = parcel_init(&parcel);
	int fd;

	if (recvmsg(market[1], &parcel.message, 0) <= 0 || !parcel.message.msg_controllen)
		return;
	memcpy(&fd, CMSG_DATA(rights), sizeof(fd));
	descriptor_add(client, parcel.kind, fd);
}

void market_trade(struct client *client)
{
	if (one_in(2))
		offer(client);
	else
		take(client);
}
