/* SPDX-License-Identifier: MIT */
/* From what an API was given to what halter-cc takes. */
#ifndef HALTER_CORE_RECIPE_H
#define HALTER_CORE_RECIPE_H

#include "core/file.h"
#include "core/program.h"

/* Gives the compiler's records. The errors and the log are those of core_program_make(). */
int core_recipe_compile(const struct core_recipe *recipe, struct core_blob *records, char **log);

#endif
