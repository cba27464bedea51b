/* SPDX-License-Identifier: MIT */
/*
 * Descriptors for other processes of the same user, related or not. A ticket is 64 plain bytes that
 * may travel by any means, and for which the offering process gives the descriptor.
 */
#ifndef HALTER_CORE_OFFER_H
#define HALTER_CORE_OFFER_H

#include <stdint.h>

enum core_offer_kind {
	CORE_OFFER_MEMORY = 0x4d544c48,
	CORE_OFFER_EVENT_POOL = 0x45544c48,
};

struct core_ticket {
	/*
	 * The descriptor, in the offering process. Applications of other drivers pass it through a
	 * socket themselves, and store here the number under which it arrives.
	 */
	int32_t fd;
	int32_t offered_fd;
	uint32_t kind;
	uint32_t flags; /* the offerer's own, as @details are */
	uint64_t details[2];
	uint64_t inode;
	uint64_t server;
	uint64_t secret[2];
};

struct core_offer;

/*
 * Offers @fd, which stays the caller's and must stay open until the offer is withdrawn. The caller
 * has set the kind, flags and details of @ticket, and this sets the rest.
 */
int core_offer_create(int fd, struct core_ticket *ticket, struct core_offer **result);

/* The ticket that core_offer_create() made. */
const struct core_ticket *core_offer_ticket(const struct core_offer *offer);

/* Descriptors that have been given out stay good. Accepts NULL. */
void core_offer_withdraw(struct core_offer *offer);

/*
 * Returns a new descriptor, the caller's, or:
 *	-EINVAL		it is no ticket of @kind
 *	-ENOENT		the offer was withdrawn or made by another user, or its process has ended
 *	-ETIMEDOUT	that process does not answer
 */
int core_ticket_redeem(const struct core_ticket *ticket, enum core_offer_kind kind);

#endif
