/* SPDX-License-Identifier: MIT */
/* IPC handles, which are core's tickets. */
#ifndef HALTER_LEVEL_ZERO_IPC_H
#define HALTER_LEVEL_ZERO_IPC_H

#include "core/offer.h"
#include "level_zero/call.h"

_Static_assert(sizeof(struct core_ticket) == ZE_MAX_IPC_HANDLE_SIZE, "a handle is a ticket");

/* Translates an error of core_ticket_redeem(), or any other of core's. */
ze_result_t lz_from_ticket(const struct lz_call *call, int error);

#endif
