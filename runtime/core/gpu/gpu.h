/* SPDX-License-Identifier: MIT */
/*
 * NVIDIA's GPUs, each an engine with one CU. Documentation/gpu.md has the design. In this directory
 * an int named "result" is the driver's, and one named "err" a negative errno.
 */
#ifndef HALTER_CORE_GPU_GPU_H
#define HALTER_CORE_GPU_GPU_H

#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

#include "core/device.h"
#include "core/gpu/driver.h"

/* So many parts of a slice are in flight. The next fills the GPU as one drains. */
#define CORE_GPU_STREAMS 3

/* A call of the driver's that may wait until the GPU is idle, and hold up all others meanwhile. */
struct core_chore {
	void (*run)(struct core_chore *chore);
	bool is_awaited; /* a command may need it done */
	STAILQ_ENTRY(core_chore) link;
};

struct core_gpu {
	struct core_device device;
	char name[112];
	unsigned int index;
	int handle;
	uint32_t block_registers;

	/* Guarded by the session's start. */
	uint32_t engine;
	bool has_executor;

	/* Set by the first core_gpu_enter(). */
	void *_Atomic context;
	void *streams[CORE_GPU_STREAMS];
	void *stop_stream, *host_stream;
	void *stop_words; /* in its memory */
	char *stop_values; /* pinned: the words when they are clear, and then when they are set */

	atomic_int lost; /* 0, or the result that every call has had since a fault */

	pthread_mutex_t busy; /* held during a slice, and during chores */
	bool has_entered; /* the holder of a claim */
	STAILQ_HEAD(, core_chore) chores;
	atomic_uint chore_count, awaited_count;
};

/* probe.c */

/* The first call starts the driver. */
unsigned int core_gpu_count(void);
struct core_gpu *core_gpu_at(unsigned int index);

#define CORE_NO_GPU "Halter found no NVIDIA GPU: "

/* Why there is no GPU, or why one was left out; or else "". */
const char *core_gpu_absence(void);

/* Whether a parent of this process has started the driver, which is then of no use. */
bool core_gpu_is_inherited(void);

/* context.c */

/* Makes the GPU's context the thread's, until it leaves. Returns a result. */
int core_gpu_enter(struct core_gpu *gpu);
void core_gpu_leave(void);

/* Has all kernels that are running end at their next poll, or lets them run again. */
int core_gpu_set_stop(struct core_gpu *gpu, bool stop);

/* chore.c */

/* Runs @chore now if the GPU is idle, and else after its slice. Chores run in order. */
void core_gpu_defer(struct core_gpu *gpu, struct core_chore *chore);

/* These bracket a slice, and enter the context for it. The claim fails unless the GPU is idle and ready. */
bool core_gpu_claim(struct core_gpu *gpu);
void core_gpu_release(struct core_gpu *gpu);

/* Returns once the slice or the chores that are running have ended. */
void core_gpu_await_idle(struct core_gpu *gpu);

/* Does the chores, if the GPU is idle. It must follow a release, and a wait until it is. */
void core_gpu_tidy(struct core_gpu *gpu);

/* Waits a while for the chores to be done. */
void core_gpu_await_chores(struct core_gpu *gpu);

#endif
