/* SPDX-License-Identifier: MIT */
/* The lines of a program that was built with -g, from its IR to its machine code. */
#ifndef HALTER_COMPILER_DEBUG_H
#define HALTER_COMPILER_DEBUG_H

#include "kernel.h"

/* Whether the module has lines. If not, debug_begin() and debug_end() do nothing. */
bool debug_has_lines(void);

/* Has the module remember -cl-opt-disable. Its code then keeps closer to its lines. */
void debug_set_plain(void);
bool debug_is_plain(void);

/* Before the builder's function, which is new, calls the kernel of the program. */
void debug_begin(struct kernel *kernel);

/* Once kernel->function is the entry point, and all else has been inlined there. */
void debug_end(struct kernel *kernel);

#endif
