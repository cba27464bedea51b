// SPDX-License-Identifier: MIT
/*
 * One thread plays both the timer interrupt and the workqueue. Timer callbacks run under its lock,
 * so that a cancel waits for them as it does in the kernel; work runs outside it.
 */

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/hrtimer.h>
#include <linux/limits.h>
#include <linux/workqueue.h>

#include "timer.h"

#define NEVER S64_MAX
#define SHORTEST_SLICE_NS 100000

struct timer_base {
	pthread_mutex_t users_lock; /* guards users and thread */
	unsigned int users;
	pthread_t thread;

	pthread_mutex_t lock; /* guards the rest */
	pthread_cond_t changed;
	pthread_cond_t work_done;
	struct list_head timers;
	struct list_head works;
	struct work_struct *running;
	ktime_t wakes_at; /* the thread looks at the timers again by then, unprompted */
	bool stopping;
};

#define TIMER_BASE_INIT                                  \
	{                                                \
		.users_lock = PTHREAD_MUTEX_INITIALIZER, \
		.lock = PTHREAD_MUTEX_INITIALIZER,       \
		.changed = PTHREAD_COND_INITIALIZER,     \
		.work_done = PTHREAD_COND_INITIALIZER,   \
		.timers = LIST_HEAD_INIT(base.timers),   \
		.works = LIST_HEAD_INIT(base.works),     \
	}

static struct timer_base base = TIMER_BASE_INIT;

/* The first version of the argument of sched_setattr(), which older C libraries do not declare. */
struct scheduling {
	u32 size;
	u32 policy;
	u64 flags;
	int32_t nice;
	u32 priority;
	u64 runtime;
	u64 deadline;
	u64 period;
};

/*
 * The thread must get a core at once from executors that keep all of them busy. Where that is
 * allowed it runs one real-time level above its creator. Otherwise it asks for the shortest time
 * slice, with which the fair scheduler lets it preempt when it wakes.
 */
static void become_punctual(void)
{
	struct scheduling fair = {
		.size = sizeof(fair),
		.policy = SCHED_OTHER,
		.nice = getpriority(PRIO_PROCESS, 0),
		.runtime = SHORTEST_SLICE_NS,
	};
	struct sched_param param = {};

	prctl(PR_SET_TIMERSLACK, 1UL);
	sched_getparam(0, &param);
	param.sched_priority++;
	if (sched_setscheduler(0, SCHED_FIFO, &param) && param.sched_priority == 1)
		syscall(SYS_sched_setattr, 0, &fair, 0);
}

/* Fires the timers that are due, and returns when the next one is. */
static ktime_t run_timers(void)
{
	ktime_t now = ns_to_ktime(ktime_get_ns()), soonest = NEVER;
	struct hrtimer *timer, *next;

	list_for_each_entry_safe(timer, next, &base.timers, node) {
		if (timer->expires <= now && timer->function(timer) == HRTIMER_NORESTART)
			list_del_init(&timer->node);
		else if (timer->expires < soonest)
			soonest = timer->expires;
	}
	return soonest;
}

static void run_work(struct work_struct *work)
{
	list_del_init(&work->node);
	base.running = work;
	pthread_mutex_unlock(&base.lock);
	work->function(work);
	pthread_mutex_lock(&base.lock);
	base.running = NULL;
	pthread_cond_broadcast(&base.work_done);
}

static void sleep_until(ktime_t time)
{
	struct timespec deadline = ktime_to_timespec(time);

	base.wakes_at = time;
	if (time == NEVER)
		pthread_cond_wait(&base.changed, &base.lock);
	else
		pthread_cond_clockwait(&base.changed, &base.lock, CLOCK_MONOTONIC, &deadline);
	base.wakes_at = 0;
}

static void *timer_thread(void *unused)
{
	pthread_setname_np(pthread_self(), "halter-timer");
	become_punctual();

	pthread_mutex_lock(&base.lock);
	while (!base.stopping) {
		ktime_t soonest = run_timers();

		if (list_empty(&base.works))
			sleep_until(soonest);
		else
			run_work(list_first_entry(&base.works, struct work_struct, node));
	}
	pthread_mutex_unlock(&base.lock);
	return NULL;
}

/* A cancel leaves the thread asleep, so a stream of jobs with one limit seldom disturbs it. */
void hrtimer_start(struct hrtimer *timer, ktime_t expires, enum hrtimer_mode mode)
{
	bool sooner;

	pthread_mutex_lock(&base.lock);
	timer->expires = expires;
	list_move_tail(&timer->node, &base.timers);
	sooner = expires < base.wakes_at;
	if (sooner)
		base.wakes_at = expires;
	pthread_mutex_unlock(&base.lock);

	if (sooner)
		pthread_cond_signal(&base.changed);
}

void hrtimer_cancel(struct hrtimer *timer)
{
	pthread_mutex_lock(&base.lock);
	list_del_init(&timer->node);
	pthread_mutex_unlock(&base.lock);
}

void queue_work(struct workqueue_struct *queue, struct work_struct *work)
{
	assert(pthread_equal(pthread_self(), base.thread));
	list_move_tail(&work->node, &base.works);
}

void cancel_work_sync(struct work_struct *work)
{
	pthread_mutex_lock(&base.lock);
	list_del_init(&work->node);
	while (base.running == work)
		pthread_cond_wait(&base.work_done, &base.lock);
	pthread_mutex_unlock(&base.lock);
}

/* The application's signals are none of this thread's business. */
static int timer_thread_start(void)
{
	sigset_t all, old;
	int ret;

	base.stopping = false;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	ret = pthread_create(&base.thread, NULL, timer_thread, NULL);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	return -ret;
}

static void timer_thread_stop(void)
{
	pthread_mutex_lock(&base.lock);
	base.stopping = true;
	pthread_mutex_unlock(&base.lock);
	pthread_cond_signal(&base.changed);
	pthread_join(base.thread, NULL);
}

int timer_thread_get(void)
{
	int ret = 0;

	pthread_mutex_lock(&base.users_lock);
	if (!base.users)
		ret = timer_thread_start();
	if (!ret)
		base.users++;
	pthread_mutex_unlock(&base.users_lock);
	return ret;
}

void timer_thread_put(void)
{
	pthread_mutex_lock(&base.users_lock);
	if (!--base.users)
		timer_thread_stop();
	pthread_mutex_unlock(&base.users_lock);
}

void timer_thread_forget(void)
{
	base = (struct timer_base)TIMER_BASE_INIT;
}
