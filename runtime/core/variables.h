/* SPDX-License-Identifier: MIT */
/* A program's variables, in device memory. */
#ifndef HALTER_CORE_VARIABLES_H
#define HALTER_CORE_VARIABLES_H

#include "core/record.h"

struct core_variable {
	const struct halter_variable_record *record;
	struct core_memory *memory; /* NULL if it is another program's */
};

struct core_variables {
	struct core_variable *all;
	void **addresses; /* the table that kernels read */
	size_t count;
	size_t global_bytes;
};

/*
 * Places and fills the variables of @records, which must outlast them. @origins is NULL, or has for
 * each of @input_count inputs the variables to be shared. -EIO if the records make no sense.
 * Whatever the result, core_variables_fini() is due.
 */
int core_variables_init(struct core_variables *variables, const struct core_blob *records,
			const struct core_variables *const *origins, unsigned int input_count);
void core_variables_fini(struct core_variables *variables);

/* Returns NULL if there is none of that name. */
void *core_variables_find(const struct core_variables *variables, const char *name, size_t *size);

#endif
