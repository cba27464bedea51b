// SPDX-License-Identifier: MIT
/* The server of descriptors. level_zero/ipc_memory_test.c has its ordinary use. */
#include <inttypes.h>
#include <kselftest_harness.h>
#include <stddef.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "core/offer.h"

/* Their answers are more than a socket has room for. */
#define REQUESTS 2000

TEST(refusals_that_are_never_read_do_not_silence_the_server)
{
	struct core_ticket ticket = { .kind = CORE_OFFER_MEMORY };
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int peer = socket(AF_UNIX, SOCK_DGRAM, 0), fd;
	const uint64_t no_secret[2] = {};
	struct core_offer *offer;
	socklen_t size;

	ASSERT_EQ(0, core_offer_create(STDERR_FILENO, &ticket, &offer));
	size = offsetof(struct sockaddr_un, sun_path) + 1 +
	       sprintf(address.sun_path + 1, "halter/%016" PRIx64, ticket.server);
	ASSERT_EQ(0, setsockopt(peer, SOL_SOCKET, SO_PASSCRED, &(int){ 1 }, sizeof(int)));
	ASSERT_EQ(0, connect(peer, (struct sockaddr *)&address, size));
	for (int i = 0; i < REQUESTS; i++)
		ASSERT_EQ(sizeof(no_secret), write(peer, no_secret, sizeof(no_secret)));

	fd = core_ticket_redeem(&ticket, CORE_OFFER_MEMORY);
	ASSERT_LE(0, fd);
	close(fd);
	close(peer);
	core_offer_withdraw(offer);
}

TEST_HARNESS_MAIN
