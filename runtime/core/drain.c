// SPDX-License-Identifier: MIT
#include "core/drain.h"

#include "core/job.h"

int core_queue_drain_all(const struct core_listener *listener)
{
	struct core_session *session = core_session_peek();
	struct core_queue *queue = NULL;
	int err = 0;

	while (session && (queue = core_queue_next(session, queue))) {
		if (queue->listener == listener && !err)
			err = core_queue_drain(queue);
	}
	return err;
}
