// SPDX-License-Identifier: MIT
/*
 * A kernel runs as a coroutine on its lane's stack. When it leaves in the midst of a work-group,
 * all of that group's state is in the lane, so the thread may go on to anything else, and any other
 * may resume it. If its job fails it is never switched back to, and the lane's next slice starts the
 * stack afresh.
 */
#include "core/lane.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <xmmintrin.h>

#include "core/arena.h"
#include "core/ragged.h"
#include "core/util.h"

#define STACK_BYTES (8 * MIB)

/* Round to nearest, keep denormals, mask all exceptions. */
#define DEFAULT_MXCSR 0x1f80

struct core_lane {
	struct halter_worker worker;
	const struct core_launch *launch;
	uint64_t next_group;
	uint64_t slice_end, part_end; /* a part is a run of work-groups of one size */
	bool in_group; /* the kernel has left in the midst of next_group */
	void *kernel_context, *host_context;
	struct core_span stack, saved, local, private;
};

/* What a context, which is a stack pointer, points to. */
struct context_frame {
	void *r15, *r14, *r13;
	void (*r12)(struct core_lane *lane);
	struct core_lane *rbx;
	void *rbp;
	void (*resume)(void);
};

/* Leaves this context in *@from and goes on in @to. */
void core_lane_switch(void **from, void *to);
/* Where a new context resumes. It calls r12 with rbx, and ends a debugger's backtrace. */
void core_lane_enter(void);

__asm__(".pushsection .text\n"
	".globl core_lane_switch, core_lane_enter\n"
	".hidden core_lane_switch, core_lane_enter\n"
	".type core_lane_switch, @function\n"
	"core_lane_switch:\n"
	"	.irp reg, rbp, rbx, r12, r13, r14, r15\n"
	"	push %\\reg\n"
	"	.endr\n"
	"	mov %rsp, (%rdi)\n"
	"	mov %rsi, %rsp\n"
	"	.irp reg, r15, r14, r13, r12, rbx, rbp\n"
	"	pop %\\reg\n"
	"	.endr\n"
	"	ret\n"
	".size core_lane_switch, . - core_lane_switch\n"
	".type core_lane_enter, @function\n"
	"core_lane_enter:\n"
	"	.cfi_startproc\n"
	"	.cfi_undefined rip\n"
	"	mov %rbx, %rdi\n"
	"	call *%r12\n"
	"	ud2\n"
	"	.cfi_endproc\n"
	".size core_lane_enter, . - core_lane_enter\n"
	".popsection\n");

CORE_UNSANITIZED static void yield(struct halter_worker *worker)
{
	struct core_lane *lane = core_container_of(worker, struct core_lane, worker);

	lane->next_group = worker->group;
	lane->in_group = true;
	core_lane_switch(&lane->kernel_context, lane->host_context);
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

CORE_UNSANITIZED static void run_kernel(struct core_lane *lane)
{
	if (lane->launch->edge_code)
		run_ragged(lane);
	else
		run_code(lane, lane->launch->code, &lane->launch->dispatch);
	core_lane_switch(&lane->kernel_context, lane->host_context);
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

static int start_afresh(struct core_lane *lane, const struct core_launch *launch, uint64_t first)
{
	struct context_frame *frame;

	if (provide(&lane->stack, STACK_BYTES, core_guarded_map) ||
	    provide(&lane->saved, launch->saved_bytes, core_guarded_map) ||
	    provide(&lane->local, launch->local_bytes, core_arena_map) ||
	    provide(&lane->private, launch->private_bytes, core_arena_map))
		return -ENOMEM;
	frame = (void *)(lane->stack.start + lane->stack.size);
	*--frame = (struct context_frame){
		.r12 = run_kernel,
		.rbx = lane,
		.resume = core_lane_enter,
	};
	lane->kernel_context = frame;
	lane->worker = (struct halter_worker){ .yield = yield, .group = first };
	lane->launch = launch;
	lane->next_group = first;
	lane->part_end = UINT64_MAX;
	return 0;
}

/* The thread may be the application's, or have inherited its floating-point mode. */
static void resume(struct core_lane *lane, const struct core_slice *slice)
{
	unsigned int mode = _mm_getcsr();

	lane->worker.stop = slice->stop;
	lane->slice_end = slice->first + slice->count;
	lane->worker.end = core_min(lane->slice_end, lane->part_end);
	lane->in_group = false;
	_mm_setcsr(DEFAULT_MXCSR);
	core_lane_switch(&lane->host_context, lane->kernel_context);
	_mm_setcsr(mode);
}

int core_lane_run(struct core_event *command, struct core_slice *slice)
{
	struct core_lane *lane;

	if (!*slice->lane)
		*slice->lane = calloc(1, sizeof(*lane));
	lane = *slice->lane;
	if (!lane || (!slice->resumes && start_afresh(lane, &command->plan.launch, slice->first)))
		return -ENOMEM;
	resume(lane, slice);
	slice->done = lane->next_group - slice->first;
	slice->parked = lane->in_group && core_slice_stop(slice) != HALTER_STOP_DROP;
	return 0;
}
