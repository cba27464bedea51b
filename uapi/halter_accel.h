/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
#ifndef _HALTER_ACCEL_H_
#define _HALTER_ACCEL_H_

#include "drm.h"

#if defined(__cplusplus)
extern "C" {
#endif

/**
 * DOC: Rules for growth
 *
 * - Fields have fixed widths and natural alignment, structures are a multiple of 8 bytes long,
 *   and there are no unions. Pointers travel as __u64.
 * - Pads must be zero and unknown flags and values are refused, so that all can gain a meaning.
 *   Fields marked "out" are ignored on input.
 * - Structures grow only at their end, and zero in a new field means the old behaviour. A field
 *   appended to an ioctl's own structure comes with a flag, since the DRM core drops what an older
 *   driver does not know. Arrays carry their stride: see &struct drm_halter_array.
 * - Ioctl numbers, flags and values are never reused. The driver's minor version rises with each
 *   addition.
 * - Times are nanoseconds of CLOCK_MONOTONIC. Deadlines are absolute and not negative, so a call
 *   that a signal interrupts can be repeated with the structure as it was left.
 * - No call gives EAGAIN, on which libdrm repeats it at once.
 * - A call that fails changes nothing, unless its description says otherwise.
 */

/**
 * DOC: Clients
 *
 * Each open file is a client. It belongs to the process that opened it: calls from any other fail
 * with EACCES. It ends when that process closes a descriptor for it, or dies. Its running slices
 * are then dropped and its calls, blocked or new, fail with ESHUTDOWN.
 *
 * Queues, pools and executors are known by nonzero handles; an unknown one gives ENOENT. Each has
 * a status area, which is mapped with PROT_READ and MAP_SHARED at the offset that its creation
 * returns. A mapping outlives its object, and no child inherits it.
 *
 * A call gives ENOSPC if it would take the client past one of its caps (&enum drm_halter_resource),
 * past %HALTER_MAX_HANDLES queues, pools and executors in all, or past %HALTER_MAX_PENDING_WAITS
 * eventfds, sync_files and io_uring commands in all.
 */

#define HALTER_DRIVER_NAME "halter"

/* A deadline that never comes. A deadline of zero makes a call return at once. */
#define HALTER_FOREVER 0x7fffffffffffffffLL

#define HALTER_LABEL_SIZE 32
#define HALTER_MAX_HANDLES 0xffff
#define HALTER_MAX_PENDING_WAITS (1u << 16)

/* What one call may name, since other clients wait while it is dealt with. More gives E2BIG. */
#define HALTER_MAX_BATCH_JOBS (1u << 17)
#define HALTER_MAX_FENCE_OPS (1u << 18)
#define HALTER_MAX_HOST_FENCES (1u << 16)
#define HALTER_MAX_POOL_FENCES (1u << 16)

#define DRM_HALTER_ENGINE_INFO 0x00
#define DRM_HALTER_QUEUE_CREATE 0x01
#define DRM_HALTER_QUEUE_DESTROY 0x02
#define DRM_HALTER_QUEUE_WAIT 0x03
#define DRM_HALTER_POOL_CREATE 0x04
#define DRM_HALTER_POOL_DESTROY 0x05
#define DRM_HALTER_FENCE_SET 0x06
#define DRM_HALTER_FENCE_WAIT 0x07
#define DRM_HALTER_SUBMIT 0x08
#define DRM_HALTER_EXECUTOR_CREATE 0x09
#define DRM_HALTER_EXECUTOR_RETIRE 0x0a
#define DRM_HALTER_EXECUTOR_DESTROY 0x0b
#define DRM_HALTER_EXECUTOR_NEXT 0x0c
#define DRM_HALTER_NOTICE_READ 0x0d
#define DRM_HALTER_NOTICE_WAKE 0x0e
#define DRM_HALTER_CLIENT_PRIORITY 0x0f
#define DRM_HALTER_QUEUE_ABORT 0x10
#define DRM_HALTER_JOB_CANCEL 0x11
#define DRM_HALTER_JOB_PROGRESS 0x12
#define DRM_HALTER_CLIENT_CAP 0x13
#define DRM_HALTER_EVENTFD_ADD 0x14
#define DRM_HALTER_EVENTFD_CANCEL 0x15
#define DRM_HALTER_POOL_EXPORT 0x16
#define DRM_HALTER_POOL_IMPORT 0x17
#define DRM_HALTER_SYNC_FILE_IMPORT 0x18
#define DRM_HALTER_BUFFER_CREATE 0x19
#define DRM_HALTER_CLIENT_POLICY 0x1a
#define DRM_HALTER_STALL_ASK 0x1b
#define DRM_HALTER_FINDING_READ 0x1c
#define DRM_HALTER_GRAPH_READ 0x1d
#define DRM_HALTER_USAGE_READ 0x1e
#define DRM_HALTER_ENGINE_OPEN 0x1f

/**
 * struct drm_halter_array - An array in the caller's memory.
 *
 * Where the caller's elements are longer than the driver's, the rest must be zero on input (or the
 * call gives E2BIG) and is zeroed on output.
 */
struct drm_halter_array {
	/** @pointer: The first element. Ignored if @count is zero. */
	__u64 pointer;
	/** @count: The number of elements. */
	__u32 count;
	/**
	 * @stride: The size of one element: a multiple of 8, at least that of the structure's first
	 * version and at most 4096. Ignored if @count is zero.
	 */
	__u32 stride;
};

/**
 * enum drm_halter_error - Why a job or a fence failed. Expect values to be added.
 */
enum drm_halter_error {
	/** @HALTER_ERROR_NONE: It did not. */
	HALTER_ERROR_NONE = 0,
	/** @HALTER_ERROR_TIMEOUT: The job's clock ran out on a CU. */
	HALTER_ERROR_TIMEOUT = 1,
	/** @HALTER_ERROR_DEPENDENCY: The job never ran, because what it waited for failed. */
	HALTER_ERROR_DEPENDENCY = 2,
	/** @HALTER_ERROR_HOST: The fence was failed by %HALTER_FENCE_OP_FAIL. */
	HALTER_ERROR_HOST = 3,
	/** @HALTER_ERROR_EXECUTOR: An executor reported %HALTER_OUTCOME_FAILED. */
	HALTER_ERROR_EXECUTOR = 4,
	/** @HALTER_ERROR_ABORTED: The job's queue was aborted, or its client ended. */
	HALTER_ERROR_ABORTED = 5,
	/** @HALTER_ERROR_CANCELED: The job was named in %DRM_IOCTL_HALTER_JOB_CANCEL. */
	HALTER_ERROR_CANCELED = 6,
	/** @HALTER_ERROR_SYNC_FILE: The sync_file that signalled the fence had an error. */
	HALTER_ERROR_SYNC_FILE = 7,
	/** @HALTER_ERROR_DEADLOCK: The job was in a ring that the walk broke. */
	HALTER_ERROR_DEADLOCK = 8,
	/** @HALTER_ERROR_STALLED: The job was stuck for its client's stall limit. */
	HALTER_ERROR_STALLED = 9,
	/** @HALTER_ERROR_ABANDONED: The fence, or one that the job waited for, was abandoned. */
	HALTER_ERROR_ABANDONED = 10,
};

/**
 * struct drm_halter_engine_info - Describe an engine: a set of like compute units (CUs).
 *
 * Each client numbers its engines from zero; ENOENT marks the end. Engine 0 is the host itself, and
 * the others are the accelerators that the client has opened.
 */
struct drm_halter_engine_info {
	/** @engine: Which engine. */
	__u32 engine;
	/** @flags: Must be zero. */
	__u32 flags;
	/** @cu_count: Out: its number of CUs. */
	__u32 cu_count;
	/** @pad: Must be zero. */
	__u32 pad;
};

#define HALTER_UUID_SIZE 16
#define HALTER_MAX_ACCELERATORS 16

/**
 * struct drm_halter_engine_open - Get an engine for an accelerator that the client drives itself.
 *
 * The engine has one CU, which all clients that give the same UUID share. The driver knows nothing
 * else of it. A client keeps its engines until it ends, and gets ENOSPC for more than
 * %HALTER_MAX_ACCELERATORS. For one that it has already, it gets the same number again.
 *
 * An accelerator runs on whether or not its executor answers. So there, a slice that has lost its
 * lease still counts against &drm_halter_job.limit_ns.
 */
struct drm_halter_engine_open {
	/** @uuid: Names the accelerator. */
	__u8 uuid[HALTER_UUID_SIZE];
	/** @flags: Must be zero. */
	__u32 flags;
	/** @engine: Out: its number. */
	__u32 engine;
};

/**
 * enum drm_halter_priority - The standing of a client among clients, or of a queue in its client.
 *
 * Work of a higher priority preempts at once, and gets most of the time. None ever gets all of it.
 */
enum drm_halter_priority {
	/** @HALTER_PRIORITY_LOW: Below the default. */
	HALTER_PRIORITY_LOW = -1,
	/** @HALTER_PRIORITY_NORMAL: The default. */
	HALTER_PRIORITY_NORMAL = 0,
	/** @HALTER_PRIORITY_HIGH: Above the default. */
	HALTER_PRIORITY_HIGH = 1,
};

/**
 * struct drm_halter_client_priority - Set the client's priority against other clients.
 *
 * %HALTER_PRIORITY_HIGH gives EPERM to a caller without CAP_SYS_NICE.
 */
struct drm_halter_client_priority {
	/** @priority: An &enum drm_halter_priority. */
	__s32 priority;
	/** @flags: Must be zero. */
	__u32 flags;
};

/**
 * enum drm_halter_resource - What a client has a cap on.
 */
enum drm_halter_resource {
	/** @HALTER_RESOURCE_QUEUES: Queues, with destroyed ones that still have jobs. */
	HALTER_RESOURCE_QUEUES = 0,
	/**
	 * @HALTER_RESOURCE_JOBS: Unfinished jobs and unread notices. A pending eventfd, sync_file
	 * or io_uring command counts as a job too.
	 */
	HALTER_RESOURCE_JOBS = 1,
	/** @HALTER_RESOURCE_FENCES: The fences of the pools that it has created or imported. */
	HALTER_RESOURCE_FENCES = 2,
	/** @HALTER_RESOURCE_MEMORY: Bytes of buffers, status areas, pools and jobs. */
	HALTER_RESOURCE_MEMORY = 3,
};

/* Set the cap, or give EPERM if that would raise it. What is already held beyond it stays. */
#define HALTER_CAP_LOWER (1u << 0)

/**
 * struct drm_halter_client_cap - Read or lower one of the client's caps.
 */
struct drm_halter_client_cap {
	/** @resource: An &enum drm_halter_resource. */
	__u32 resource;
	/** @flags: Zero or %HALTER_CAP_LOWER. */
	__u32 flags;
	/** @cap: In, with %HALTER_CAP_LOWER: the new cap. Out: the cap. */
	__u64 cap;
	/** @used: Out: how much the client holds. */
	__u64 used;
};

/**
 * struct drm_halter_destroy - Name an object to destroy, retire or abort.
 *
 * %DRM_IOCTL_HALTER_QUEUE_ABORT fails the jobs that the queue has now, as
 * %HALTER_QUEUE_DESTROY_ABORT does, and keeps the queue.
 */
struct drm_halter_destroy {
	/** @handle: The queue, pool or executor. */
	__u32 handle;
	/** @flags: Zero, or to destroy a queue, %HALTER_QUEUE_DESTROY_ABORT. */
	__u32 flags;
};

/*
 * Fail the queue's jobs with HALTER_ERROR_ABORTED, and drop their running slices. Without it they
 * go on as if the queue were still there.
 */
#define HALTER_QUEUE_DESTROY_ABORT (1u << 0)

#define HALTER_MAX_THROTTLE 90

/**
 * struct drm_halter_queue_create - Create a queue.
 *
 * Its jobs get the sequence numbers 1, 2, 3 and so on.
 */
struct drm_halter_queue_create {
	/** @engine: The engine that runs its jobs. */
	__u32 engine;
	/** @flags: Must be zero. */
	__u32 flags;
	/** @map_offset: Out: where to map its &struct drm_halter_queue_status. */
	__u64 map_offset;
	/** @handle: Out: the queue. */
	__u32 handle;
	/** @pad: Must be zero. */
	__u32 pad;
	/** @priority: An &enum drm_halter_priority, against the client's other queues. */
	__s32 priority;
	/**
	 * @throttle: The percentage of each CU's time that its jobs leave unused, up to
	 * %HALTER_MAX_THROTTLE.
	 */
	__u32 throttle;
};

/**
 * struct drm_halter_queue_status - A queue's status area.
 */
struct drm_halter_queue_status {
	/**
	 * @retired: Every job up to this sequence number has finished, and its fences show it.
	 * Load it with acquire ordering.
	 */
	__u64 retired;
	/** @failures: How many of the queue's jobs have failed. Written before @retired. */
	__u64 failures;
	/** @finished: How many have finished, in any order. Load it with acquire ordering. */
	__u64 finished;
};

/**
 * struct drm_halter_queue_wait - Wait until &drm_halter_queue_status.retired reaches a number.
 *
 * Gives ETIME at the deadline. Failed jobs count as finished.
 */
struct drm_halter_queue_wait {
	/** @queue: The queue. */
	__u32 queue;
	/** @flags: Must be zero. */
	__u32 flags;
	/** @seqno: The sequence number, at most that of the last job submitted. */
	__u64 seqno;
	/** @deadline_ns: When to give up. */
	__s64 deadline_ns;
};

/**
 * struct drm_halter_pool_create - Create a pool of pending fences.
 *
 * A destroyed pool lives on for the jobs and waits that name it.
 */
struct drm_halter_pool_create {
	/** @count: The number of fences, from 1 to %HALTER_MAX_POOL_FENCES. */
	__u32 count;
	/** @flags: Must be zero. */
	__u32 flags;
	/** @map_offset: Out: where to map its array of &struct drm_halter_fence_status. */
	__u64 map_offset;
	/** @handle: Out: the pool. */
	__u32 handle;
	/** @pad: Must be zero. */
	__u32 pad;
};

/**
 * struct drm_halter_pool_export - Get a descriptor that stands for a pool, and keeps it alive.
 *
 * Whoever has it can import the pool, and then signal, fail and reset its fences.
 */
struct drm_halter_pool_export {
	/** @pool: The pool. */
	__u32 pool;
	/** @flags: Must be zero. */
	__u32 flags;
	/** @fd: Out: the descriptor, which is closed on exec. */
	__s32 fd;
	/** @pad: Must be zero. */
	__u32 pad;
};

/**
 * struct drm_halter_pool_import - Get a new handle for an exported pool.
 *
 * The jobs of all who hold a pool form one graph. When a client ends, its jobs fail the fences that
 * they were to signal, with %HALTER_ERROR_ABORTED unless they had failed before.
 */
struct drm_halter_pool_import {
	/** @fd: The descriptor. Gives EBADF if it is not open, and EINVAL if it is not a pool's. */
	__s32 fd;
	/** @flags: Must be zero. */
	__u32 flags;
	/** @map_offset: Out: where to map its array of &struct drm_halter_fence_status. */
	__u64 map_offset;
	/** @handle: Out: the pool. */
	__u32 handle;
	/** @count: Out: its number of fences. */
	__u32 count;
};

/**
 * enum drm_halter_fence_state - The state of a fence.
 */
enum drm_halter_fence_state {
	/** @HALTER_FENCE_PENDING: New or reset. */
	HALTER_FENCE_PENDING = 0,
	/** @HALTER_FENCE_SIGNALED: Signalled without an error. */
	HALTER_FENCE_SIGNALED = 1,
	/** @HALTER_FENCE_FAILED: Signalled with an error, which it keeps until it is reset. */
	HALTER_FENCE_FAILED = 2,
};

/* The parts of drm_halter_fence_status.word. Ignore its other bits. */
#define HALTER_FENCE_ERROR_SHIFT 8
#define HALTER_FENCE_COUNT_SHIFT 32
#define HALTER_FENCE_STATE(word) ((__u32)(__u8)(word))
#define HALTER_FENCE_ERROR(word) ((__u32)(__u8)((word) >> HALTER_FENCE_ERROR_SHIFT))
#define HALTER_FENCE_COUNT(word) ((__u32)((word) >> HALTER_FENCE_COUNT_SHIFT))

/**
 * struct drm_halter_fence_status - One fence in a pool's status area. Its size is fixed.
 */
struct drm_halter_fence_status {
	/**
	 * @word: The &enum drm_halter_fence_state, the &enum drm_halter_error, and how often the
	 * fence has been signalled, modulo 2^32. Written last: load it with acquire ordering.
	 */
	__u64 word;
	/**
	 * @start_ns: When a job that signals the fence began to run. Zero until then, after a
	 * reset, and if the job failed unrun. A signal from the host starts when it ends.
	 */
	__u64 start_ns;
	/** @end_ns: When the fence was signalled. Zero while it is pending. */
	__u64 end_ns;
	/** @reserved: Ignore it. */
	__u64 reserved;
};

/**
 * enum drm_halter_fence_op_type - What to do with a fence.
 */
enum drm_halter_fence_op_type {
	/**
	 * @HALTER_FENCE_OP_WAIT: Jobs only. From when queue order lets the job go, it waits until
	 * the fence is not pending. If any such fence has failed, the job fails unrun, without
	 * waiting for the others.
	 */
	HALTER_FENCE_OP_WAIT = 0,
	/**
	 * @HALTER_FENCE_OP_SIGNAL: Signal it. A job does so, with its error if it has one, once it
	 * has ended and every executor has left it.
	 */
	HALTER_FENCE_OP_SIGNAL = 1,
	/**
	 * @HALTER_FENCE_OP_RESET: Make it pending. A job does so just before it signals, unless it
	 * has failed.
	 */
	HALTER_FENCE_OP_RESET = 2,
	/** @HALTER_FENCE_OP_FAIL: Host only. Signal it with %HALTER_ERROR_HOST. */
	HALTER_FENCE_OP_FAIL = 3,
	/**
	 * @HALTER_FENCE_OP_ABANDON: Host only: the host will never signal it. If it is pending, no
	 * job or sync_file is to signal it, and its pool has never been exported, it fails with
	 * %HALTER_ERROR_ABANDONED. So do all jobs that wait for it, even those that have not
	 * reached their wait, and there is a finding if there are any. Otherwise nothing happens.
	 */
	HALTER_FENCE_OP_ABANDON = 4,
	/**
	 * @HALTER_FENCE_OP_RENEW: Host only. Reset it for a new use, and forget who has signalled
	 * and reset it. %HALTER_FENCE_OP_REARM forgets that too.
	 */
	HALTER_FENCE_OP_RENEW = 5,
};

/*
 * For a job's wait: watch the fence from submission on. Once it has been signalled, no reset can
 * make the job wait again, so the fence is free for another use.
 */
#define HALTER_FENCE_OP_LATCH (1u << 0)

/*
 * For a job's signal: reset the fence at submission, after the job's earlier operations and the
 * batch's earlier jobs have been taken in. Gives EBUSY if an unfinished job signals or resets it.
 */
#define HALTER_FENCE_OP_REARM (1u << 1)

/**
 * struct drm_halter_fence_op - An operation on a fence, by a job or by the host.
 */
struct drm_halter_fence_op {
	/** @pool: The pool. */
	__u32 pool;
	/** @index: The fence in it. */
	__u32 index;
	/** @type: An &enum drm_halter_fence_op_type. */
	__u32 type;
	/** @flags: Zero, %HALTER_FENCE_OP_LATCH or %HALTER_FENCE_OP_REARM. */
	__u32 flags;
};

/**
 * struct drm_halter_fence_set - Signal, fail or reset fences from the host, in the order given.
 */
struct drm_halter_fence_set {
	/** @ops: From 1 to %HALTER_MAX_HOST_FENCES of &struct drm_halter_fence_op. */
	struct drm_halter_array ops;
	/** @flags: Must be zero. */
	__u32 flags;
	/** @pad: Must be zero. */
	__u32 pad;
	/** @cookie: Anything. It comes back in findings, as a &struct drm_halter_actor. */
	__u64 cookie;
};

/**
 * struct drm_halter_fence_watch - A fence that the host waits for.
 *
 * It is met once the fence is not pending or its signal count differs from @count, so a signal
 * that a reset follows is not missed.
 */
struct drm_halter_fence_watch {
	/** @pool: The pool. */
	__u32 pool;
	/** @index: The fence in it. */
	__u32 index;
	/** @count: HALTER_FENCE_COUNT() of the word in which the caller saw it pending. */
	__u32 count;
	/** @pad: Must be zero. */
	__u32 pad;
};

/* Return when one watch is met, rather than all. */
#define HALTER_FENCE_WAIT_ANY (1u << 0)

/**
 * struct drm_halter_fence_wait - Wait for fences.
 *
 * Gives ETIME at the deadline. A failed fence is no error of this call: read its word.
 */
struct drm_halter_fence_wait {
	/** @watches: From 1 to %HALTER_MAX_HOST_FENCES of &struct drm_halter_fence_watch. */
	struct drm_halter_array watches;
	/** @deadline_ns: When to give up. */
	__s64 deadline_ns;
	/** @flags: Zero or %HALTER_FENCE_WAIT_ANY. */
	__u32 flags;
	/** @first: Out: the position in @watches of the first that is met. */
	__u32 first;
};

/**
 * struct drm_halter_eventfd_add - Have 1 added to an eventfd, once, when a watch is met.
 *
 * That also happens if the client ends first. Closing the descriptor cancels nothing.
 */
struct drm_halter_eventfd_add {
	/** @watch: What to wait for. */
	struct drm_halter_fence_watch watch;
	/** @cookie: Anything, by which to cancel. */
	__u64 cookie;
	/** @fd: The eventfd. Gives EBADF if it is not open, and EINVAL if it is something else. */
	__s32 fd;
	/** @flags: Must be zero. */
	__u32 flags;
};

/**
 * struct drm_halter_eventfd_cancel - Forget the oldest pending eventfd that has a cookie.
 *
 * Gives ENOENT if there is none. The eventfd is not signalled.
 */
struct drm_halter_eventfd_cancel {
	/** @cookie: As it was added. */
	__u64 cookie;
	/** @flags: Must be zero. */
	__u32 flags;
	/** @pad: Must be zero. */
	__u32 pad;
};

/**
 * struct drm_halter_sync_file_import - Signal a fence when a sync_file is signalled.
 *
 * The signal is like the host's, and jobs depend on the sync_file by waiting for the fence. It
 * carries %HALTER_ERROR_SYNC_FILE if the sync_file has an error, and comes early, with
 * %HALTER_ERROR_ABORTED, if the client ends. No fence can be exported as a sync_file, which would
 * have to end without help from user space.
 */
struct drm_halter_sync_file_import {
	/** @pool: The pool. */
	__u32 pool;
	/** @index: The fence in it. */
	__u32 index;
	/** @fd: The sync_file, which may be closed afterwards. Anything else gives EINVAL. */
	__s32 fd;
	/** @flags: Must be zero. */
	__u32 flags;
};

/**
 * enum drm_halter_uring_op - The cmd_op of an IORING_OP_URING_CMD on the client's descriptor.
 *
 * The argument is in the 16 bytes of cmd that every entry has. The entry's addr, len and
 * uring_cmd_flags must be zero. A pending wait gives ECANCELED when it is cancelled or its ring is
 * torn down, and ESHUTDOWN when the client ends.
 */
enum drm_halter_uring_op {
	/**
	 * @HALTER_URING_FENCE_WAIT: Completes when a &struct drm_halter_fence_watch is met. The
	 * result is the fence's &enum drm_halter_error at that moment.
	 */
	HALTER_URING_FENCE_WAIT = 1,
	/**
	 * @HALTER_URING_NOTICE_WAIT: Completes with zero when a read of notices would not sleep. It
	 * takes neither a notice nor a wake. The argument must be zero.
	 */
	HALTER_URING_NOTICE_WAIT = 2,
	/**
	 * @HALTER_URING_CANCEL: Cancels the wait that a &struct drm_halter_uring_cancel names, or
	 * gives ENOENT. IORING_OP_ASYNC_CANCEL does not reach a driver's commands.
	 */
	HALTER_URING_CANCEL = 3,
};

/**
 * struct drm_halter_uring_cancel - Name a pending wait in the same ring. Its size is fixed.
 */
struct drm_halter_uring_cancel {
	/** @user_data: That of the wait's entry. Of several that match, the oldest is meant. */
	__u64 user_data;
	/** @pad: Must be zero. */
	__u64 pad;
};

/**
 * struct drm_halter_buffer_create - Create a GEM object of zeroed memory, for sharing.
 *
 * The DRM core's calls close it, and export and import it as a dma-buf. An imported buffer is
 * mapped through the dma-buf's descriptor. A buffer counts against its creator's memory for as long
 * as it exists, and against an importer's while that has a handle.
 */
struct drm_halter_buffer_create {
	/** @size: In bytes: a multiple of the page size, and not zero. */
	__u64 size;
	/** @map_offset: Out: where to map it, with MAP_SHARED. */
	__u64 map_offset;
	/** @flags: Must be zero. */
	__u32 flags;
	/** @handle: Out: its GEM handle. These are numbered apart from the other handles. */
	__u32 handle;
};

/* Wait only for the queue's earlier barriers. Any other job waits for all earlier jobs. */
#define HALTER_JOB_UNORDERED (1u << 0)

/* All later jobs of the queue wait for this one, even the unordered. */
#define HALTER_JOB_BARRIER (1u << 1)

/*
 * Fail unrun if the queue's previous ordered job failed, or an unordered one after that.
 * Not with HALTER_JOB_UNORDERED.
 */
#define HALTER_JOB_INHERIT_ERROR (1u << 2)

/* The job's first slice, a HALTER_SLICE_COUNT, finds the number of units. Submit it with none. */
#define HALTER_JOB_INDIRECT (1u << 3)

/*
 * Each unit is a slice on a CU of its own, and none is kept waiting for another to end. There may
 * be at most as many as the client has resident executors on the engine, and the grain is 1. Not
 * with HALTER_JOB_INDIRECT.
 */
#define HALTER_JOB_COOPERATIVE (1u << 4)

/* Leave a notice on finishing. A job that fails always does. */
#define HALTER_JOB_NOTIFY (1u << 5)

/*
 * The job is not work, but only watches fences for the client: it is unordered, no barrier, has no
 * units, and resets nothing. It is never taken to be stuck, nor is what is ordered after it. In a
 * queue of observers alone, that holds too for what waits for its signals.
 */
#define HALTER_JOB_OBSERVER (1u << 6)

/*
 * It is expected to end sooner than a second executor could come. Its first slice is all of it, and
 * is soon asked to yield, so that a job which proves long is shared out after all. Not with
 * %HALTER_JOB_INDIRECT or %HALTER_JOB_COOPERATIVE.
 */
#define HALTER_JOB_BRIEF (1u << 7)

/**
 * struct drm_halter_job - A job: units of work that only the client's executors understand.
 */
struct drm_halter_job {
	/** @cookie: Anything. It comes back in slices, notices and rings. */
	__u64 cookie;
	/** @units: How many. A job of none finishes inside the driver, with no executor. */
	__u64 units;
	/**
	 * @grain: At least 1. No slice is smaller, unless the whole job is, or a tail that was
	 * handed back.
	 */
	__u64 grain;
	/**
	 * @limit_ns: Zero, or how long the job may hold any one CU, summed over its slices there.
	 * It then fails with %HALTER_ERROR_TIMEOUT. Below 2^63.
	 */
	__u64 limit_ns;
	/**
	 * @fence_ops: Its waits, signals and resets: up to %HALTER_MAX_FENCE_OPS of
	 * &struct drm_halter_fence_op.
	 */
	struct drm_halter_array fence_ops;
	/** @flags: HALTER_JOB_* flags. */
	__u32 flags;
	/** @pad: Must be zero. */
	__u32 pad;
	/** @label: A name for people to read. It must hold a NUL. */
	char label[HALTER_LABEL_SIZE];
};

/**
 * struct drm_halter_job_name - Name an unfinished job of the client, by a fence that it signals.
 *
 * The call gives ESRCH if there is no such job, as when it has finished.
 */
struct drm_halter_job_name {
	/** @cookie: The job's cookie. Of several jobs that match, the oldest is meant. */
	__u64 cookie;
	/** @pool: The pool of the fence. */
	__u32 pool;
	/** @index: The fence in it. */
	__u32 index;
};

/**
 * struct drm_halter_job_cancel - Fail a job with %HALTER_ERROR_CANCELED, unless it has failed.
 *
 * Its slices are dropped. It finishes once queue order lets it go and every executor has left it.
 */
struct drm_halter_job_cancel {
	/** @job: The job. */
	struct drm_halter_job_name job;
	/** @flags: Must be zero. */
	__u32 flags;
	/** @pad: Must be zero. */
	__u32 pad;
};

/**
 * struct drm_halter_job_progress - Ask how far a job has got.
 */
struct drm_halter_job_progress {
	/** @job: The job. */
	struct drm_halter_job_name job;
	/** @flags: Must be zero. */
	__u32 flags;
	/** @pad: Must be zero. */
	__u32 pad;
	/** @done: Out: the units that executors have reported as run. */
	__u64 done;
	/** @units: Out: all its units. Zero for an indirect job that has not been counted. */
	__u64 units;
};

/**
 * struct drm_halter_ring_step - A job in a ring or a stall, and why it waits for the next step's.
 *
 * In a ring the last step waits for the first, and at submission the first step's wait is the one
 * that closed it.
 */
struct drm_halter_ring_step {
	/** @cookie: The job's cookie. */
	__u64 cookie;
	/** @seqno: Its sequence number, or the one that it would have had. */
	__u64 seqno;
	/** @queue: Its queue, or zero if that has been destroyed. */
	__u32 queue;
	/** @type: %HALTER_RING_QUEUE_ORDER or %HALTER_RING_FENCE. */
	__u32 type;
	/** @pool: The pool of the fence waited for. Zero if there is none or it was destroyed. */
	__u32 pool;
	/** @index: The fence in @pool. */
	__u32 index;
	/** @flags: HALTER_STEP_* flags. */
	__u32 flags;
	/** @skipped: How many steps after this one a finding leaves out. Zero at submission. */
	__u32 skipped;
	/** @label: The job's label. */
	char label[HALTER_LABEL_SIZE];
};

#define HALTER_RING_QUEUE_ORDER 0
#define HALTER_RING_FENCE 1

/*
 * The job is another client's, so its cookie and queue are given as zero. So is the pool, unless it
 * waits for a fence that the reader's own job signals.
 */
#define HALTER_STEP_FOREIGN (1u << 0)

/*
 * With HALTER_STEP_FOREIGN: the step stands for one or more jobs of clients that other users
 * opened. Its type is HALTER_RING_FENCE, and the rest is zero.
 */
#define HALTER_STEP_HIDDEN (1u << 1)

/* If the batch closes a ring, submit nothing and give EDEADLK. The ring is still returned. */
#define HALTER_SUBMIT_REFUSE_RING (1u << 0)

/* The search for rings ran out of its budget, so there may be one that it did not find. */
#define HALTER_SUBMIT_RESULT_UNCHECKED (1u << 0)

/**
 * struct drm_halter_submit - Append a batch of jobs to a queue, whole or not at all.
 *
 * A ring is a cycle of jobs that each wait for the next, by queue order or through a pending fence
 * that exactly one unfinished operation signals and none resets. The host can still open it.
 */
struct drm_halter_submit {
	/**
	 * @jobs: From 1 to %HALTER_MAX_BATCH_JOBS of &struct drm_halter_job, with at most
	 * %HALTER_MAX_FENCE_OPS fence operations between them.
	 */
	struct drm_halter_array jobs;
	/**
	 * @ring: Room for any number of &struct drm_halter_ring_step. If the batch closes rings,
	 * as much of one as fits is written here.
	 */
	struct drm_halter_array ring;
	/** @queue: The queue. */
	__u32 queue;
	/** @flags: Zero or %HALTER_SUBMIT_REFUSE_RING. */
	__u32 flags;
	/** @seqno: Out: the sequence number of the batch's last job. */
	__u64 seqno;
	/** @ring_length: Out: the number of steps in the whole ring, or zero. */
	__u32 ring_length;
	/** @result: Out: HALTER_SUBMIT_RESULT_* flags. */
	__u32 result;
	/**
	 * @wake_ns: Zero, or a deadline by which the caller means to ask for the work itself. The
	 * driver then wakes one resident fewer, until the client next submits or asks for a slice,
	 * or until the deadline.
	 */
	__s64 wake_ns;
};

/* Let the driver choose, among the CUs where the client has no executor, one with the fewest. */
#define HALTER_CU_ANY 0xffffffffu

/*
 * The executor has no CU of its own and is never woken for work. It lets a thread that would wait
 * for a queue run that queue's slices, on an idle CU where the client has a resident executor.
 */
#define HALTER_EXECUTOR_GUEST (1u << 0)

/**
 * struct drm_halter_executor_create - Create an executor: a place from which a thread runs slices.
 *
 * Unless it is a guest it is resident on one CU. A client has at most one there, or gets EBUSY.
 *
 * %DRM_IOCTL_HALTER_EXECUTOR_RETIRE, from any thread, asks its slice to yield and makes its
 * %DRM_IOCTL_HALTER_EXECUTOR_NEXT, blocked or new, take the outcome and give ESHUTDOWN. A job with
 * a unit parked on a CU where the client no longer has a resident fails with
 * %HALTER_ERROR_EXECUTOR.
 * %DRM_IOCTL_HALTER_EXECUTOR_DESTROY gives EBUSY while it holds a slice or is in that call.
 */
struct drm_halter_executor_create {
	/** @engine: The engine that it serves. */
	__u32 engine;
	/** @flags: Zero or %HALTER_EXECUTOR_GUEST. */
	__u32 flags;
	/** @map_offset: Out: where to map its &struct drm_halter_executor_status. */
	__u64 map_offset;
	/** @handle: Out: the executor. */
	__u32 handle;
	/** @cu: In: its CU, or %HALTER_CU_ANY, which a guest must give. Out: a resident's CU. */
	__u32 cu;
};

/**
 * enum drm_halter_stop - The values of a stop word.
 */
enum drm_halter_stop {
	/** @HALTER_STOP_NONE: Go on. */
	HALTER_STOP_NONE = 0,
	/** @HALTER_STOP_YIELD: The job goes on: park or finish the current unit, and report. */
	HALTER_STOP_YIELD = 1,
	/** @HALTER_STOP_DROP: The job has failed: leave it at once, even in the midst of a unit. */
	HALTER_STOP_DROP = 2,
};

/**
 * struct drm_halter_executor_status - An executor's status area.
 */
struct drm_halter_executor_status {
	/**
	 * @stop: An &enum drm_halter_stop. A yield may become a drop. It is cleared when the
	 * slice's outcome is reported.
	 */
	__u32 stop;
	/** @reserved: Keeps @stop on a cache line of its own. */
	__u32 reserved[31];
};

/**
 * enum drm_halter_outcome - How an executor's slice ended.
 */
enum drm_halter_outcome {
	/** @HALTER_OUTCOME_NONE: It holds no slice. */
	HALTER_OUTCOME_NONE = 0,
	/**
	 * @HALTER_OUTCOME_RAN: It ran &drm_halter_executor_next.done units from the slice's start,
	 * and hands back the rest. This is also the answer to a drop.
	 */
	HALTER_OUTCOME_RAN = 1,
	/** @HALTER_OUTCOME_COUNTED: The job has &drm_halter_executor_next.done units. */
	HALTER_OUTCOME_COUNTED = 2,
	/**
	 * @HALTER_OUTCOME_FAILED: Fail the job with %HALTER_ERROR_EXECUTOR, unless it has failed.
	 */
	HALTER_OUTCOME_FAILED = 3,
	/**
	 * @HALTER_OUTCOME_PARKED: As %HALTER_OUTCOME_RAN, but it stopped in the midst of the next
	 * unit, whose state the client keeps in the slice's slot. That unit is not handed back.
	 */
	HALTER_OUTCOME_PARKED = 4,
};

/**
 * enum drm_halter_slice_type - What an executor is given.
 */
enum drm_halter_slice_type {
	/** @HALTER_SLICE_NONE: Nothing. It holds no lease. */
	HALTER_SLICE_NONE = 0,
	/** @HALTER_SLICE_RUN: Units to run. Answer that they ran, or parked, or fail. */
	HALTER_SLICE_RUN = 1,
	/** @HALTER_SLICE_COUNT: Find the job's size. Answer %HALTER_OUTCOME_COUNTED, or fail. */
	HALTER_SLICE_COUNT = 2,
	/** @HALTER_SLICE_RESUME: The one unit that is parked in the slot. Answer as for a run. */
	HALTER_SLICE_RESUME = 3,
};

/*
 * A client has HALTER_SLOTS slots on each CU, and each slice runs in one. A parked unit keeps its
 * slot until it is resumed there, by any executor of the client. If its job fails meanwhile, the
 * slot is simply given to a new slice. The queues of one priority may use HALTER_PRIORITY_SLOTS of
 * them, and start nothing new on that CU while all those are taken.
 */
#define HALTER_PRIORITY_SLOTS 16
#define HALTER_SLOTS 48

/* Only report the outcome, and take no slice. */
#define HALTER_NEXT_LEAVE (1u << 0)

/* Also tell which signals the thread blocks, which a guest must know before it risks a fault. */
#define HALTER_NEXT_SIGMASK (1u << 1)

/**
 * struct drm_halter_executor_next - Report how a slice ended, and get the next.
 *
 * The executor holds its CU's lease from the return of a slice to the report of its outcome. If it
 * does not answer its stop word in time it loses the lease, but keeps the slice and the slot.
 * A resident sleeps until it has a slice. A guest takes one only if it can have it at once, and
 * otherwise sleeps until @queue has retired @seqno. At the deadline both succeed with
 * %HALTER_SLICE_NONE. A second thread that calls for the same executor gets EBUSY.
 *
 * Once the driver has taken the outcome it zeroes @outcome and @done, even if the call then fails.
 */
struct drm_halter_executor_next {
	/** @executor: The executor. */
	__u32 executor;
	/** @flags: HALTER_NEXT_* flags. */
	__u32 flags;
	/** @deadline_ns: How long to sleep. */
	__s64 deadline_ns;
	/** @done: See &enum drm_halter_outcome. Zero where that does not mention it. */
	__u64 done;
	/** @outcome: An &enum drm_halter_outcome. */
	__u32 outcome;
	/** @queue: For a guest that does not leave, the queue that it serves. Otherwise zero. */
	__u32 queue;
	/** @seqno: The last job of @queue to serve, which has been submitted. Otherwise zero. */
	__u64 seqno;
	/** @cookie: Out: the job's cookie. */
	__u64 cookie;
	/** @first: Out: the slice's first unit. */
	__u64 first;
	/** @count: Out: its number of units. */
	__u64 count;
	/** @type: Out: an &enum drm_halter_slice_type. */
	__u32 type;
	/** @cu: Out: the CU that is leased. */
	__u32 cu;
	/** @slot: Out: the slice's slot on @cu, below %HALTER_SLOTS. */
	__u32 slot;
	/** @pad: Must be zero. */
	__u32 pad;
	/** @sigmask: Out, with %HALTER_NEXT_SIGMASK: bit n - 1 is set if signal n is blocked. */
	__u64 sigmask;
};

/**
 * struct drm_halter_notice - A job has failed, or finished with %HALTER_JOB_NOTIFY.
 *
 * Whoever sees the job's end in a fence or a queue can already read its notice.
 */
struct drm_halter_notice {
	/** @cookie: The job's cookie. */
	__u64 cookie;
	/** @seqno: Its sequence number. */
	__u64 seqno;
	/** @limit_ns: Its limit. */
	__u64 limit_ns;
	/** @type: %HALTER_NOTICE_JOB or %HALTER_NOTICE_FINDINGS. Skip notices of other types. */
	__u32 type;
	/** @error: An &enum drm_halter_error. */
	__u32 error;
	/** @queue: Its queue, or zero if that was destroyed before the job ended. */
	__u32 queue;
	/** @flags: Its HALTER_JOB_* flags. */
	__u32 flags;
	/** @label: Its label. */
	char label[HALTER_LABEL_SIZE];
};

#define HALTER_NOTICE_JOB 0

/* There have been findings since the last such notice. All its other fields are zero. */
#define HALTER_NOTICE_FINDINGS 1

/**
 * struct drm_halter_notice_read - Take the client's oldest notices, sleeping while there are none.
 *
 * Gives ETIME at the deadline. A job counts as held by the client until its notice is taken.
 */
struct drm_halter_notice_read {
	/** @notices: Room for at least one &struct drm_halter_notice. */
	struct drm_halter_array notices;
	/** @deadline_ns: When to give up. */
	__s64 deadline_ns;
	/** @flags: Must be zero. */
	__u32 flags;
	/** @count: Out: how many were written, which may leave some. Zero only after a wake. */
	__u32 count;
};

/**
 * struct drm_halter_notice_wake - Make one read, present or future, succeed rather than sleep.
 *
 * A read whose deadline is zero never sleeps, and so leaves the wake for another.
 */
struct drm_halter_notice_wake {
	/** @flags: Must be zero. */
	__u32 flags;
	/** @pad: Must be zero. */
	__u32 pad;
};

/**
 * DOC: Findings
 *
 * A finding says why work is stuck, or that a fence was misused. Only a client that has set a
 * policy gets any. They wait in a log of fixed size, of which reuse can take only half. The log
 * counts against the client's memory, and takes one of its handles.
 *
 * While jobs wait for fences, the driver walks the graph from a timer, and advances on paper all
 * that can advance without the host. What is left is stuck. If the host could release it by
 * signalling fences that it is evidently meant to signal, it is stalled. Otherwise it is in or
 * behind a ring. No verdict rests on a wait that its job has not yet reached, so none depends on a
 * race.
 */

#define HALTER_MAX_FINDING_STEPS 64
#define HALTER_MAX_QUESTIONS 64

/* Fail the client's jobs in a ring, with HALTER_ERROR_DEADLOCK, once it has stood for the grace. */
#define HALTER_POLICY_BREAK_RINGS (1u << 0)

/**
 * struct drm_halter_client_policy - Have findings, and say what becomes of stuck work.
 *
 * It bears on the client's own jobs alone. Nothing is reported or failed early, but it may be late
 * by a quarter of the time, and by more where walks are long.
 */
struct drm_halter_client_policy {
	/** @grace_ns: How long work must have been stuck to be reported. Below 2^63. */
	__u64 grace_ns;
	/**
	 * @stall_limit_ns: Zero, or how long a job may be stuck in a wait, ring or not. It then
	 * fails with %HALTER_ERROR_STALLED, with all the client's jobs that are to wait for a fence
	 * at the root of the stall. Below 2^63.
	 */
	__u64 stall_limit_ns;
	/** @map_offset: Out: where to map the client's &struct drm_halter_finding_status. */
	__u64 map_offset;
	/** @flags: Zero or %HALTER_POLICY_BREAK_RINGS. */
	__u32 flags;
	/** @pad: Must be zero. */
	__u32 pad;
};

/**
 * struct drm_halter_finding_status - The status area of a client's findings.
 */
struct drm_halter_finding_status {
	/**
	 * @posted: How many have been put in the log. Written before the end of any job that the
	 * finding names, and any failure that it explains, shows in a fence or a queue.
	 */
	__u64 posted;
};

/**
 * struct drm_halter_stall_ask - Ask whether what the host waits for is stalled.
 *
 * Only the client knows that it waits, since it may poll. The call returns at once, and a walk
 * follows soon. That leaves a %HALTER_FINDING_STALL if nothing can advance what is named, and the
 * wait at the root, if a job's, has lasted for the grace. Otherwise it leaves nothing, so a host
 * that goes on waiting asks again. A ring with a job of the client in it has a finding of its own,
 * and is no answer. Gives EINVAL to a client with no policy, and EBUSY while %HALTER_MAX_QUESTIONS
 * are open.
 */
struct drm_halter_stall_ask {
	/** @cookie: Anything. It comes back in the finding. */
	__u64 cookie;
	/** @seqno: With @queue, as in &struct drm_halter_queue_wait. Otherwise zero. */
	__u64 seqno;
	/** @queue: The queue that the host waits for, or zero. */
	__u32 queue;
	/** @pool: Without @queue, the pool of the fence that it waits for. Otherwise zero. */
	__u32 pool;
	/** @index: The fence in @pool, or zero. */
	__u32 index;
	/** @flags: Must be zero. */
	__u32 flags;
};

/**
 * enum drm_halter_actor_type - Who signalled or reset a fence.
 */
enum drm_halter_actor_type {
	/** @HALTER_ACTOR_NONE: Nobody has. */
	HALTER_ACTOR_NONE = 0,
	/** @HALTER_ACTOR_JOB: A job of the client, which has ended. */
	HALTER_ACTOR_JOB = 1,
	/** @HALTER_ACTOR_HOST: The client, by %DRM_IOCTL_HALTER_FENCE_SET. */
	HALTER_ACTOR_HOST = 2,
	/** @HALTER_ACTOR_SYNC_FILE: A sync_file that the client imported. */
	HALTER_ACTOR_SYNC_FILE = 3,
	/** @HALTER_ACTOR_FOREIGN: Another client, in any of those ways. */
	HALTER_ACTOR_FOREIGN = 4,
};

/**
 * struct drm_halter_actor - A signal or a reset in the past. Its size is fixed.
 */
struct drm_halter_actor {
	/** @cookie: That of the job or the call, or zero. */
	__u64 cookie;
	/** @type: An &enum drm_halter_actor_type. */
	__u32 type;
	/** @reserved: Ignore it. */
	__u32 reserved;
};

/**
 * enum drm_halter_finding_type - What was found. Skip findings of other types.
 */
enum drm_halter_finding_type {
	/**
	 * @HALTER_FINDING_DEADLOCK: The steps are a ring, from a wait on. Every client with a job
	 * in it is told.
	 */
	HALTER_FINDING_DEADLOCK = 0,
	/**
	 * @HALTER_FINDING_STALL: The steps lead from what was asked about, or was failed, to the
	 * job that waits for the finding's fence. There are none if the host itself waits for that.
	 */
	HALTER_FINDING_STALL = 1,
	/**
	 * @HALTER_FINDING_REUSE: The client signalled the finding's fence when it was signalled
	 * already, neither time with an error. If a job did, that is the one step.
	 */
	HALTER_FINDING_REUSE = 2,
};

/**
 * enum drm_halter_cause - Why the fence at the root of a stall is not signalled.
 */
enum drm_halter_cause {
	/** @HALTER_CAUSE_NONE: The finding is not a stall. */
	HALTER_CAUSE_NONE = 0,
	/** @HALTER_CAUSE_NO_SIGNALER: Nothing has signalled it, and nothing submitted will. */
	HALTER_CAUSE_NO_SIGNALER = 1,
	/**
	 * @HALTER_CAUSE_RESET: It was signalled and then reset, and nothing submitted signals it.
	 */
	HALTER_CAUSE_RESET = 2,
	/**
	 * @HALTER_CAUSE_HOST_TURN: The work behind the wait resets it and only then signals it, so
	 * the first signal is the host's to give.
	 */
	HALTER_CAUSE_HOST_TURN = 3,
	/**
	 * @HALTER_CAUSE_ABANDONED: See %HALTER_FENCE_OP_ABANDON. The step is one of its waiters.
	 */
	HALTER_CAUSE_ABANDONED = 4,
	/** @HALTER_CAUSE_HIDDEN: The last step is %HALTER_STEP_HIDDEN, and no fence is named. */
	HALTER_CAUSE_HIDDEN = 5,
	/** @HALTER_CAUSE_RING: The last step's job is in a ring of other clients' jobs. */
	HALTER_CAUSE_RING = 6,
};

/* Jobs were failed: the ring was broken, the stall limit reached, or the fence abandoned. */
#define HALTER_FINDING_FAILED (1u << 0)

/* The client has been told of this ring, or of this root, by an earlier finding. */
#define HALTER_FINDING_KNOWN (1u << 1)

/* It answers a %DRM_IOCTL_HALTER_STALL_ASK. */
#define HALTER_FINDING_ASKED (1u << 2)

/* The fence's pool has been exported, so another client may yet signal it. */
#define HALTER_FINDING_SHARED (1u << 3)

/* A submission has just closed the ring. For the submitter, the first step closed it. */
#define HALTER_FINDING_SUBMITTED (1u << 4)

/* With HALTER_FINDING_SUBMITTED: the batch was refused, so no other client is told. */
#define HALTER_FINDING_REFUSED (1u << 5)

/**
 * struct drm_halter_finding - A finding, without its steps. Its size is fixed.
 */
struct drm_halter_finding {
	/** @type: An &enum drm_halter_finding_type. */
	__u32 type;
	/** @flags: HALTER_FINDING_* flags. */
	__u32 flags;
	/** @cause: An &enum drm_halter_cause. */
	__u32 cause;
	/** @error: With %HALTER_FINDING_FAILED, the &enum drm_halter_error of the jobs. */
	__u32 error;
	/** @step_count: Its steps, at most %HALTER_MAX_FINDING_STEPS. */
	__u32 step_count;
	/**
	 * @length: The steps that it has unabridged. The first to be left out are those in the
	 * midst of a run of queue order, and then those in the middle of the rest.
	 */
	__u32 length;
	/** @pool: The fence's pool. Zero for a ring, and if the client's handle is not known. */
	__u32 pool;
	/** @index: The fence in it. */
	__u32 index;
	/** @cookie: With %HALTER_FINDING_ASKED, that of the question. */
	__u64 cookie;
	/** @stuck_ns: For how long the ring, or the wait at the root, is known to have stood. */
	__u64 stuck_ns;
	/** @signaler: Who last signalled the fence. For reuse, the earlier of the two. */
	struct drm_halter_actor signaler;
	/** @actor: For a stall, who reset the fence after that. For reuse, the later signaller. */
	struct drm_halter_actor actor;
};

/**
 * struct drm_halter_finding_read - Take the client's oldest finding.
 *
 * It never sleeps, and gives ENOMSG if there is none: wait for a %HALTER_NOTICE_FINDINGS. Whoever
 * sees the end of a job can already read the findings that name it.
 */
struct drm_halter_finding_read {
	/** @steps: Room for at least %HALTER_MAX_FINDING_STEPS of &struct drm_halter_ring_step. */
	struct drm_halter_array steps;
	/** @flags: Must be zero. */
	__u32 flags;
	/** @lost: Out: how many findings the log has had no room for since the last read. */
	__u32 lost;
	/** @finding: Out: the finding. */
	struct drm_halter_finding finding;
};

/**
 * DOC: Snapshots
 *
 * Two calls show what is going on. Each fills arrays that have room for 1 to
 * %HALTER_MAX_SNAPSHOT_ROOM elements, and neither shows a job with %HALTER_JOB_OBSERVER.
 */

#define HALTER_MAX_SNAPSHOT_ROOM 8192

/* An array had no room for all that there is. */
#define HALTER_SNAPSHOT_PARTIAL (1u << 0)

/**
 * enum drm_halter_phase - How far an unfinished job has got.
 */
enum drm_halter_phase {
	/** @HALTER_PHASE_NONE: There is no job, or it is not shown. */
	HALTER_PHASE_NONE = 0,
	/** @HALTER_PHASE_QUEUED: Queue order holds it. */
	HALTER_PHASE_QUEUED = 1,
	/** @HALTER_PHASE_WAITING: Fences hold it. */
	HALTER_PHASE_WAITING = 2,
	/** @HALTER_PHASE_READY: It waits for a CU, to start or to go on. */
	HALTER_PHASE_READY = 3,
	/** @HALTER_PHASE_RUNNING: An executor holds a slice of it. */
	HALTER_PHASE_RUNNING = 4,
};

/**
 * struct drm_halter_job_info - An unfinished job in a snapshot. Its size is fixed.
 */
struct drm_halter_job_info {
	/** @seqno: Its sequence number. */
	__u64 seqno;
	/** @done: As in &struct drm_halter_job_progress. */
	__u64 done;
	/** @units: Likewise. */
	__u64 units;
	/** @start_ns: When it began to run, or zero. */
	__u64 start_ns;
	/** @limit_ns: Its limit. */
	__u64 limit_ns;
	/** @queue: Its queue, or zero if that has been destroyed. */
	__u32 queue;
	/** @phase: An &enum drm_halter_phase. */
	__u32 phase;
	/** @label: Its label. */
	char label[HALTER_LABEL_SIZE];
};

/* Nothing that can advance without the host will let the job end. */
#define HALTER_NODE_STUCK (1u << 0)

/* With HALTER_NODE_STUCK: it is in a ring. */
#define HALTER_NODE_RING (1u << 1)

/* With HALTER_NODE_STUCK: it is the root of a stall. */
#define HALTER_NODE_ROOT (1u << 2)

/**
 * struct drm_halter_node - One of the client's jobs, and what the walk makes of it.
 */
struct drm_halter_node {
	/** @cookie: The job's cookie. */
	__u64 cookie;
	/** @job: The job. */
	struct drm_halter_job_info job;
	/** @flags: HALTER_NODE_* flags. */
	__u32 flags;
	/** @edge_count: Its edges, which follow those of the earlier nodes. */
	__u32 edge_count;
	/** @root: With %HALTER_NODE_ROOT, the fence and the cause, as a stall with no steps. */
	struct drm_halter_finding root;
};

/* No job is to signal the fence, or the first signal is the host's to give. */
#define HALTER_EDGE_NO_JOB (1u << 2)

/**
 * struct drm_halter_edge - One thing that a node waits for.
 *
 * The first edge of a stuck node is the one that a finding would follow. Of several jobs that are
 * to signal a fence, only one is named.
 */
struct drm_halter_edge {
	/** @cookie: That of the job that it waits for, or zero if @flags has any. */
	__u64 cookie;
	/** @type: %HALTER_RING_QUEUE_ORDER or %HALTER_RING_FENCE. */
	__u32 type;
	/** @flags: For that job, HALTER_STEP_* flags; or %HALTER_EDGE_NO_JOB. */
	__u32 flags;
	/** @pool: The pool of the fence. Zero if there is none or it was destroyed. */
	__u32 pool;
	/** @index: The fence in @pool. */
	__u32 index;
	/** @label: That job's label, unless it is hidden. */
	char label[HALTER_LABEL_SIZE];
};

/**
 * struct drm_halter_graph_read - Walk the graph now, and describe the client's part of it.
 *
 * It needs no policy. It sleeps while the device rests from the last walk. The walk is like any
 * other, so it reports and fails what is due, even if the call then fails. Rings and roots come
 * first, then the jobs that queue order has let go, and then the rest.
 */
struct drm_halter_graph_read {
	/** @nodes: Room for &struct drm_halter_node. */
	struct drm_halter_array nodes;
	/** @edges: Room for &struct drm_halter_edge. */
	struct drm_halter_array edges;
	/** @flags: Must be zero. */
	__u32 flags;
	/** @result: Out: zero or %HALTER_SNAPSHOT_PARTIAL. */
	__u32 result;
	/** @node_count: Out: how many nodes were written. */
	__u32 node_count;
	/** @edge_count: Out: how many edges. */
	__u32 edge_count;
};

/* The CU is leased. */
#define HALTER_CU_BUSY (1u << 0)

/**
 * struct drm_halter_cu_usage - What a CU is doing.
 */
struct drm_halter_cu_usage {
	/** @busy_ns: For how long it has been leased, in all. */
	__u64 busy_ns;
	/** @client: The client that holds it. Zero if there is none, or it is not shown. */
	__u64 client;
	/** @job: That client's job, or zeros. */
	struct drm_halter_job_info job;
	/** @flags: Zero or %HALTER_CU_BUSY. */
	__u32 flags;
	/** @reserved: Ignore it. */
	__u32 reserved;
};

/**
 * struct drm_halter_client_usage - What a client has had of an engine.
 */
struct drm_halter_client_usage {
	/** @id: As drm-client-id in its fdinfo. */
	__u64 id;
	/** @busy_ns: For how long it has held CUs, summed over them. */
	__u64 busy_ns;
	/** @preemptions: Its slices that yielded before their end. */
	__u64 preemptions;
	/** @timeouts: Its jobs that failed with %HALTER_ERROR_TIMEOUT. */
	__u64 timeouts;
	/** @pid: Its process, or zero if that is outside the caller's namespace. */
	__s32 pid;
	/** @priority: Its &enum drm_halter_priority. */
	__s32 priority;
};

/**
 * struct drm_halter_queue_usage - A queue that has unfinished jobs.
 */
struct drm_halter_queue_usage {
	/** @client: The id of its client. */
	__u64 client;
	/** @pending: Its unfinished jobs. */
	__u64 pending;
	/** @finished: As in its status area. */
	__u64 finished;
	/** @job: The oldest of the unfinished. */
	struct drm_halter_job_info job;
};

/**
 * struct drm_halter_usage_read - Describe who uses an engine.
 *
 * A caller without CAP_SYS_ADMIN is shown only the clients of its own user, with their queues and
 * jobs. Of the others' it learns only that CUs are busy. The elements are not all of one instant.
 */
struct drm_halter_usage_read {
	/** @cus: Room for &struct drm_halter_cu_usage. They come in order, from CU 0. */
	struct drm_halter_array cus;
	/** @clients: Room for &struct drm_halter_client_usage. The oldest comes first. */
	struct drm_halter_array clients;
	/** @queues: Room for &struct drm_halter_queue_usage. */
	struct drm_halter_array queues;
	/** @engine: The engine. */
	__u32 engine;
	/** @flags: Must be zero. */
	__u32 flags;
	/** @result: Out: zero or %HALTER_SNAPSHOT_PARTIAL. */
	__u32 result;
	/** @cu_count: Out: how many CUs were written. */
	__u32 cu_count;
	/** @client_count: Out: how many clients. */
	__u32 client_count;
	/** @queue_count: Out: how many queues. */
	__u32 queue_count;
};

#define DRM_IOCTL_HALTER(dir, nr, type) \
	DRM_IO##dir(DRM_COMMAND_BASE + DRM_HALTER_##nr, struct drm_halter_##type)

#define DRM_IOCTL_HALTER_ENGINE_INFO DRM_IOCTL_HALTER(WR, ENGINE_INFO, engine_info)
#define DRM_IOCTL_HALTER_QUEUE_CREATE DRM_IOCTL_HALTER(WR, QUEUE_CREATE, queue_create)
#define DRM_IOCTL_HALTER_QUEUE_DESTROY DRM_IOCTL_HALTER(W, QUEUE_DESTROY, destroy)
#define DRM_IOCTL_HALTER_QUEUE_WAIT DRM_IOCTL_HALTER(WR, QUEUE_WAIT, queue_wait)
#define DRM_IOCTL_HALTER_POOL_CREATE DRM_IOCTL_HALTER(WR, POOL_CREATE, pool_create)
#define DRM_IOCTL_HALTER_POOL_DESTROY DRM_IOCTL_HALTER(W, POOL_DESTROY, destroy)
#define DRM_IOCTL_HALTER_FENCE_SET DRM_IOCTL_HALTER(WR, FENCE_SET, fence_set)
#define DRM_IOCTL_HALTER_FENCE_WAIT DRM_IOCTL_HALTER(WR, FENCE_WAIT, fence_wait)
#define DRM_IOCTL_HALTER_SUBMIT DRM_IOCTL_HALTER(WR, SUBMIT, submit)
#define DRM_IOCTL_HALTER_EXECUTOR_CREATE DRM_IOCTL_HALTER(WR, EXECUTOR_CREATE, executor_create)
#define DRM_IOCTL_HALTER_EXECUTOR_RETIRE DRM_IOCTL_HALTER(W, EXECUTOR_RETIRE, destroy)
#define DRM_IOCTL_HALTER_EXECUTOR_DESTROY DRM_IOCTL_HALTER(W, EXECUTOR_DESTROY, destroy)
#define DRM_IOCTL_HALTER_EXECUTOR_NEXT DRM_IOCTL_HALTER(WR, EXECUTOR_NEXT, executor_next)
#define DRM_IOCTL_HALTER_NOTICE_READ DRM_IOCTL_HALTER(WR, NOTICE_READ, notice_read)
#define DRM_IOCTL_HALTER_NOTICE_WAKE DRM_IOCTL_HALTER(W, NOTICE_WAKE, notice_wake)
#define DRM_IOCTL_HALTER_CLIENT_PRIORITY DRM_IOCTL_HALTER(W, CLIENT_PRIORITY, client_priority)
#define DRM_IOCTL_HALTER_QUEUE_ABORT DRM_IOCTL_HALTER(W, QUEUE_ABORT, destroy)
#define DRM_IOCTL_HALTER_JOB_CANCEL DRM_IOCTL_HALTER(W, JOB_CANCEL, job_cancel)
#define DRM_IOCTL_HALTER_JOB_PROGRESS DRM_IOCTL_HALTER(WR, JOB_PROGRESS, job_progress)
#define DRM_IOCTL_HALTER_CLIENT_CAP DRM_IOCTL_HALTER(WR, CLIENT_CAP, client_cap)
#define DRM_IOCTL_HALTER_EVENTFD_ADD DRM_IOCTL_HALTER(W, EVENTFD_ADD, eventfd_add)
#define DRM_IOCTL_HALTER_EVENTFD_CANCEL DRM_IOCTL_HALTER(W, EVENTFD_CANCEL, eventfd_cancel)
#define DRM_IOCTL_HALTER_POOL_EXPORT DRM_IOCTL_HALTER(WR, POOL_EXPORT, pool_export)
#define DRM_IOCTL_HALTER_POOL_IMPORT DRM_IOCTL_HALTER(WR, POOL_IMPORT, pool_import)
#define DRM_IOCTL_HALTER_SYNC_FILE_IMPORT DRM_IOCTL_HALTER(W, SYNC_FILE_IMPORT, sync_file_import)
#define DRM_IOCTL_HALTER_BUFFER_CREATE DRM_IOCTL_HALTER(WR, BUFFER_CREATE, buffer_create)
#define DRM_IOCTL_HALTER_CLIENT_POLICY DRM_IOCTL_HALTER(WR, CLIENT_POLICY, client_policy)
#define DRM_IOCTL_HALTER_STALL_ASK DRM_IOCTL_HALTER(W, STALL_ASK, stall_ask)
#define DRM_IOCTL_HALTER_FINDING_READ DRM_IOCTL_HALTER(WR, FINDING_READ, finding_read)
#define DRM_IOCTL_HALTER_GRAPH_READ DRM_IOCTL_HALTER(WR, GRAPH_READ, graph_read)
#define DRM_IOCTL_HALTER_USAGE_READ DRM_IOCTL_HALTER(WR, USAGE_READ, usage_read)
#define DRM_IOCTL_HALTER_ENGINE_OPEN DRM_IOCTL_HALTER(WR, ENGINE_OPEN, engine_open)

#if defined(__cplusplus)
}
#endif

#endif
