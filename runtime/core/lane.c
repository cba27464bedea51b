// SPDX-License-Identifier: MIT
/*
 * A kernel runs as a coroutine on its lane's stack. When it leaves in the midst of a work-group,
 * all of that group's state is in the lane, so the thread may go on to anything else, and any other
 * may resume it. If it faults or its job fails, it is never switched back to, and the lane's next
 * slice starts the stack afresh.
 */
#include "core/lane.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Valgrind warns of each switch to a stack that it has not been told of. */
#if __has_include(<valgrind/valgrind.h>)
#include <valgrind/valgrind.h>
#else
#define VALGRIND_STACK_REGISTER(start, end) 0
#endif

#include "core/fault.h"
#include "core/pace.h"
#include "core/print.h"
#include "core/ragged.h"
#include "core/util.h"

/* The rest is for what a kernel calls, and for the signal handlers of a thread that helps. */
#define STACK_BYTES (HALTER_MAX_FRAME_BYTES + 4 * MIB)

struct core_lane {
	struct halter_worker worker;
	const struct core_launch *launch;
	uint64_t next_group;
	uint64_t slice_end, part_end; /* a part is a run of work-groups of one size */
	bool in_group; /* the kernel has left in the midst of next_group */
	void *kernel_context, *host_context;
	struct core_catcher catcher; /* which has the stack */
	struct core_span saved, local, private;
};

CORE_UNSANITIZED static void yield(struct halter_worker *worker)
{
	struct core_lane *lane = core_container_of(worker, struct core_lane, worker);

	lane->next_group = worker->group;
	lane->in_group = true;
	core_context_switch(&lane->kernel_context, lane->host_context);
}

CORE_UNSANITIZED static void run_code(struct core_lane *lane, const struct halter_code *code,
				      const struct halter_dispatch *dispatch)
{
	lane->next_group = code->run(dispatch, &lane->worker, lane->local.start,
				     lane->private.start, lane->saved.start, lane->next_group);
}

/* Whole work-groups keep the code for their exact size, so only the edges are slower. */
CORE_UNSANITIZED static void run_ragged(struct core_lane *lane)
{
	const struct core_launch *launch = lane->launch;
	struct halter_dispatch part = launch->dispatch;

	do {
		bool is_edge;

		lane->part_end = lane->next_group + core_ragged_select(&part, lane->next_group);
		lane->worker.end = core_min(lane->slice_end, lane->part_end);
		is_edge = memcmp(part.local_size, part.enqueued_size, sizeof(part.local_size));
		run_code(lane, is_edge ? launch->edge_code : launch->code, &part);
	} while (lane->next_group < lane->slice_end &&
		 !__atomic_load_n(lane->worker.stop, __ATOMIC_RELAXED));
}

CORE_UNSANITIZED static void run_kernel(void *data)
{
	struct core_lane *lane = data;

	if (lane->launch->edge_code)
		run_ragged(lane);
	else
		run_code(lane, lane->launch->code, &lane->launch->dispatch);
	core_context_switch(&lane->kernel_context, lane->host_context);
}

/* Grows by powers of two, so that a series of ever larger kernels seldom pays for it. */
static int provide(struct core_span *span, size_t size,
		   int (*map)(struct core_span *span, size_t size, size_t align))
{
	size_t room = CORE_PAGE;

	if (span->start && span->size >= size)
		return 0;
	while (room < size)
		room *= 2;
	core_span_unmap(span);
	return map(span, room, CORE_PAGE);
}

/* The kernel has faulted, and is never gone back to. */
CORE_UNSANITIZED static void escape(void *catcher)
{
	struct core_lane *lane = core_container_of(catcher, struct core_lane, catcher);

	core_context_switch(&lane->kernel_context, lane->host_context);
}

static struct core_lane *create(void)
{
	struct core_lane *lane = calloc(1, sizeof(*lane));

	if (!lane || core_guarded_map(&lane->catcher.stack, STACK_BYTES, CORE_PAGE)) {
		free(lane);
		return NULL;
	}
	(void)VALGRIND_STACK_REGISTER(lane->catcher.stack.start,
				      lane->catcher.stack.start + STACK_BYTES);
	lane->catcher.escape = escape;
	core_catcher_add(&lane->catcher);
	return lane;
}

static int start_afresh(struct core_lane *lane, const struct core_launch *launch, uint64_t first)
{
	const struct core_span *stack = &lane->catcher.stack;

	if (provide(&lane->saved, launch->saved_bytes, core_guarded_map) ||
	    provide(&lane->local, launch->local_bytes, core_arena_map) ||
	    provide(&lane->private, launch->private_bytes, core_arena_map))
		return -ENOMEM;
	lane->kernel_context = core_context_make(stack->start + stack->size, run_kernel, lane);
	lane->catcher.trap.kind = CORE_TRAP_NONE;
	lane->worker = (struct halter_worker){ .yield = yield, .group = first };
	lane->launch = launch;
	lane->next_group = first;
	lane->part_end = UINT64_MAX;
	return 0;
}

/* The thread may be the application's, or have inherited its floating-point mode. */
static void resume(struct core_lane *lane, const struct core_slice *slice)
{
	unsigned long mode = core_float_mode_reset();

	lane->catcher.mask = slice->signal_mask;
	lane->worker.stop = slice->stop;
	lane->slice_end = slice->first + slice->count;
	lane->worker.end = core_min(lane->slice_end, lane->part_end);
	lane->in_group = false;
	core_context_switch(&lane->host_context, lane->kernel_context);
	core_float_mode_restore(mode);
}

/* Of several work-groups that fault, the first is reported. */
static int note_fault(struct core_event *command, const struct core_lane *lane)
{
	struct core_fault *fault = malloc(sizeof(*fault)), *none = NULL;

	if (!fault)
		return -ENOMEM;
	*fault = (struct core_fault){
		.trap = lane->catcher.trap,
		.strip = lane->worker.group,
		.item = lane->launch->code->joined > 1 ? *(uint32_t *)lane->saved.start : 0,
		.local = lane->local.start,
		.private = lane->private.start,
	};
	if (!atomic_compare_exchange_strong(&command->fault, &none, fault))
		free(fault);
	return -EFAULT;
}

int core_lane_run(struct core_event *command, struct core_slice *slice)
{
	struct core_launch *launch = &command->plan.launch;
	struct core_lane *lane;
	int64_t start_ns;

	if (!*slice->lane)
		*slice->lane = create();
	lane = *slice->lane;
	if (!lane || (!slice->resumes && start_afresh(lane, launch, slice->first)))
		return -ENOMEM;
	start_ns = launch->timed_items ? halter_device_now() : 0;
	resume(lane, slice);
	if (core_print_was_called())
		command->has_printed = true;
	if (lane->catcher.trap.kind)
		return note_fault(command, lane);
	slice->done = lane->next_group - slice->first;
	slice->parked = lane->in_group && core_slice_stop(slice) != HALTER_STOP_DROP;
	if (launch->timed_items)
		core_pace_learn(launch, slice->done, halter_device_now() - start_ns);
	return 0;
}
