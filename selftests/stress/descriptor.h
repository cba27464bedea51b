/* SPDX-License-Identifier: MIT */
/* The descriptors that a client shares, and the market on which the rogues trade them. */
#ifndef HALTER_SELFTESTS_STRESS_DESCRIPTOR_H
#define HALTER_SELFTESTS_STRESS_DESCRIPTOR_H

#include "client.h"

/* Takes over @fd, in place of an older one. */
void descriptor_add(struct client *client, enum descriptor_kind kind, int fd);

/* Gives -1 if there is none. Another thread may close it at any time. */
int descriptor_pick(struct client *client, enum descriptor_kind kind);

/* Signals a sync_file that the client has made, or fails all of them. */
void descriptor_advance(struct client *client);

/* Before the first fork. Descriptors that nobody takes stay on it until it is closed. */
void market_open(void);
void market_close(void);

/* Offers a descriptor, or takes one. */
void market_trade(struct client *client);

#endif
