// SPDX-License-Identifier: MIT
/*
 * One thread plays the timer interrupt and another the workqueue. No thread gives way while it holds
 * a mutex, so none ever waits for one.
 */

#include <linux/hrtimer.h>
#include <linux/minmax.h>
#include <linux/mutex.h>
#include <linux/workqueue.h>

#include "meter.h"
#include "standins.h"

#define LOCK_RACE_NS (4 * US)

int virtual_clock_gettime(clockid_t clock, struct timespec *time) __asm__("__wrap_clock_gettime");

static struct kernel {
	u64 race_ns;
	bool stopping;
	bool in_interrupt;
	unsigned int nr_locks;
	u64 soonest_ns; /* no timer expires before it */
	struct list_head timers;
	struct list_head works;
	struct thread *ticker;
	struct thread *worker;
} kernel;

static void timer_arm(struct hrtimer *timer)
{
	list_move_tail(&timer->node, &kernel.timers);
	kernel.soonest_ns = min_t(u64, kernel.soonest_ns, timer->expires);
	thread_wake_at(kernel.ticker, kernel.soonest_ns);
	if (meter)
		meter->nr_timer_starts++;
}

static void timer_fire(struct hrtimer *timer)
{
	list_del_init(&timer->node);
	kernel.in_interrupt = true;
	meter_enter(METER_INSIDE);
	if (timer->function(timer) != HRTIMER_NORESTART)
		timer_arm(timer);
	meter_enter(METER_OUTSIDE);
	kernel.in_interrupt = false;
}

static void timers_run(void)
{
	struct hrtimer *timer, *next;
	LIST_HEAD(expired);

	if (kernel.soonest_ns > machine_now())
		return;

	kernel.soonest_ns = NEVER;
	list_for_each_entry_safe(timer, next, &kernel.timers, node) {
		if ((u64)timer->expires <= machine_now())
			list_move_tail(&timer->node, &expired);
		else
			kernel.soonest_ns = min_t(u64, kernel.soonest_ns, timer->expires);
	}
	while (!list_empty(&expired))
		timer_fire(list_first_entry(&expired, struct hrtimer, node));
}

/* Lets a timer's callback run in the midst of what the holder of a lock is doing. */
static void race_with_timers(void)
{
	u64 ns;

	if (!kernel.race_ns || !kernel.nr_locks || kernel.in_interrupt)
		return;

	ns = machine_random(0, kernel.race_ns);
	machine_stall(ns);
	thread_self()->delayed_ns += ns;
	timers_run();
}

static void race_for_lock(void)
{
	if (kernel.race_ns && !kernel.nr_locks && thread_self()->process)
		thread_sleep(machine_random(0, LOCK_RACE_NS));
}

/* The time is stale by when the caller has it, as a real one is. */
int virtual_clock_gettime(clockid_t clock, struct timespec *time)
{
	*time = ktime_to_timespec(machine_now());
	race_with_timers();
	return 0;
}

void hrtimer_start(struct hrtimer *timer, ktime_t expires, enum hrtimer_mode mode)
{
	race_with_timers();
	timer->expires = expires;
	timer_arm(timer);
	race_with_timers();
}

void hrtimer_cancel(struct hrtimer *timer)
{
	race_with_timers();
	list_del_init(&timer->node);
}

static void ticker_main(void *unused)
{
	while (!kernel.stopping) {
		timers_run();
		thread_sleep_until(kernel.soonest_ns);
	}
}

void queue_work(struct workqueue_struct *queue, struct work_struct *work)
{
	if (list_empty(&work->node))
		list_add_tail(&work->node, &kernel.works);
	thread_wake_at(kernel.worker, machine_now() + machine_random(0, WORK_DELAY_NS));
}

void cancel_work_sync(struct work_struct *work)
{
	require(!kernel.nr_locks, "work is waited for under a lock that it may need");
	list_del_init(&work->node);
}

static void worker_main(void *unused)
{
	while (!kernel.stopping) {
		struct work_struct *work =
			list_first_entry_or_null(&kernel.works, struct work_struct, node);

		if (!work) {
			thread_sleep_until(NEVER);
			continue;
		}
		list_del_init(&work->node);
		meter_enter(METER_INSIDE);
		work->function(work);
		meter_enter(METER_OUTSIDE);
	}
}

void mutex_init(struct mutex *mutex)
{
	mutex->held = false;
}

void mutex_destroy(struct mutex *mutex)
{
	require(!mutex->held, "a mutex is destroyed while it is held");
}

void mutex_lock(struct mutex *mutex)
{
	require(!kernel.in_interrupt, "a timer's callback takes a mutex");
	race_for_lock();
	require(!mutex->held, "a mutex is taken twice");
	mutex->held = true;
	if (!kernel.nr_locks++)
		meter_enter(METER_LOCKED);
}

void mutex_unlock(struct mutex *mutex)
{
	race_with_timers();
	if (!--kernel.nr_locks)
		meter_enter(METER_INSIDE);
	mutex->held = false;
}

struct task_struct *get_current(void)
{
	return &thread_self()->task;
}

void set_current_state(u32 state)
{
	current->state = state;
}

void wake_up_process(struct task_struct *task)
{
	struct thread *thread = container_of(task, struct thread, task);
	u64 wake_ns = thread->process->wake_ns;

	if (task->state == TASK_RUNNING)
		return;

	task->state = TASK_RUNNING;
	thread->woken_ns = machine_now();
	thread_wake_at(thread, machine_now() + machine_random(wake_ns / 2, wake_ns));
	if (meter)
		meter->nr_wakes++;
}

void schedule_hrtimeout(const ktime_t *expires, enum hrtimer_mode mode)
{
	require(!kernel.nr_locks, "a thread sleeps with a mutex");
	meter_enter(METER_OUTSIDE);
	if (current->state != TASK_RUNNING)
		thread_sleep_until(expires ? (u64)*expires : NEVER);
	set_current_state(TASK_RUNNING);
	meter_enter(METER_INSIDE);
}

void standins_start(u64 race_ns)
{
	kernel = (struct kernel){ .race_ns = race_ns, .soonest_ns = NEVER };
	INIT_LIST_HEAD(&kernel.timers);
	INIT_LIST_HEAD(&kernel.works);
	kernel.ticker = thread_create(NULL, ticker_main, NULL);
	kernel.worker = thread_create(NULL, worker_main, NULL);
}

void standins_stop(void)
{
	require(list_empty(&kernel.timers), "a timer outlives the device");
	require(list_empty(&kernel.works), "work outlives the device");
	kernel.stopping = true;
	thread_wake_at(kernel.ticker, machine_now());
	thread_wake_at(kernel.worker, machine_now());
	machine_run(0);
}
