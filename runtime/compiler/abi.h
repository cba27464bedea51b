/* SPDX-License-Identifier: MIT */
/*
 * The whole contract between the runtime and halter-cc: how the compiler is run, what it answers,
 * and how a compiled kernel is called. Both sides come from one build, so none of it is stable.
 *
 * halter-cc reads standard input, writes its result to standard output and its log to standard
 * error, and exits with an enum halter_cc_status.
 *
 *   halter-cc build [--records] [--gpu] [--make=executable|object|either|linked] [--options=STRING]
 *	Takes OpenCL C, or with --records a stream of HALTER_INPUT_* records, and writes records.
 *	"either" is an executable if nothing is left undefined, and else an object. STRING is the
 *	application's, unsplit. With "linked" it holds the linker's options, which choose between an
 *	executable and a library. Every error in the program is found here. With --gpu, the
 *	program may use only what a GPU offers, and an executable gets its PTX.
 *
 *   halter-cc kernel --name=KERNEL --isa=ISA --local=X,Y,Z|row|any [--join] [--width=N]
 *	Takes the payload of HALTER_RECORD_IR and writes an ELF shared object that exports
 *	HALTER_CODE_SYMBOL. ISA is one of the values of HALTER_ISA. The code serves the
 *	one local size X,Y,Z; or all whose x is a multiple of HALTER_ROW_MULTIPLE; or any, which
 *	alone serves a ragged edge. --join, with X,Y,Z, lets the code run strips. For tests, N stands in for intel_reqd_sub_group_size(N) in a
 *	kernel that has no such attribute.
 */
#ifndef HALTER_COMPILER_ABI_H
#define HALTER_COMPILER_ABI_H

#include <stdint.h>

#include "language.h"

#define HALTER_ABI_VERSION 5

#define HALTER_MAX_GROUP_SIZE 4096
#define HALTER_ROW_MULTIPLE 16

/* Each of halter-cc and the tools that it runs may have this much. */
#define HALTER_CC_MEMORY_BYTES (4ull << 30)

/* What a kernel sees that asks for the size of its sub-groups and requires none. */
#define HALTER_SUB_GROUP_SIZE 16

/* Of a kernel's stack, which holds only what does not fit in registers. */
#define HALTER_MAX_FRAME_BYTES (4 << 20)

/* The alignment of the argument block and of each memory that a kernel is given. */
#define HALTER_KERNEL_ALIGN 128

enum halter_cc_status {
	HALTER_CC_OK,
	HALTER_CC_BAD_PROGRAM,
	HALTER_CC_BAD_OPTIONS,
	HALTER_CC_FAILED, /* through no fault of the program: a tool is missing, a bad command line */
};

/* These values are stored in program binaries. */
enum halter_program_kind {
	HALTER_PROGRAM_EXECUTABLE,
	HALTER_PROGRAM_OBJECT, /* it need not define all that it uses */
	HALTER_PROGRAM_LIBRARY, /* likewise, and linked from objects */
};

enum halter_record_type {
	/* The program as portable IR: spir64 bitcode without the builtins. Exactly one. */
	HALTER_RECORD_IR = 1,
	/* struct halter_kernel_record, followed by one HALTER_RECORD_ARG for each argument. */
	HALTER_RECORD_KERNEL,
	/* struct halter_arg_record. */
	HALTER_RECORD_ARG,
	/*
	 * A path, with its NUL, on which the result depends: a header that was read, or an absent
	 * file that would have been read in its place. It may be relative to the working directory.
	 */
	HALTER_RECORD_DEPENDENCY,
	/* No payload. The result depends on more than the above (the time, say): do not cache it. */
	HALTER_RECORD_UNCACHEABLE,
	/* An enum halter_program_kind, in 32 bits. Exactly one. */
	HALTER_RECORD_KIND,
	/* Each a name, with its NUL. */
	HALTER_RECORD_IMPORT,
	HALTER_RECORD_EXPORT,
	/* struct halter_variable_record. They are numbered from 0, and all precede the next two. */
	HALTER_RECORD_VARIABLE,
	/* struct halter_contents_record. */
	HALTER_RECORD_CONTENTS,
	/* struct halter_pointer_record. */
	HALTER_RECORD_POINTER,
	/* No payload, and the whole answer: with these options each source needs a HALTER_INPUT_PATH. */
	HALTER_RECORD_WANTS_PATH,
	/* A kernel's name, and its PTX, which has HALTER_GPU_SYMBOL. Each has its NUL. */
	HALTER_RECORD_PTX,

