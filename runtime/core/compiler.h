/* SPDX-License-Identifier: MIT */
/*
 * halter-cc, behind the cache. The errors are those of core_program_build(). Whatever the result,
 * *@log is a text that the caller frees, or NULL if memory ran out.
 */
#ifndef HALTER_CORE_COMPILER_H
#define HALTER_CORE_COMPILER_H

#include "core/cache.h"
#include "core/file.h"

/* Where halter-cc is, or should be, for a library in @directory. The caller frees it. */
char *core_compiler_path(const char *directory);

/* Builds a stream of input records into one of whole records. @make is as halter-cc takes it. */
int core_compile_program(const struct core_blob *inputs, const char *make, const char *options,
			 struct core_blob *records, char **log);

struct core_code_request {
	const void *ir;
	size_t ir_size;
	struct core_key ir_key;
	const char *kernel;
	const char *local; /* as halter-cc's --local takes it */
	bool may_join;
};

/* Makes a shared object. *@path, which the caller frees, is its file in the cache, or NULL. */
int core_compile_kernel(const struct core_code_request *request, struct core_blob *object,
			char **path, char **log);

#endif
