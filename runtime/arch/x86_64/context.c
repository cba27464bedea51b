// SPDX-License-Identifier: MIT
#include "core/arch.h"

#include <fpu_control.h>
#include <xmmintrin.h>

#include "core/util.h"

/* Round to nearest, keep denormals, mask all exceptions. */
#define DEFAULT_MXCSR 0x1f80

#define PAGE_FAULT_WRITE 0x2

/* What a context, which is a stack pointer, points to. */
struct frame {
	void *r15, *r14, *r13;
	core_context_fn *r12;
	void *rbx, *rbp;
	void (*resume)(void);
};

/* Where a new context resumes. It calls r12 with rbx, and ends a debugger's backtrace. */
void core_context_enter(void);

__asm__(".pushsection .text\n"
	".globl core_context_switch, core_context_enter\n"
	".hidden core_context_switch, core_context_enter\n"
	".type core_context_switch, @function\n"
	"core_context_switch:\n"
	"	.irp reg, rbp, rbx, r12, r13, r14, r15\n"
	"	push %\\reg\n"
	"	.endr\n"
	"	mov %rsp, (%rdi)\n"
	"	mov %rsi, %rsp\n"
	"	.irp reg, r15, r14, r13, r12, rbx, rbp\n"
	"	pop %\\reg\n"
	"	.endr\n"
	"	ret\n"
	".size core_context_switch, . - core_context_switch\n"
	".type core_context_enter, @function\n"
	"core_context_enter:\n"
	"	.cfi_startproc\n"
	"	.cfi_undefined rip\n"
	"	mov %rbx, %rdi\n"
	"	call *%r12\n"
	"	ud2\n"
	"	.cfi_endproc\n"
	".size core_context_enter, . - core_context_enter\n"
	".popsection\n");

CORE_UNSANITIZED void *core_context_make(char *top, core_context_fn *run, void *data)
{
	struct frame *frame = (struct frame *)top - 1;

	*frame = (struct frame){ .r12 = run, .rbx = data, .resume = core_context_enter };
	return frame;
}

/* No kernel uses the x87, but the C library's printf() rounds by its control word. */
unsigned long core_float_mode_reset(void)
{
	unsigned int mode = _mm_getcsr();
	fpu_control_t control, standard = _FPU_DEFAULT;

	_FPU_GETCW(control);
	if (control != standard)
		_FPU_SETCW(standard);
	_mm_setcsr(DEFAULT_MXCSR);
	return (unsigned long)control << 32 | mode;
}

void core_float_mode_restore(unsigned long mode)
{
	fpu_control_t control = mode >> 32;

	if (control != _FPU_DEFAULT)
		_FPU_SETCW(control);
	_mm_setcsr((unsigned int)mode);
}

static const char *address_in(const ucontext_t *state, int reg)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): registers are kept as numbers */
	return (const char *)state->uc_mcontext.gregs[reg];
}

const char *core_trapped_stack(const ucontext_t *state)
{
	return address_in(state, REG_RSP);
}

const char *core_trapped_code(const ucontext_t *state)
{
	return address_in(state, REG_RIP);
}

bool core_trapped_in_write(const ucontext_t *state)
{
	return state->uc_mcontext.gregs[REG_ERR] & PAGE_FAULT_WRITE;
}

void core_trapped_divert(ucontext_t *state, char *top, core_context_fn *run, void *data)
{
	greg_t *regs = state->uc_mcontext.gregs;

	regs[REG_RIP] = (greg_t)core_context_enter;
	regs[REG_RSP] = (greg_t)top;
	regs[REG_R12] = (greg_t)run;
	regs[REG_RBX] = (greg_t)data;
}
