// SPDX-License-Identifier: MIT
/*
 * To free memory, or to load or unload code, the driver may wait for all kernels. The caller would
 * then wait for an endless one, and the call that is to stop it might wait for the caller. So these
 * are done only between slices: by the caller if the GPU is idle, and else by the executor.
 */
#include <unistd.h>

#include "core/gpu/gpu.h"
#include "core/lock.h"

#define PATIENCE_MS 1000

/* Guards each GPU's list. */
CORE_DEFINE_LOCK(chore_lock);

static struct core_chore *take_chore(struct core_gpu *gpu)
{
	struct core_chore *chore;

	pthread_mutex_lock(&chore_lock);
	chore = STAILQ_FIRST(&gpu->chores);
	if (chore)
		STAILQ_REMOVE_HEAD(&gpu->chores, link);
	pthread_mutex_unlock(&chore_lock);
	return chore;
}

/* Even a chore whose call fails has memory of the host's to free. */
static void run_chores(struct core_gpu *gpu)
{
	const bool has_entered = !core_gpu_enter(gpu);
	struct core_chore *chore;

	while ((chore = take_chore(gpu))) {
		const bool is_awaited = chore->is_awaited;

		chore->run(chore);
		gpu->awaited_count -= is_awaited;
		gpu->chore_count--;
	}
	if (has_entered)
		core_gpu_leave();
}

/* Whoever lets go of the GPU looks at the count afterwards, so no chore is left behind. */
void core_gpu_tidy(struct core_gpu *gpu)
{
	while (gpu->chore_count && !pthread_mutex_trylock(&gpu->busy)) {
		run_chores(gpu);
		pthread_mutex_unlock(&gpu->busy);
	}
}

void core_gpu_defer(struct core_gpu *gpu, struct core_chore *chore)
{
	if (core_gpu_is_inherited())
		return;
	pthread_mutex_lock(&chore_lock);
	gpu->awaited_count += chore->is_awaited;
	gpu->chore_count++;
	STAILQ_INSERT_TAIL(&gpu->chores, chore, link);
	pthread_mutex_unlock(&chore_lock);
	core_gpu_tidy(gpu);
}

/* If the context cannot be entered, the slice's own calls fail, and say why. */
bool core_gpu_claim(struct core_gpu *gpu)
{
	if (gpu->awaited_count || pthread_mutex_trylock(&gpu->busy))
		return false;
	gpu->has_entered = !core_gpu_enter(gpu);
	return true;
}

void core_gpu_release(struct core_gpu *gpu)
{
	if (gpu->has_entered)
		core_gpu_leave();
	pthread_mutex_unlock(&gpu->busy);
}

void core_gpu_await_idle(struct core_gpu *gpu)
{
	pthread_mutex_lock(&gpu->busy);
	pthread_mutex_unlock(&gpu->busy);
}

void core_gpu_await_chores(struct core_gpu *gpu)
{
	for (unsigned int ms = 0; gpu->chore_count && ms < PATIENCE_MS; ms++)
		usleep(1000);
}
