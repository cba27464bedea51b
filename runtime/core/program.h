/* SPDX-License-Identifier: MIT */
/* Built programs, and the descriptions of their kernels. Neither changes once it is made. */
#ifndef HALTER_CORE_PROGRAM_H
#define HALTER_CORE_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "compiler/abi.h"

#define CORE_MAX_INPUT_BYTES (256 << 20)

struct core_program;

/*
 * A kernel's arguments are given to core as a block of core_kernel.arg_bytes. Each lies at its
 * @offset: a value as its bytes, a global or constant pointer as an address, and a local pointer as
 * the uint64_t number of bytes that it needs. An image is the address of its descriptor, and a
 * sampler its bits as a uint64_t.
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
	uint32_t sub_group_size; /* what it requires, or else sees if it asks; 0 for a GPU */
	bool requires_sub_group_size;
	bool may_be_ragged; /* the local size need not divide the global size */
	bool has_arg_info; /* it was built with -cl-kernel-arg-info */
};

enum core_program_format {
	CORE_PROGRAM_SOURCE, /* OpenCL C */
	CORE_PROGRAM_BINARY, /* from core_program_binary() */
	CORE_PROGRAM_SPIRV, /* core/spirv.h sets its specialisation constants beforehand */
};

struct core_input {
	enum core_program_format format;
	const void *data;
	size_t size;
};

/* What `#include "name"` finds before any file. */
struct core_header {
	const char *name;
	const char *text;
	size_t size;
};

enum core_goal {
	CORE_GOAL_EXECUTABLE,
	CORE_GOAL_OBJECT,
	/* An executable that would lack a definition becomes an object, whose log says what. */
	CORE_GOAL_EITHER,
	/* The options are the linker's, and choose between an executable and a library. */
	CORE_GOAL_LINKED,
};

struct core_recipe {
	const struct core_input *inputs; /* one or more, which are linked */
	unsigned int input_count;
	const struct core_header *headers;
	unsigned int header_count;
	const char *options; /* may be NULL */
	const char *source_path; /* NULL, or the file that the one source was read from */
	enum core_goal goal;
	bool for_gpu; /* it may then use only what a GPU has, and runs on any device */
	/*
	 * NULL, or for each input the program whose binary it is. The result then shares the
	 * variables of those programs, and holds them. Of two that define a name, each uses its own.
	 */
	struct core_program *const *origins;
};

/*
 * Whatever the result, *@log is the build log, which the caller frees; it is NULL only if memory ran
 * out. The errors:
 *	-ENOEXEC	the program is at fault
 *	-EINVAL		the options are at fault
 *	-EBADMSG	an input is not a sound program binary, or not SPIR-V
 *	-ENOENT		the compiler is missing or cannot be started
 *	-EIO		the compiler crashed or failed
 *	-ENOMEM
 */
int core_program_make(const struct core_recipe *recipe, struct core_program **program, char **log);

/* Makes an executable of one input. */
int core_program_build(enum core_program_format format, const void *input, size_t size,
		       const char *options, struct core_program **program, char **log);

/* Any program describes its kernels, but only those of an executable can be launched. */
enum halter_program_kind core_program_kind(const struct core_program *program);

void core_program_get(struct core_program *program);
void core_program_put(struct core_program *program);

unsigned int core_program_kernel_count(const struct core_program *program);
const struct core_kernel *core_program_kernel(const struct core_program *program,
					      unsigned int index);
/* Returns NULL if there is none of that name. */
const struct core_kernel *core_program_find_kernel(const struct core_program *program,
						   const char *name);

enum core_symbol_list {
	CORE_IMPORTS, /* the functions and variables that it uses and does not define */
	CORE_EXPORTS, /* those that it defines for others, kernels aside */
};

/* Returns NULL past the end of the list. */
const char *core_program_symbol(const struct core_program *program, enum core_symbol_list list,
				unsigned int index);

/* A program-scope variable, in device memory that lasts as long as @program; or NULL. */
void *core_program_find_variable(const struct core_program *program, const char *name,
				 size_t *size);

/* Of all its program-scope variables in the global address space. */
size_t core_program_variable_bytes(const struct core_program *program);

/* The program binary, which lasts as long as @program. */
const void *core_program_binary(const struct core_program *program, size_t *size);

/* Returns NULL if @binary is a sound program binary, or else a phrase that says what is wrong. */
const char *core_program_check_binary(const void *binary, size_t size);

/* What @binary, which is sound, was made as. */
enum halter_program_kind core_program_binary_kind(const void *binary, size_t size);

/* The local memory of one work-group, given the argument block. Saturates at UINT64_MAX. */
uint64_t core_kernel_local_bytes(const struct core_kernel *kernel, const void *args);

#endif
