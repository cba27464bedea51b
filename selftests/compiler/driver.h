/* SPDX-License-Identifier: MIT */
/*
 * Stands in for the runtime, by compiler/abi.h: it runs halter-cc and calls the code. So a seed, and
 * no clock, decides where a dispatch is preempted. What fails here says why and aborts.
 */
#ifndef HALTER_SELFTESTS_COMPILER_DRIVER_H
#define HALTER_SELFTESTS_COMPILER_DRIVER_H

#include "compiler/abi.h"

#include "model.h"

#define DRIVER_ARGS 7

struct driver_program {
	int ir; /* a file */
	uint64_t local_bytes;
	uint32_t arg_offset[DRIVER_ARGS];
};

struct driver_code {
	const struct halter_code *code;
	void *library;
	int file;
};

struct preemptions {
	unsigned long parks; /* inside a work-group */
	unsigned long overtakes; /* parks during which other groups ran */
	unsigned long cuts; /* slices that ended before their last group */
	unsigned long strips; /* dispatches whose groups were joined */
};

/* The best of the CPU, or HALTER_ISA if that is lower; counted from 1, and by name. */
unsigned int driver_level(void);
const char *driver_isa(void);

void driver_build(struct driver_program *program, const char *source);

/* @local is as halter-cc takes it. A @width of 0 leaves the choice to the compiler. */
struct driver_code driver_load(const struct driver_program *program, const char *local,
			       unsigned int width, bool may_join);
void driver_unload(struct driver_code code);

/* Whether the results are the interpreter's. Every memory ends at a guard page. */
bool driver_agrees(const struct driver_program *program, const struct halter_code *code,
		   const struct dispatch *dispatch, uint64_t state, struct preemptions *count);

#endif