	/* The inputs, which are numbered from 0 and linked. */
	HALTER_INPUT_SOURCE = 0x80,
	HALTER_INPUT_IR, /* the payload of an earlier HALTER_RECORD_IR */
	HALTER_INPUT_SPIRV,
	/* As IR, but it keeps to itself those of its names that an earlier input defines. */
	HALTER_INPUT_SHARED_IR,
	/* Not an input, but for later sources to include: a name, its NUL, and the text. */
	HALTER_INPUT_HEADER,
	/* Not an input: the path, with its NUL, of a file that holds the next source; or "". */
	HALTER_INPUT_PATH,
};

/* Followed by @size bytes of payload, and by zeros up to a multiple of 8. */
struct halter_record {
	uint32_t type;
	uint32_t size;
};

/* The program was built with -cl-kernel-arg-info. */
#define HALTER_KERNEL_ARG_INFO (1u << 0)
/* The local size need not divide the global size. */
#define HALTER_KERNEL_RAGGED (1u << 1)

struct halter_kernel_record {
	uint64_t
		local_bytes; /* of the kernel's own local variables, at the start of local memory */
	uint64_t private_bytes; /* of the arrays of one work-item: an estimate, for queries */
	uint32_t required_size[3]; /* zeros if the kernel requires no local size */
	uint32_t arg_count;
	uint32_t arg_bytes; /* of the argument block */
	uint32_t flags;
	uint32_t required_width; /* of a sub-group, or 0 */
	uint32_t pad;
	char strings[]; /* the name, then the attributes, each with its NUL */
};

enum halter_arg_kind {
	HALTER_ARG_VALUE, /* the bytes themselves */
	HALTER_ARG_GLOBAL, /* an address */
	HALTER_ARG_CONSTANT, /* an address */
	HALTER_ARG_LOCAL, /* a 64-bit offset in local memory, a multiple of HALTER_KERNEL_ALIGN */
	HALTER_ARG_IMAGE, /* the address of a descriptor; the type's name says what shape it has */
	HALTER_ARG_SAMPLER, /* 64 bits: those of a sampler's initialiser in OpenCL C */
};

#define HALTER_ARG_CONST (1u << 0)
#define HALTER_ARG_RESTRICT (1u << 1)
#define HALTER_ARG_VOLATILE (1u << 2)
/* An image has one or both. */
#define HALTER_ARG_READS (1u << 3)
#define HALTER_ARG_WRITES (1u << 4)

struct halter_arg_record {
	uint32_t kind;
	uint32_t offset; /* in the argument block */
	uint32_t size; /* in the argument block */
	uint32_t qualifiers;
	char strings[]; /* the name, then the type's name, each with its NUL */
};

#define HALTER_NO_INPUT UINT32_MAX

/* A program-scope variable, which the runtime places. It starts as zeros. */
struct halter_variable_record {
	uint64_t size;
	uint32_t align;
	uint32_t is_global; /* or else a constant that a variable refers to, or the reverse */
	/* The input in which it was a variable already, or HALTER_NO_INPUT; and its number there. */
	uint32_t input, input_number;
	char name[];
};

/* The bytes with which a variable starts. */
struct halter_contents_record {
	uint64_t variable;
	char bytes[];
};

/* At @offset, @variable starts with the address of @target plus @addend. */
struct halter_pointer_record {
	uint32_t variable, target;
	uint64_t offset;
	int64_t addend;
};

enum halter_print_kind {
	HALTER_PRINT_END,
	HALTER_PRINT_INTEGER, /* sign-extended */
	HALTER_PRINT_REAL, /* a double */
	HALTER_PRINT_POINTER,
};

/* An argument of printf(), which has a 64-bit word for each of its @count elements. */
struct halter_print_arg {
	uint8_t kind, count;
};

