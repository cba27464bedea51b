/* SPDX-License-Identifier: MIT */
/*
 * halter-cc, behind the cache. The errors are those of core_program_make(). Whatever the result,
 * *@log is a text that the caller frees, or NULL if memory ran out.
 */
#ifndef HALTER_CORE_COMPILER_H
#define HALTER_CORE_COMPILER_H

#include "core/cache.h"
#include "core/file.h"

/* A program or a library that halter-cc needs. */
struct core_tool {
	const char *path;
	const char *package; /* of Debian */
	bool only_for_spirv;
};

/* Ends with an entry that has no path. */
extern const struct core_tool core_compiler_tools[];

/* For a program that is not the library: before its first build, where the library is. */
void core_compiler_set_library(const char *path);

/* Where halter-cc is, or should be. The caller frees it. */
char *core_compiler_path(void);

/* Builds a stream of input records into one of whole records. @make is as halter-cc takes it. */
int core_compile_program(const struct core_blob *inputs, const char *make, bool for_gpu,
			 const char *options, struct core_blob *records, char **log);

struct core_code_request {
	const void *ir;
	size_t ir_size;
	struct core_key ir_key;
	const char *kernel;
	const char *local; /* as halter-cc's --local takes it */
	bool may_join;
	const char *dump; /* NULL, or what to make in place of a shared object */
};

/* Makes a shared object. *@path, which the caller frees, is its file in the cache, or NULL. */
int core_compile_kernel(const struct core_code_request *request, struct core_blob *object,
			char **path, char **log);

#endif
