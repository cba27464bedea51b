/* SPDX-License-Identifier: MIT */
/* A virtual clock, and threads that take turns on it. All chance comes from one seed. */
#ifndef SIM_MACHINE_H
#define SIM_MACHINE_H

#include <stdlib.h>

#include <linux/limits.h>
#include <linux/list.h>
#include <linux/sched.h>

#define US 1000ULL
#define MS 1000000ULL
#define NEVER ((u64)S64_MAX)

struct process {
	u64 wake_ns; /* a thread runs between half this long and this long after it is woken */
	bool stopped;
	unsigned int nr_threads;
};

struct thread {
	struct task_struct task;
	struct process *process; /* NULL for one that is always punctual */
	u64 woken_ns; /* when the scheduler last woke it */
	u64 delayed_ns; /* the time that has passed while it held a lock */

	void (*function)(void *argument); /* NULL once it has returned */
	void *argument;
	void *stack;
	void *stack_pointer;
	u64 wanted_ns; /* when it is to run */
	u64 due_ns; /* the same, as far as the heap knows */
	unsigned int position; /* in the heap, or zero */
	struct list_head node;
};

void machine_start(u64 seed);
void machine_stop(void);
u64 machine_now(void);

/* From @low to @high, both included. */
u64 machine_random(u64 low, u64 high);

/* Runs the threads. Not from one of them. */
void machine_run(u64 ns);

/* Lets time pass while no other thread can run. */
void machine_stall(u64 ns);

/* Prints a line, with the seed and the time. */
__attribute__((format(printf, 1, 2))) void machine_log(const char *format, ...);

#define machine_fault(...) (machine_log(__VA_ARGS__), abort())
#define require(condition, ...) ((condition) ? (void)0 : machine_fault(__VA_ARGS__))

/* Zeroed memory, for free(). */
void *machine_alloc(size_t count, size_t size);

struct thread *thread_create(struct process *process, void (*function)(void *), void *argument);

/* Outside machine_run() it is a thread with no process, which may not sleep. */
struct thread *thread_self(void);

void thread_sleep_until(u64 time_ns);

static inline void thread_sleep(u64 ns)
{
	thread_sleep_until(machine_now() + ns);
}

/* Ends another thread's sleep at @time_ns, unless it ends sooner. */
void thread_wake_at(struct thread *thread, u64 time_ns);

/* Undoes the setting of &process.stopped. */
void process_continue(struct process *process);

#endif
