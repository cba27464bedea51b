/* SPDX-License-Identifier: MIT */
/* A GPU's code in a program binary. With it a program loads where there is no compiler. */
#ifndef HALTER_CORE_STORED_H
#define HALTER_CORE_STORED_H

#include "core/binary.h"
#include "core/program.h"

/* As core_binary_pack(), with the PTX of the build's @records if they have any. */
int core_stored_pack(struct core_binary parts, const struct core_blob *records,
		     struct core_blob *binary);

/* Whether @recipe asks for no more than its one binary holds. Its @records are then the caller's. */
bool core_stored_recall(const struct core_recipe *recipe, struct core_blob *records);

#endif
