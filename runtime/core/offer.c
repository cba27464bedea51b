// SPDX-License-Identifier: MIT
/*
 * pidfd_getfd() needs the right to trace, and /proc opens neither a dma-buf nor a pool. So with its
 * first offer a process starts a thread, which answers datagrams on an abstract socket: a secret comes
 * in, and a descriptor goes back. Each side believes only its own user, and the thread never waits
 * for a peer.
 */
#include "core/offer.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/sockios.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/queue.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "core/lock.h"
#include "core/thread.h"
#include "core/user.h"
#include "device/streams.h"

#define ANSWER_SECONDS 30

struct core_offer {
	LIST_ENTRY(core_offer) link;
	struct core_ticket ticket;
};

struct message {
	uint64_t secret[2];
	struct sockaddr_un peer;
	socklen_t peer_size;
	bool is_own_user;
	int fd; /* or -1 */
};

union control {
	struct cmsghdr align;
	char bytes[CMSG_SPACE(sizeof(struct ucred)) + CMSG_SPACE(sizeof(int))];
};

CORE_DEFINE_LOCK(offer_lock);
static LIST_HEAD(, core_offer) offers;
static int server_fd = -1;
static uint64_t server_name;

/* The child has no thread to answer with. */
static void forget_server(void)
{
	if (server_fd >= 0)
		close(server_fd);
	server_fd = -1;
}

__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(NULL, NULL, forget_server);
}

static socklen_t server_address(struct sockaddr_un *address, uint64_t name)
{
	*address = (struct sockaddr_un){ .sun_family = AF_UNIX };
	return offsetof(struct sockaddr_un, sun_path) + 1 +
	       snprintf(address->sun_path + 1, sizeof(address->sun_path) - 1, "halter/%016" PRIx64,
			name);
}

/* With SO_PASSCRED a socket that has no name is given one as it connects. */
static int open_socket(void)
{
	int fd = HALTER_ABOVE_STREAMS(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));

	if (fd < 0)
		return -errno;
	setsockopt(fd, SOL_SOCKET, SO_PASSCRED, &(int){ 1 }, sizeof(int));
	return fd;
}

static int send_message(int socket, struct message *message, int flags)
{
	struct iovec data = { message->secret, sizeof(message->secret) };
	union control control = { .align = { CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS } };
	const struct msghdr header = {
		.msg_name = &message->peer,
		.msg_namelen = message->peer_size,
		.msg_iov = &data,
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = message->fd < 0 ? 0 : CMSG_SPACE(sizeof(int)),
	};

	memcpy(CMSG_DATA(&control.align), &message->fd, sizeof(int));
	return TEMP_FAILURE_RETRY(sendmsg(socket, &header, flags | MSG_NOSIGNAL)) < 0 ? -errno : 0;
}

/* There is room for one descriptor, and the kernel closes any more. */
static int receive_message(int socket, struct message *message)
{
	struct iovec data = { message->secret, sizeof(message->secret) };
	union control control;
	struct msghdr header = {
		.msg_name = &message->peer,
		.msg_namelen = sizeof(message->peer),
		.msg_iov = &data,
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = CMSG_SPACE(sizeof(struct ucred)) + CMSG_LEN(sizeof(int)),
	};
	struct ucred sender = { .uid = -1 };

	*message = (struct message){ .fd = -1 };
	if (TEMP_FAILURE_RETRY(recvmsg(socket, &header, MSG_CMSG_CLOEXEC)) < 0)
		return -errno;
	for (struct cmsghdr *c = CMSG_FIRSTHDR(&header); c; c = CMSG_NXTHDR(&header, c)) {
		if (c->cmsg_type == SCM_RIGHTS)
			memcpy(&message->fd, CMSG_DATA(c), sizeof(int));
		else if (c->cmsg_type == SCM_CREDENTIALS)
			memcpy(&sender, CMSG_DATA(c), sizeof(sender));
	}
	message->peer_size = header.msg_namelen;
	message->is_own_user = core_is_same_user(sender.uid, getuid());
	return message->fd < 0 && header.msg_flags & MSG_CTRUNC ? -EMFILE : 0;
}

/* An answer takes up the server's room until it is read, and anyone may ask for a refusal. */
static bool has_room_to_refuse(void)
{
	socklen_t size = sizeof(int);
	int room, used;

	return getsockopt(server_fd, SOL_SOCKET, SO_SNDBUF, &room, &size) ||
	       ioctl(server_fd, SIOCOUTQ, &used) || used < room / 2;
}

