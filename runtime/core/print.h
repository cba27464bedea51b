/* SPDX-License-Identifier: MIT */
/* What kernels print. */
#ifndef HALTER_CORE_PRINT_H
#define HALTER_CORE_PRINT_H

#include <stdbool.h>

#include "compiler/abi.h"

/* What may wait for standard output to take it. Beyond that, printf() fails. */
#define CORE_PRINT_BYTES (64u << 20)

/* A kernel's printf(). It never waits for standard output. */
halter_print_fn core_print;

/* Writes what is waiting. For a thread that is about to tell the application of a command's end. */
void core_print_flush(void);

/* Whether this thread has run core_print() since it last asked. */
bool core_print_was_called(void);

#endif
