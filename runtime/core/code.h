/* SPDX-License-Identifier: MIT */
/* A kernel's machine code, which is made when a launch first needs it. */
#ifndef HALTER_CORE_CODE_H
#define HALTER_CORE_CODE_H

#include <pthread.h>
#include <stdatomic.h>

#include "compiler/abi.h"
#include "core/compiler.h"

/* Code for one local size is the fastest, but a program that tries many must not wait for each. */
#define CORE_EXACT_VARIANTS 4

/* The work-groups that code is to serve. A local size of zeros stands for any. */
struct core_groups {
	uint64_t local_size[3];
	bool may_join; /* into strips */
};

struct core_variant {
	/* Set once, and last, so that a launch needs no lock. */
	const struct halter_code *_Atomic code;
	struct core_groups groups;
	struct core_library *library;
};

struct core_code {
	struct core_code_request request;
	pthread_mutex_t lock; /* held while a variant is compiled or set, but not loaded */
	struct core_variant variants[CORE_EXACT_VARIANTS + 2];
	_Atomic uint64_t brief_items; /* a launch of no more work-items is expected to be brief */
};

/* What @request points to must last as long as @code. Its local size is ignored. */
void core_code_init(struct core_code *code, const struct core_code_request *request);
void core_code_fini(struct core_code *code);

/* Returns code for @groups. Or else NULL, and in *@log the cause, which the caller frees. */
const struct halter_code *core_code_get(struct core_code *code, const struct core_groups *groups,
					char **log);

#endif
