// SPDX-License-Identifier: MIT
/*
 * Threads are coroutines. The loop in machine_run() moves the clock to the one that is due first,
 * and runs it until it sleeps. Code takes no virtual time.
 */

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <linux/minmax.h>

#include "core/arch.h"
#include "machine.h"

#define MAX_THREADS 8192
#define STACK_SIZE (48 << 10)

/* As on a machine that has been up for a while, zero is no time that anything happens at. */
#define BOOT_NS (1000 * MS)

static struct machine {
	u64 seed;
	u64 random;
	u64 now_ns;
	struct thread main;
	struct thread *running;
	const void *main_stack;
	size_t main_stack_size;
	/* Those whose time has changed. A wake does no more, so that it adds little to a cost. */
	struct list_head moved;
	struct list_head stopped;
	unsigned int nr_threads;
	unsigned int heap_size;
	struct thread *heap[MAX_THREADS + 1]; /* counted from one */
} machine;

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#else
#define __sanitizer_start_switch_fiber(save, bottom, size) ((void)(save))
#define __sanitizer_finish_switch_fiber(save, bottom, size) ((void)(save))
#endif

void machine_start(u64 seed)
{
	machine = (struct machine){ .seed = seed, .random = seed, .now_ns = BOOT_NS };
	machine.running = &machine.main;
	INIT_LIST_HEAD(&machine.moved);
	INIT_LIST_HEAD(&machine.stopped);
}

void machine_stop(void)
{
	require(!machine.nr_threads, "%u threads have not ended", machine.nr_threads);
}

u64 machine_now(void)
{
	return machine.now_ns;
}

void machine_stall(u64 ns)
{
	machine.now_ns += ns;
}

/* SplitMix64. */
u64 machine_random(u64 low, u64 high)
{
	u64 bits = machine.random += 0x9e3779b97f4a7c15;

	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
	bits ^= bits >> 31;
	return low + (u64)((__uint128_t)bits * (high - low + 1) >> 64);
}

void machine_log(const char *format, ...)
{
	va_list arguments;

	fprintf(stderr, "# seed %llu, at %llu us: ", machine.seed, (machine.now_ns - BOOT_NS) / US);
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
}

void *machine_alloc(size_t count, size_t size)
{
	void *memory = calloc(count ?: 1, size);

	require(memory, "out of memory");
	return memory;
}

static void heap_place(struct thread *thread, unsigned int at)
{
	machine.heap[at] = thread;
	thread->position = at;
}

/* A thread's time only ever comes closer while it is in the heap. */
static void heap_raise(struct thread *thread)
{
	unsigned int at = thread->position ?: ++machine.heap_size;

	for (; at > 1 && machine.heap[at / 2]->due_ns > thread->due_ns; at /= 2)
		heap_place(machine.heap[at / 2], at);
	heap_place(thread, at);
}

static struct thread *heap_pop(void)
{
	struct thread **heap = machine.heap, *first = heap[1], *last = heap[machine.heap_size--];
	unsigned int at = 1;

	for (unsigned int child = 2; child <= machine.heap_size; child = 2 * at) {
		if (child < machine.heap_size && heap[child + 1]->due_ns < heap[child]->due_ns)
			child++;
		if (heap[child]->due_ns >= last->due_ns)
			break;
		heap_place(heap[child], at);
		at = child;
	}
	heap_place(last, at);
	first->position = 0;
	return first;
}

void thread_wake_at(struct thread *thread, u64 time_ns)
{
	if (time_ns >= thread->wanted_ns)
		return;
	thread->wanted_ns = time_ns;
	list_move_tail(&thread->node, &machine.moved);
}

static void thread_leave(void)
{
	struct thread *thread = machine.running;
	void *frames = NULL;

	__sanitizer_start_switch_fiber(thread->function ? &frames : NULL, machine.main_stack,
				       machine.main_stack_size);
	core_context_switch(&thread->stack_pointer, machine.main.stack_pointer);
	__sanitizer_finish_switch_fiber(frames, NULL, NULL);
}

static void thread_main(void *unused)
{
	struct thread *thread = machine.running;

	__sanitizer_finish_switch_fiber(NULL, &machine.main_stack, &machine.main_stack_size);
	thread->function(thread->argument);
	thread->function = NULL;
	thread_leave();
}

struct thread *thread_create(struct process *process, void (*function)(void *), void *argument)
{
	struct thread *thread = machine_alloc(1, sizeof(*thread));

	thread->stack = malloc(STACK_SIZE);
	require(thread->stack && machine.nr_threads < MAX_THREADS, "too many threads");
	machine.nr_threads++;
	if (process)
		process->nr_threads++;

	thread->stack_pointer = core_context_make(thread->stack + STACK_SIZE, thread_main, NULL);
	thread->process = process;
	thread->function = function;
	thread->argument = argument;
	thread->wanted_ns = machine.now_ns;
	list_add_tail(&thread->node, &machine.moved);
	return thread;
}

struct thread *thread_self(void)
{
	return machine.running;
}

void thread_sleep_until(u64 time_ns)
{
	require(machine.running != &machine.main, "a call that should not sleep does");
	machine.running->wanted_ns = NEVER;
	thread_wake_at(machine.running, time_ns);
	thread_leave();
}

static void thread_run(struct thread *thread)
{
	void *frames = NULL;

	machine.running = thread;
	__sanitizer_start_switch_fiber(&frames, thread->stack, STACK_SIZE);
	core_context_switch(&machine.main.stack_pointer, thread->stack_pointer);
	__sanitizer_finish_switch_fiber(frames, NULL, NULL);
	machine.running = &machine.main;
	if (thread->function)
		return;

	machine.nr_threads--;
	if (thread->process)
		thread->process->nr_threads--;
	free(thread->stack);
	free(thread);
}

void process_continue(struct process *process)
{
	struct thread *thread, *next;

	process->stopped = false;
	list_for_each_entry_safe(thread, next, &machine.stopped, node) {
		if (thread->process == process)
			list_move_tail(&thread->node, &machine.moved);
	}
}

static struct thread *machine_next(u64 end_ns)
{
	struct thread *thread, *next;

	list_for_each_entry_safe(thread, next, &machine.moved, node) {
		list_del_init(&thread->node);
		thread->due_ns = thread->wanted_ns;
		heap_raise(thread);
	}
	return machine.heap_size && machine.heap[1]->due_ns <= end_ns ? heap_pop() : NULL;
}

void machine_run(u64 ns)
{
	u64 end_ns = machine.now_ns + ns;
	struct thread *thread;

	while ((thread = machine_next(end_ns))) {
		machine.now_ns = max(machine.now_ns, thread->due_ns);
		if (thread->process && thread->process->stopped)
			list_add_tail(&thread->node, &machine.stopped);
		else
			thread_run(thread);
	}
	machine.now_ns = max(machine.now_ns, end_ns);
}
