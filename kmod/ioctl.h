/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_IOCTL_H
#define HALTER_IOCTL_H

#include "halter_accel.h"

struct halter_client;

/* Applies X to each ioctl's name, the name of its handler, and that of its structure. */
#define HALTER_IOCTLS(X)                                     \
	X(ENGINE_INFO, engine_info, engine_info)             \
	X(ENGINE_OPEN, engine_open, engine_open)             \
	X(QUEUE_CREATE, queue_create, queue_create)          \
	X(QUEUE_DESTROY, queue_destroy, destroy)             \
	X(QUEUE_WAIT, queue_wait, queue_wait)                \
	X(POOL_CREATE, pool_create, pool_create)             \
	X(POOL_DESTROY, pool_destroy, destroy)               \
	X(FENCE_SET, fence_set, fence_set)                   \
	X(FENCE_WAIT, fence_wait, fence_wait)                \
	X(SUBMIT, submit, submit)                            \
	X(EXECUTOR_CREATE, executor_create, executor_create) \
	X(EXECUTOR_RETIRE, executor_retire, destroy)         \
	X(EXECUTOR_DESTROY, executor_destroy, destroy)       \
	X(EXECUTOR_NEXT, executor_next, executor_next)       \
	X(CLIENT_PRIORITY, client_priority, client_priority) \
	X(QUEUE_ABORT, queue_abort, destroy)                 \
	X(JOB_CANCEL, job_cancel, job_cancel)                \
	X(JOB_PROGRESS, job_progress, job_progress)          \
	X(CLIENT_CAP, client_cap, client_cap)                \
	X(EVENTFD_ADD, eventfd_add, eventfd_add)             \
	X(EVENTFD_CANCEL, eventfd_cancel, eventfd_cancel)    \
	X(CLIENT_POLICY, client_policy, client_policy)       \
	X(STALL_ASK, stall_ask, stall_ask)                   \
	X(FINDING_READ, finding_read, finding_read)          \
	X(GRAPH_READ, graph_read, graph_read)                \
	X(NOTICE_READ, notice_read, notice_read)             \
	X(NOTICE_WAKE, notice_wake, notice_wake)

/* Likewise for those that need more of Linux than the embedded device has. */
#define HALTER_GLUE_IOCTLS(X)                                   \
	X(POOL_EXPORT, pool_export, pool_export)                \
	X(POOL_IMPORT, pool_import, pool_import)                \
	X(SYNC_FILE_IMPORT, sync_file_import, sync_file_import) \
	X(USAGE_READ, usage_read, usage_read)                   \
	X(BUFFER_CREATE, buffer_create, buffer_create)

#define HALTER_DECLARE_IOCTL(NAME, name, type) \
	int halter_##name##_ioctl(struct halter_client *client, struct drm_halter_##type *args);

HALTER_IOCTLS(HALTER_DECLARE_IOCTL)

#endif
