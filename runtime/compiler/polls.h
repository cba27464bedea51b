/* SPDX-License-Identifier: MIT */
/* Where a kernel must look at its stop word, whatever it runs on. */
#ifndef HALTER_COMPILER_POLLS_H
#define HALTER_COMPILER_POLLS_H

#include "cfg.h"

struct poll_site {
	const struct block *block; /* the poll goes at its start */
	uint64_t work; /* at most, until the next poll */
};

/* What the instructions of a processor weigh, and how much of that may pass with no poll. */
struct poll_scale {
	uint64_t (*work_of)(LLVMValueRef inst);
	uint64_t short_work;
};

/* Returns a list of them. It also makes unreachable places trap. */
struct list find_poll_sites(LLVMValueRef function, const struct poll_scale *scale);

/* bulk.c: what @inst copies or fills; UINT64_MAX if that varies; 0 for other instructions. */
uint64_t bulk_bytes(LLVMValueRef inst);

/* bulk.c: cuts up those of more than @longest bytes. What is left over is less than a piece. */
void cut_bulk_work(LLVMValueRef function, uint64_t longest, uint64_t piece_bytes);

#endif
