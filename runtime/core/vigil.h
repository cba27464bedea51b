/* SPDX-License-Identifier: MIT */
/* What the host is waiting in, for the findings that answer core_host_waits(). */
#ifndef HALTER_CORE_VIGIL_H
#define HALTER_CORE_VIGIL_H

#include "core/diagnosis.h"

struct core_answer {
	bool is_news; /* it is to be reported; if not, the rest is zero */
	bool fails; /* the host's own wait has reached the stall limit, and will fail */
	struct core_call call;
	const struct core_listener *listener; /* may have gone */
};

/* Takes in a finding that has HALTER_FINDING_ASKED. */
struct core_answer core_vigil_answer(const struct drm_halter_finding *finding);

struct core_host_wait {
	struct core_awaited awaited;
	struct drm_halter_finding root; /* zeros, unless the device has found no signaller */
};

/* Lists the waits that have lasted the grace period. One may have ended a moment ago. */
size_t core_vigil_list(struct core_host_wait *waits, size_t room);

#endif
