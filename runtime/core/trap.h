/* SPDX-License-Identifier: MIT */
/* Catches the signals that a kernel's code raises, and passes all others on. */
#ifndef HALTER_CORE_TRAP_H
#define HALTER_CORE_TRAP_H

#include "core/arch.h"
#include "core/arena.h"

enum core_trap_kind {
	CORE_TRAP_NONE,
	CORE_TRAP_READ,
	CORE_TRAP_WRITE,
	CORE_TRAP_ADDRESS, /* one that the processor refuses, and does not tell */
	CORE_TRAP_STACK,
	CORE_TRAP_INSTRUCTION,
	CORE_TRAP_ARITHMETIC,
};

struct core_trap {
	enum core_trap_kind kind;
	const char *address; /* of a read or a write */
	const char *code;
};

/* Catches what is raised by code that runs on one stack. */
struct core_catcher {
	struct core_span stack;
	/* The signals that are blocked while the code runs, or NULL if it cannot be interrupted. */
	const sigset_t *mask;
	/* Runs in place of the code, on its stack, with the catcher for data. */
	core_context_fn *escape;
	struct core_trap trap;
	struct core_catcher *next;
};

/* @catcher and its stack must last for ever. */
void core_catcher_add(struct core_catcher *catcher);

/*
 * Call before each launch. It installs the handlers, and now and then looks whether the application
 * has installed its own since.
 */
void core_traps_arm(void);

/* Has the next core_traps_arm() look. */
void core_traps_doubt(void);

/* Gives this thread, which never ends, a stack on which an overflow can be handled. */
int core_traps_adopt_thread(void);

/* Whether a trap would reach the handler, on a thread that blocks the signals in @mask. */
bool core_traps_reach_thread(const sigset_t *mask);

#endif