/* It runs on the kernel's stack, and returns what printf() does. */
typedef int halter_print_fn(const char *format, const struct halter_print_arg *args,
			    const uint64_t *words);

/* A whole dispatch, however it is sliced. Unused dimensions have size 1 and offset 0. */
struct halter_dispatch {
	uint64_t global_size[3];
	uint64_t global_offset[3];
	uint64_t group_count[3];
	uint64_t enqueued_size[3];
	/* That of the work-groups to be run: less than @enqueued_size at a ragged edge. */
	uint64_t local_size[3];
	uint64_t dimensions;
	/*
	 * A strip is this many work-groups along x, or what is left of the row. The kernel runs it as
	 * one, and wherever it counts or numbers groups it means strips. 1 to the code's @joined.
	 */
	uint64_t joined;
	const void *args;
	void *const *variables; /* their addresses, by number */
	halter_print_fn *print;
	uint64_t local_bytes, private_bytes; /* of one work-group */
};

/* One running instance of a kernel. */
struct halter_worker {
	/* Nonzero asks the kernel to stop. @yield may point it elsewhere. */
	const uint32_t *stop;
	/*
	 * Called on the kernel's stack when it finds the stop word set inside a work-group. It
	 * returns to let the group go on, or never returns: the stack holds nothing to release.
	 */
	void (*yield)(struct halter_worker *worker);
	/* Kept by the kernel: the work-group that it is in. */
	uint64_t group;
	/*
	 * The end of the range of work-groups. The kernel reads it after each group, so @yield may
	 * lower it to hand back the rest.
	 */
	uint64_t end;
};

/*
 * Runs the work-groups from @first up to worker->end, numbered with x fastest. It always runs
 * @first, and looks at the stop word after each group. Returns the first group that it did not run.
 * The three memories need no contents, and belong to this call until it ends.
 */
typedef uint64_t halter_kernel_fn(const struct halter_dispatch *dispatch,
				  struct halter_worker *worker, void *local_memory,
				  void *private_memory, void *saved_memory, uint64_t first);

#define HALTER_TEXT_OF(word) #word
#define HALTER_TEXT(macro) HALTER_TEXT_OF(macro)

/* The oldest compute capability, in which a work-item that spins keeps no other from running. */
#define HALTER_GPU_GENERATION 7
#define HALTER_GPU_SYMBOL "halter_kernel"
/* Local memory starts so far into the shared memory of a block, whose own start may be NULL. */
#define HALTER_GPU_LOCAL_START HALTER_KERNEL_ALIGN
#define HALTER_GPU_MAX_ARG_BYTES 3840

/* The stop word in a GPU's memory has so many copies, so many bytes apart. */
#define HALTER_GPU_STOP_WORDS 64
#define HALTER_GPU_STOP_PITCH 128

/*
 * The one parameter of a GPU's kernel. A block's work-group is its index plus @first_group. Program
 * binaries hold code that knows this layout, and records: a change to either needs a new version here.
 */
#define HALTER_GPU_ABI_VERSION 1

struct halter_gpu_launch {
	const uint32_t *stop;
	uint64_t first_group[3];
	struct halter_dispatch dispatch;
	_Alignas(HALTER_KERNEL_ALIGN) char args[];
};

#define HALTER_CODE_SYMBOL "halter_code"

/* A work-group runs as (its size / @width, rounded up) sub-groups. */
struct halter_code {
	halter_kernel_fn *run;
	uint64_t abi_version;
	uint64_t width;
	/* Private arrays, for each sub-group. The kernel indexes them, so they are device memory. */
	uint64_t private_bytes;
	/* Values kept across barriers, for each sub-group. They stay outside device memory. */
	uint64_t saved_bytes;
	/* If zero, sub-groups run one after another and one sub-group's private memory serves all. */
	uint64_t has_barriers;
	/* It was built with -g. */
	uint64_t has_lines;
	/* With --join, the kernel would run strips. */
	uint64_t could_join;
	/*
	 * The most work-groups in a strip. If it is more than 1, saved memory starts with 32 bits that
	 * say at which work-item along the strip the running sub-group starts.
	 */
	uint64_t joined;
};

#endif