/* The lock keeps the descriptor open until it is sent. */
static void answer(struct message *message)
{
	if (message->fd >= 0)
		close(message->fd);
	message->fd = -1;
	pthread_mutex_lock(&offer_lock);
	for (struct core_offer *offer = LIST_FIRST(&offers); offer && message->is_own_user;
	     offer = LIST_NEXT(offer, link)) {
		if (!memcmp(offer->ticket.secret, message->secret, sizeof(message->secret)))
			message->fd = offer->ticket.fd;
	}
	if (message->fd >= 0 || has_room_to_refuse())
		send_message(server_fd, message, MSG_DONTWAIT);
	pthread_mutex_unlock(&offer_lock);
}

static void *serve(void *data)
{
	struct message message;
	int err;

	do {
		err = receive_message(server_fd, &message);
		if (!err)
			answer(&message);
	} while (err != -EBADF && err != -ENOTSOCK);
	return NULL;
}

static int randomise(void *bytes, size_t size)
{
	return TEMP_FAILURE_RETRY(getrandom(bytes, size, 0)) < 0 ? -errno : 0;
}

static int start_server(void)
{
	struct sockaddr_un address;
	int err = randomise(&server_name, sizeof(server_name));

	if (err)
		return err;
	err = open_socket();
	if (err < 0)
		return err;
	server_fd = err;
	if (bind(server_fd, (struct sockaddr *)&address, server_address(&address, server_name)))
		err = -EADDRNOTAVAIL;
	else
		err = core_thread_spawn("halter-offers", serve, NULL);
	if (err)
		forget_server();
	return err;
}

/* Returns 0 for a bad descriptor. */
static uint64_t inode_of(int fd)
{
	struct stat status;

	return fstat(fd, &status) ? 0 : status.st_ino ^ (uint64_t)status.st_dev << 32;
}

int core_offer_create(int fd, struct core_ticket *ticket, struct core_offer **result)
{
	struct core_offer *offer;
	int err = randomise(ticket->secret, sizeof(ticket->secret));

	if (err)
		return err;
	offer = malloc(sizeof(*offer));
	if (!offer)
		return -ENOMEM;
	ticket->fd = fd;
	ticket->offered_fd = fd;
	ticket->inode = inode_of(fd);

	pthread_mutex_lock(&offer_lock);
	err = server_fd < 0 ? start_server() : 0;
	if (!err) {
		ticket->server = server_name;
		offer->ticket = *ticket;
		LIST_INSERT_HEAD(&offers, offer, link);
		*result = offer;
	}
	pthread_mutex_unlock(&offer_lock);
	if (err)
		free(offer);
	return err;
}

const struct core_ticket *core_offer_ticket(const struct core_offer *offer)
{
	return &offer->ticket;
}

void core_offer_withdraw(struct core_offer *offer)
{
	if (!offer)
		return;
	pthread_mutex_lock(&offer_lock);
	LIST_REMOVE(offer, link);
	pthread_mutex_unlock(&offer_lock);
	free(offer);
}

static int ask(int socket, const struct core_ticket *ticket)
{
	const struct timeval limit = { .tv_sec = ANSWER_SECONDS };
	struct message message = { .secret = { ticket->secret[0], ticket->secret[1] }, .fd = -1 };
	int err;

	setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit));
	setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof(limit));
	message.peer_size = server_address(&message.peer, ticket->server);
	if (connect(socket, (struct sockaddr *)&message.peer, message.peer_size))
		return -ENOENT;
	err = send_message(socket, &message, 0) ?: receive_message(socket, &message);
	if (err)
		return err == -EAGAIN ? -ETIMEDOUT : err == -ECONNREFUSED ? -ENOENT : err;
	if (message.fd >= 0 && message.is_own_user)
		return message.fd;
	if (message.fd >= 0)
		close(message.fd);
	return -ENOENT;
}

int core_ticket_redeem(const struct core_ticket *ticket, enum core_offer_kind kind)
{
	int socket, fd;

	if (ticket->kind != kind)
		return -EINVAL;
	if (ticket->fd != ticket->offered_fd && inode_of(ticket->fd) == ticket->inode) {
		fd = fcntl(ticket->fd, F_DUPFD_CLOEXEC, 0);
		return fd < 0 ? -errno : fd;
	}
	socket = open_socket();
	if (socket < 0)
		return socket;
	fd = ask(socket, ticket);
	close(socket);
	return fd;
}
