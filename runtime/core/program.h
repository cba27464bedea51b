/* SPDX-License-Identifier: MIT */
/* Built programs, and the descriptions of their kernels. Neither changes once it is made. */
#ifndef HALTER_CORE_PROGRAM_H
#define HALTER_CORE_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "compiler/abi.h"

struct core_program;

/*
 * A kernel's arguments are given to core as a block of core_kernel.arg_bytes. Each lies at its
 * @offset: a value as its bytes, a global or constant pointer as an address, and a local pointer as
 * the uint64_t number of bytes that it needs.
 */
struct core_arg {
	const char *name;
	const char *type_name;
	enum halter_arg_kind kind;
	uint32_t qualifiers; /* HALTER_ARG_CONST and the like */
	uint32_t offset;
	uint32_t size;
};

/* Lasts as long as its program. */
struct core_kernel {
	struct core_program *program;
	const char *name;
	const char *attributes;
	const struct core_arg *args;
	uint32_t arg_count;
	uint32_t arg_bytes;
	uint32_t required_size[3]; /* zeros if the kernel requires no local size */
	uint64_t private_bytes; /* of one work-item */
	uint64_t local_bytes; /* of its own variables; see core_kernel_local_bytes() */
	bool has_arg_info; /* it was built with -cl-kernel-arg-info */
};

enum core_program_format {
	CORE_PROGRAM_SOURCE, /* OpenCL C */
	CORE_PROGRAM_BINARY, /* from core_program_binary() */
};

/*
 * Builds the @size bytes at @input with @options, which may be NULL. Whatever the result, *@log is
 * the build log, which the caller frees; it is NULL only if memory ran out. The errors:
 *	-ENOEXEC	the program is at fault
 *	-EINVAL		the options are at fault
 *	-EBADMSG	the input is not a sound program binary
 *	-ENOENT		the compiler is missing or cannot be started
 *	-EIO		the compiler crashed or failed
 *	-ENOMEM
 */
int core_program_build(enum core_program_format format, const void *input, size_t size,
		       const char *options, struct core_program **program, char **log);

void core_program_get(struct core_program *program);
void core_program_put(struct core_program *program);

unsigned int core_program_kernel_count(const struct core_program *program);
const struct core_kernel *core_program_kernel(const struct core_program *program,
					      unsigned int index);
/* Returns NULL if there is none of that name. */
const struct core_kernel *core_program_find_kernel(const struct core_program *program,
						   const char *name);

/* The program binary, which lasts as long as @program. */
const void *core_program_binary(const struct core_program *program, size_t *size);

/* Returns NULL if @binary is a sound program binary, or else a phrase that says what is wrong. */
const char *core_program_check_binary(const void *binary, size_t size);

/* The local memory of one work-group, given the argument block. Saturates at UINT64_MAX. */
uint64_t core_kernel_local_bytes(const struct core_kernel *kernel, const void *args);

#endif
