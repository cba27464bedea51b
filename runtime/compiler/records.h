/* SPDX-License-Identifier: MIT */
/* The output of "halter-cc build". */
#ifndef HALTER_COMPILER_RECORDS_H
#define HALTER_COMPILER_RECORDS_H

#include "ir.h"
#include "options.h"

/* Writes @size bytes at @head and then each of @strings, which ends in NULL, as one record. */
void record_write(enum halter_record_type type, const void *head, size_t size,
		  const char *const *strings);

/* depends.c: what a build of @source depends on, given the make rule that clang wrote. */
void record_dependencies(struct bytes source, const struct options *options, struct bytes rule);

/* initial.c: the @variables that the runtime places, and their initial values. */
void record_variables(const struct list *variables);

/* describe.c: a kernel and its arguments. */
void record_kernel(LLVMValueRef kernel, bool arg_info);

#endif
