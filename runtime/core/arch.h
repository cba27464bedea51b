/* SPDX-License-Identifier: MIT */
/*
 * What core needs of the processor: its stacks, its modes, its state at a trap, and its description.
 * Each directory of runtime/arch/ provides this, and has its constants in "processor.h".
 */
#ifndef HALTER_CORE_ARCH_H
#define HALTER_CORE_ARCH_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

#include "processor.h"

typedef void core_context_fn(void *data);

/* A context on the stack that ends at @top, which calls @run. That must never return. */
void *core_context_make(char *top, core_context_fn *run, void *data);

/* Leaves this context in *@from and goes on in @to. */
void core_context_switch(void **from, void *to);

/* Sets the floating-point mode that kernels have. Returns the old one, with its flags. */
unsigned long core_float_mode_reset(void);
void core_float_mode_restore(unsigned long mode);

/* These take what a signal handler is given. */
const char *core_trapped_stack(const ucontext_t *state);
const char *core_trapped_code(const ucontext_t *state);
bool core_trapped_in_write(const ucontext_t *state);

/* Once the handler returns, the thread goes on as in a context from core_context_make(). */
void core_trapped_divert(ucontext_t *state, char *top, core_context_fn *run, void *data);

/* Instruction sets count from 1, and each has all of the one before. As a setting, 0 is no cap. */
#define CORE_ISA_COUNT (ARCH_ISAS + 1)

/* As HALTER_ISA and halter-cc name them. */
extern const char *const core_isa_names[CORE_ISA_COUNT];

/* The highest that this CPU has. */
unsigned int core_isa_best(void);
unsigned int core_isa_vector_bytes(unsigned int isa);
bool core_isa_has_fma(unsigned int isa);

/* Writes the CPU's name, which may be empty. */
void core_processor_name(char *name, size_t size);

#define CORE_CACHE_LINE 64

static inline void core_prefetch(const void *start, size_t size)
{
	for (size_t at = 0; at < size; at += CORE_CACHE_LINE)
		arch_prefetch((const char *)start + at);
}

static inline void core_prefetch_to_write(const void *start, size_t size)
{
	for (size_t at = 0; at < size; at += CORE_CACHE_LINE)
		arch_prefetch_to_write((const char *)start + at);
}

#endif
