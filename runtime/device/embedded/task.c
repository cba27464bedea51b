// SPDX-License-Identifier: MIT
/* Mutexes, sleeping and waking, for threads that play the kernel's tasks. */

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/hrtimer.h>
#include <linux/mutex.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "processor.h"

/* About what it costs to sleep and be woken, several times over. */
#define SPIN_NS 50000
#define MAX_DEFERRED_WAKES 16

/* A thread that was woken under the lock would only find it taken, and could preempt its holder. */
struct thread {
	struct task_struct task;
	unsigned int nr_deferred;
	u32 *deferred[MAX_DEFERRED_WAKES];
};

static __thread struct thread self;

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

void mutex_lock(struct mutex *mutex)
{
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

struct task_struct *get_current(void)
{
	return &self.task;
}

void set_current_state(u32 state)
{
	__atomic_store_n(&self.task.state, state, __ATOMIC_RELAXED);
}

void wake_up_process(struct task_struct *task)
{
	if (__atomic_exchange_n(&task->state, TASK_RUNNING, __ATOMIC_RELAXED) != TASK_IN_FUTEX)
		return;

	if (self.nr_deferred == MAX_DEFERRED_WAKES)
		wake_deferred();
	self.deferred[self.nr_deferred++] = &task->state;
}

/* It may return early, as the kernel's may. The mutex that the caller takes next orders memory. */
void schedule_hrtimeout(const ktime_t *expires, enum hrtimer_mode mode)
{
	struct timespec deadline = ktime_to_timespec(expires ? *expires : 0);
	ktime_t spin_end = ns_to_ktime(ktime_get_ns() + SPIN_NS);
	u32 *state = &self.task.state;

	if (expires && *expires < spin_end)
		spin_end = *expires;
	while (__atomic_load_n(state, __ATOMIC_RELAXED) == TASK_INTERRUPTIBLE &&
	       ns_to_ktime(ktime_get_ns()) < spin_end)
		arch_relax();

	if (cmpxchg(state, TASK_INTERRUPTIBLE, TASK_IN_FUTEX) == TASK_INTERRUPTIBLE)
		syscall(SYS_futex, state, FUTEX_WAIT_BITSET_PRIVATE, TASK_IN_FUTEX,
			expires ? &deadline : NULL, NULL, FUTEX_BITSET_MATCH_ANY);
	set_current_state(TASK_RUNNING);
}
