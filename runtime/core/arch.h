/* SPDX-License-Identifier: MIT */
/* What running a kernel needs of the processor: its stacks, its modes, and its state at a trap. */
#ifndef HALTER_CORE_ARCH_H
#define HALTER_CORE_ARCH_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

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

#define CORE_CACHE_LINE 64

/* GCC drops a loop that holds only its own prefetches, and by default has none for writing. */
static inline void core_prefetch(const void *start, size_t size)
{
	for (size_t at = 0; at < size; at += CORE_CACHE_LINE)
		__asm__ volatile("prefetcht0 (%0)" : : "r"((const char *)start + at));
}

static inline void core_prefetch_to_write(const void *start, size_t size)
{
	for (size_t at = 0; at < size; at += CORE_CACHE_LINE)
		__asm__ volatile("prefetchw (%0)" : : "r"((const char *)start + at));
}

#endif
