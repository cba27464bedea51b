/* SPDX-License-Identifier: MIT */
/* Where a kernel must look at its stop word, whatever it runs on. */
#ifndef HALTER_COMPILER_POLLS_H
#define HALTER_COMPILER_POLLS_H

#include "cfg.h"

struct poll_site {
	const struct block *block; /* the poll goes at its start */
	uint64_t work; /* at most, until the next poll */
};

/* Returns a list of them. @work_of weighs an instruction. It also makes unreachable places trap. */
struct list find_poll_sites(LLVMValueRef function, uint64_t (*work_of)(LLVMValueRef inst));

#endif
