// SPDX-License-Identifier: MIT
#include "core/arch.h"

#include "core/util.h"

/* Fields of the syndrome of an exception. */
#define ESR_CLASS(esr) ((esr) >> 26 & 0x3f)
#define ESR_CLASS_DATA_ABORT 0x24
#define ESR_WRITE 0x40

/* What a context, which is a stack pointer, points to. */
struct frame {
	core_context_fn *x19;
	void *x20;
	void *x21_to_x28[8];
	void *x29;
	void (*resume)(void);
	double d8_to_d15[8];
};

/* Where a new context resumes. It calls x19 with x20, and ends a debugger's backtrace. */
void core_context_enter(void);

__asm__(".pushsection .text\n"
	".macro each_saved_pair op\n"
	"	\\op x19, x20, [sp]\n"
	"	\\op x21, x22, [sp, #16]\n"
	"	\\op x23, x24, [sp, #32]\n"
	"	\\op x25, x26, [sp, #48]\n"
	"	\\op x27, x28, [sp, #64]\n"
	"	\\op x29, x30, [sp, #80]\n"
	"	\\op d8, d9, [sp, #96]\n"
	"	\\op d10, d11, [sp, #112]\n"
	"	\\op d12, d13, [sp, #128]\n"
	"	\\op d14, d15, [sp, #144]\n"
	".endm\n"
	".balign 4\n"
	".globl core_context_switch, core_context_enter\n"
	".hidden core_context_switch, core_context_enter\n"
	".type core_context_switch, %function\n"
	"core_context_switch:\n"
	"	bti c\n"
	"	sub sp, sp, #160\n"
	"	each_saved_pair stp\n"
	"	mov x2, sp\n"
	"	str x2, [x0]\n"
	"	mov sp, x1\n"
	"	each_saved_pair ldp\n"
	"	add sp, sp, #160\n"
	"	ret\n"
	".size core_context_switch, . - core_context_switch\n"
	".type core_context_enter, %function\n"
	"core_context_enter:\n"
	"	.cfi_startproc\n"
	"	.cfi_undefined x30\n"
	"	mov x29, xzr\n"
	"	mov x0, x20\n"
	"	blr x19\n"
	"	udf #0\n"
	"	.cfi_endproc\n"
	".size core_context_enter, . - core_context_enter\n"
	".popsection\n");

CORE_UNSANITIZED void *core_context_make(char *top, core_context_fn *run, void *data)
{
	/* A call pushes nothing, and a trap is known by a stack pointer that is below the top. */
	struct frame *frame = (struct frame *)(top - 16) - 1;

	*frame = (struct frame){ .x19 = run, .x20 = data, .resume = core_context_enter };
	return frame;
}

/* A control register of zero rounds to nearest, keeps denormals and traps on nothing. */
unsigned long core_float_mode_reset(void)
{
	unsigned int control = __builtin_aarch64_get_fpcr();

	/* A write can drain the pipeline. */
	if (control)
		__builtin_aarch64_set_fpcr(0);
	return (unsigned long)control << 32 | __builtin_aarch64_get_fpsr();
}

void core_float_mode_restore(unsigned long mode)
{
	if (mode >> 32)
		__builtin_aarch64_set_fpcr(mode >> 32);
	__builtin_aarch64_set_fpsr((unsigned int)mode);
}

const char *core_trapped_stack(const ucontext_t *state)
{
	return (const char *)state->uc_mcontext.sp;
}

const char *core_trapped_code(const ucontext_t *state)
{
	return (const char *)state->uc_mcontext.pc;
}

/* The syndrome is one of the records that follow the registers. An empty one ends them. */
bool core_trapped_in_write(const ucontext_t *state)
{
	const struct _aarch64_ctx *record = (const void *)state->uc_mcontext.__reserved;

	for (; record->magic; record = (const void *)record + record->size) {
		if (record->magic == ESR_MAGIC) {
			uint64_t esr = ((const struct esr_context *)record)->esr;

			return ESR_CLASS(esr) == ESR_CLASS_DATA_ABORT && esr & ESR_WRITE;
		}
	}
	return false;
}

void core_trapped_divert(ucontext_t *state, char *top, core_context_fn *run, void *data)
{
	mcontext_t *machine = &state->uc_mcontext;

	machine->pc = (uintptr_t)core_context_enter;
	machine->sp = (uintptr_t)top;
	machine->regs[19] = (uintptr_t)run;
	machine->regs[20] = (uintptr_t)data;
}
