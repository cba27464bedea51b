// SPDX-License-Identifier: MIT
/* Mutexes, sleeping and waking, for threads that play the kernel's tasks. */

#include <linux/futex.h>
#include <sched.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/hrtimer.h>
#include <linux/mutex.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "processor.h"
#include "task.h"

/* About what it costs to sleep and be woken, several times over. */
#define SPIN_NS 50000
#define MAX_DEFERRED_WAKES 16

/* Between tries for a mutex. The holder gets through a few more jobs with the lock in its cache. */
#define FEWEST_PAUSES 16
#define MOST_PAUSES 1024

/* CPUs beyond these share their counts, which costs only a needless sleep. */
#define COUNTED_CPUS 256

/* A thread that was woken under the lock would only find it taken, and could preempt its holder. */
struct thread {
	struct task_struct task;
	unsigned int nr_deferred;
	u32 *deferred[MAX_DEFERRED_WAKES];
};

static __thread struct thread self;

/* By the CPU that they were last on, the tasks that have been woken and have yet to notice. */
static struct {
	_Alignas(64) int count;
} waking[COUNTED_CPUS];

/* A task may be gone by now. To wake its address then is at worst a spurious wake of another. */
static void wake_deferred(void)
{
	while (self.nr_deferred)
		syscall(SYS_futex, self.deferred[--self.nr_deferred], FUTEX_WAKE_PRIVATE, 1);
}

void mutex_init(struct mutex *mutex)
{
	*mutex = (struct mutex){ .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP };
}

void mutex_destroy(struct mutex *mutex)
{
	pthread_mutex_destroy(&mutex->lock);
}

static bool mutex_spin(struct mutex *mutex)
{
	for (unsigned int pauses = FEWEST_PAUSES; pauses <= MOST_PAUSES; pauses *= 2) {
		if (!pthread_mutex_trylock(&mutex->lock))
			return true;
		for (unsigned int i = 0; i < pauses; i++)
			arch_relax();
	}
	return false;
}

void mutex_lock(struct mutex *mutex)
{
	if (!mutex_spin(mutex))
		pthread_mutex_lock(&mutex->lock);
	mutex->held = true;
	mutexes_held++;
}

void mutex_unlock(struct mutex *mutex)
{
	mutexes_held--;
	mutex->held = false;
	pthread_mutex_unlock(&mutex->lock);
	wake_deferred();
}

void task_forget_waking(void)
{
	memset(waking, 0, sizeof(waking));
}

struct task_struct *get_current(void)
{
	return &self.task;
}

void set_current_state(u32 state)
{
	self.task.cpu = (unsigned int)sched_getcpu() % COUNTED_CPUS;
	__atomic_store_n(&self.task.state, state, __ATOMIC_RELAXED);
}

void wake_up_process(struct task_struct *task)
{
	u32 was = __atomic_exchange_n(&task->state, TASK_RUNNING, __ATOMIC_RELAXED);

	if (was != TASK_RUNNING)
		__atomic_add_fetch(&waking[task->cpu].count, 1, __ATOMIC_RELAXED);
	if (was != TASK_IN_FUTEX)
		return;

	if (self.nr_deferred == MAX_DEFERRED_WAKES)
		wake_deferred();
	self.deferred[self.nr_deferred++] = &task->state;
}

/*
 * A thread for each CU and one that waits are more than there are CPUs, so a spin could keep out
 * the very thread that it waits for. To yield instead would give other programs whole time slices.
 */
static void spin_until(ktime_t end)
{
	while (__atomic_load_n(&self.task.state, __ATOMIC_RELAXED) == TASK_INTERRUPTIBLE &&
	       __atomic_load_n(&waking[self.task.cpu].count, __ATOMIC_RELAXED) <= 0 &&
	       ns_to_ktime(ktime_get_ns()) < end)
		arch_relax();
}

/* It may return early, as the kernel's may. The mutex that the caller takes next orders memory. */
void schedule_hrtimeout(const ktime_t *expires, enum hrtimer_mode mode)
{
	struct timespec deadline = ktime_to_timespec(expires ? *expires : 0);
	ktime_t spin_end = ns_to_ktime(ktime_get_ns() + SPIN_NS);
	u32 *state = &self.task.state;

	if (expires && *expires < spin_end)
		spin_end = *expires;
	spin_until(spin_end);

	if (cmpxchg(state, TASK_INTERRUPTIBLE, TASK_IN_FUTEX) == TASK_INTERRUPTIBLE)
		syscall(SYS_futex, state, FUTEX_WAIT_BITSET_PRIVATE, TASK_IN_FUTEX,
			expires ? &deadline : NULL, NULL, FUTEX_BITSET_MATCH_ANY);
	if (__atomic_exchange_n(state, TASK_RUNNING, __ATOMIC_RELAXED) == TASK_RUNNING)
		__atomic_sub_fetch(&waking[self.task.cpu].count, 1, __ATOMIC_RELAXED);
}
