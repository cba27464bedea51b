/* SPDX-License-Identifier: MIT */
/*
 * Holding a call back while the client is at one of the device's caps:
 *
 *	struct core_patience patience = {};
 *
 *	do {
 *		err = attempt();
 *	} while (core_wait_for_room(session, &patience, err));
 */
#ifndef HALTER_CORE_CAP_H
#define HALTER_CORE_CAP_H

#include "core/session.h"

struct core_patience {
	uint64_t since_ns; /* when @progress last changed, or 0 */
	uint64_t progress;
};

/*
 * Returns false unless @err is -ENOSPC, and also once no command has ended for the grace period.
 * Otherwise it first pauses, so the caller holds no lock. It runs none of the application's code.
 */
bool core_wait_for_room(struct core_session *session, struct core_patience *patience, int err);

#endif
