// SPDX-License-Identifier: MIT
/*
 * A kernel runs as a coroutine on its lane's stack. When it leaves in the midst of a work-group,
 * all of that group's state is in the lane, so the thread may go on to anything else. A dropped
 * group is never switched back to, and the next slice starts the stack afresh.
 */
#include "core/lane.h"

#include <errno.h>
#include <stdlib.h>
#include <xmmintrin.h>

#include "core/arena.h"
#include "core/util.h"

#define STACK_BYTES (8 * MIB)

/* Round to nearest, keep denormals, mask all exceptions. */
#define DEFAULT_MXCSR 0x1f80

struct core_lane {
	struct halter_worker worker;
	const struct core_launch *launch;
	uint64_t next_group;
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

	if (__atomic_load_n(worker->stop, __ATOMIC_RELAXED) == HALTER_STOP_DROP)
		core_lane_switch(&lane->kernel_context, lane->host_context);
	worker->end = worker->group + 1;
}

CORE_UNSANITIZED static void run_kernel(struct core_lane *lane)
{
	const struct core_launch *launch = lane->launch;

	lane->next_group =
		launch->code->run(&launch->dispatch, &lane->worker, lane->local.start,
				  lane->private.start, lane->saved.start, lane->next_group);
	core_lane_switch(&lane->kernel_context, lane->host_context);
}

struct core_lane *core_lane_create(void)
{
	return calloc(1, sizeof(struct core_lane));
}

void core_lane_destroy(struct core_lane *lane)
{
	core_span_unmap(&lane->private);
	core_span_unmap(&lane->local);
	core_span_unmap(&lane->saved);
	core_span_unmap(&lane->stack);
	free(lane);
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

static void start_afresh(struct core_lane *lane)
{
	struct context_frame *frame = (void *)(lane->stack.start + lane->stack.size);

	*--frame = (struct context_frame){
		.r12 = run_kernel,
		.rbx = lane,
		.resume = core_lane_enter,
	};
	lane->kernel_context = frame;
}

/* The thread may be the application's, or have inherited its floating-point mode. */
static void resume(struct core_lane *lane)
{
	unsigned int mode = _mm_getcsr();

	_mm_setcsr(DEFAULT_MXCSR);
	core_lane_switch(&lane->host_context, lane->kernel_context);
	_mm_setcsr(mode);
}

int64_t core_lane_run(struct core_lane *lane, const struct core_launch *launch,
		      const uint32_t *stop, uint64_t first, uint64_t count)
{
	if (provide(&lane->stack, STACK_BYTES, core_guarded_map) ||
	    provide(&lane->saved, launch->saved_bytes, core_guarded_map) ||
	    provide(&lane->local, launch->local_bytes, core_arena_map) ||
	    provide(&lane->private, launch->private_bytes, core_arena_map))
		return -ENOMEM;
	lane->worker = (struct halter_worker){
		.stop = stop,
		.yield = yield,
		.group = first,
		.end = first + count,
	};
	lane->launch = launch;
	lane->next_group = first;
	start_afresh(lane);
	resume(lane);
	return (int64_t)(lane->next_group - first);
}
