/* SPDX-License-Identifier: MIT */
/*
 * Helpers for tests of findings. These tests have a grace of none or of for ever, so they do not
 * depend on time. selftests/sim/walk_test.c has the times.
 */
#ifndef HALTER_SELFTESTS_DEVICE_FINDINGS_H
#define HALTER_SELFTESTS_DEVICE_FINDINGS_H

#include "rig.h"

#define BREAK HALTER_POLICY_BREAK_RINGS
#define UNORDERED .flags = HALTER_JOB_UNORDERED
#define QUESTION 77

/* The last finding that was read. */
extern struct halter_device_finding found;

void set_policy(struct rig *self, uint64_t grace_ns, uint64_t stall_limit_ns, uint32_t flags);
void set_as(struct rig *self, uint32_t fence, uint32_t type, uint64_t cookie);
void ask_fence(struct rig *self, uint32_t fence);
void ask_queue(struct rig *self, int queue, uint64_t seqno);
void await_retired(struct rig *self, int queue, uint64_t seqno);

/* Sleeps for the next finding, and returns its head. It throws all notices away. */
const struct drm_halter_finding *await_finding(struct rig *self);

/* Whether there is no finding, even after a whole walk. The rig's last fence must be unused. */
bool finds_nothing(struct rig *self);

/* The last finding's steps: "2 1w5" if job 2 is queued behind job 1, which waits for fence 5. */
const char *found_steps(void);

#endif
