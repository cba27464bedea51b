// SPDX-License-Identifier: MIT

#include <stdio.h>

#include "findings.h"

#define SENTINEL 78

struct halter_device_finding found;

void set_policy(struct rig *self, uint64_t grace_ns, uint64_t stall_limit_ns, uint32_t flags)
{
	MUST(halter_device_set_policy(self->device, grace_ns, stall_limit_ns, flags, NULL));
}

void set_as(struct rig *self, uint32_t fence, uint32_t type, uint64_t cookie)
{
	MUST(halter_device_fence_set_as(self->device, self->pool.handle, fence, type, cookie));
}

void ask_fence(struct rig *self, uint32_t fence)
{
	MUST(halter_device_ask_fence(self->device, self->pool.handle, fence, QUESTION));
}

void ask_queue(struct rig *self, int queue, uint64_t seqno)
{
	MUST(halter_device_ask_queue(self->device, &self->queues[queue], seqno, QUESTION));
}

void await_retired(struct rig *self, int queue, uint64_t seqno)
{
	MUST(halter_device_queue_wait(self->device, &self->queues[queue], seqno, HALTER_FOREVER));
}

const struct drm_halter_finding *await_finding(struct rig *self)
{
	struct drm_halter_notice notice;
	int ret;

	while ((ret = halter_device_finding_read(self->device, &found)) == -ENOMSG)
		MUST(halter_device_notice_read(self->device, &notice, 1, HALTER_FOREVER) != 1);
	MUST(ret);
	return &found.head;
}

/* A question about an unused fence is always answered, after all else that the walk finds. */
bool finds_nothing(struct rig *self)
{
	MUST(halter_device_ask_fence(self->device, self->pool.handle, RIG_FENCES - 1, SENTINEL));
	return await_finding(self)->cookie == SENTINEL;
}

const char *found_steps(void)
{
	static char text[HALTER_MAX_FINDING_STEPS * 48];
	char *end = text;

	text[1] = '\0';
	for (uint32_t i = 0; i < found.head.step_count; i++) {
		const struct drm_halter_ring_step *step = &found.steps[i];

		if (step->flags & HALTER_STEP_HIDDEN) {
			end += sprintf(end, " ?");
			continue;
		}
		end += sprintf(end, " %s%llu", step->flags ? "#" : "",
			       step->flags ? step->seqno : step->cookie);
		if (step->type == HALTER_RING_FENCE)
			end += sprintf(end, "w%u", step->index);
		if (step->skipped)
			end += sprintf(end, " +%u", step->skipped);
	}
	return text + 1;
}
