/* SPDX-License-Identifier: MIT */
/* The passes that take one kernel from IR to machine code. pipeline.c has their order. */
#ifndef HALTER_COMPILER_KERNEL_H
#define HALTER_COMPILER_KERNEL_H

#include <stdio.h>

#include "ir.h"

/* Functions that stand for something until a pass replaces them. OpenCL C cannot spell these. */
#define LOCAL_ID_PREFIX "halter.local_id." /* i32 (), followed by x, y or z */
#define LANE_FUNCTION "halter.lane" /* i32 (): the work-item's place in its sub-group */
#define BARRIER_FUNCTION "halter.barrier"
#define PRINT_FUNCTION "halter.print" /* takes the dispatch, and then as halter_print_fn */

/* The functions of across.h. */
#define ACROSS_PREFIX "__halter_lanes_"

/* The name of a block that next to no sub-group runs. */
#define RARE_BLOCK "halter.rare"

#define CACHE_LINE 64

/* A mask fits in 64 bits. */
#define MAX_WIDTH 64

#define SLEEF_PREFIX "Sleef_"

/* The metadata on a load of the stop word, and of the address of the arguments. */
#define POLL_MARK "halter.poll"
#define ARGS_MARK "halter.args"

/* The parameters of kernel.function, until it becomes the entry point. */
enum param {
	PARAM_DISPATCH,
	PARAM_LOCAL,
	PARAM_PRIVATE,
	PARAM_SAVED,
	PARAM_GROUP_X,
	PARAM_GROUP_Y,
	PARAM_GROUP_Z,
	PARAM_ROW_ITEMS, /* in a strip */
	PARAM_SUB_GROUP,
	PARAM_COUNT,
};

/* Its parameters in the end: those of halter_kernel_fn. */
enum {
	ENTRY_DISPATCH,
	ENTRY_WORKER,
	ENTRY_LOCAL,
	ENTRY_PRIVATE,
	ENTRY_SAVED,
	ENTRY_FIRST
};

struct kernel {
	const char *name;
	unsigned int local_size[3]; /* zeros if the code must serve several */
	unsigned int x_multiple; /* local size x is a multiple of this */
	/*
	 * Until strips.c has looked, whether the runtime allows strips. In one, a row stands for the
	 * work-group: the group's ids are those of the row's first work-item, less the offset.
	 */
	bool in_strips;
	bool could_join;
	unsigned int joined; /* the most work-groups in a strip */

	/*
	 * The one function that holds the kernel. Pass by pass, it is the code of a work-item, of a
	 * sub-group, of a work-group, and of a range of work-groups.
	 */
	LLVMValueRef function;

	LLVMMetadataRef subprogram; /* of the entry point, if the program has lines */

	unsigned int width; /* until it is chosen, what the kernel requires, or 0 */
	uint64_t arg_bytes; /* for a GPU */
	uint64_t private_bytes;
	uint64_t saved_bytes;
	bool has_barriers;
	bool sees_sub_groups;

	FILE *remarks; /* NULL unless they are asked for */
	const char *why_width;
};

struct local_layout {
	struct list variables;
	uint64_t *offset;
	uint64_t bytes;
};

struct pass {
	const char *name;
	void (*run)(struct kernel *kernel);
	const char *then; /* LLVM's passes */
};

void run_pass(const struct pass *pass, struct kernel *kernel);

/* Leaves only @kernel and what it reaches in the module. */
void single_out(struct kernel *kernel);

/* Returns a shared object; or text, after the pass that @dump names, or "asm" or "remarks". */
struct bytes compile_kernel(struct kernel *kernel, const char *isa_name, const char *dump);

void make_total(struct kernel *kernel);
void inline_item(struct kernel *kernel);
void lower_pointer_functions(struct kernel *kernel);
void lower_printf(struct kernel *kernel);
void lower_sub_groups(struct kernel *kernel);
void consider_strips(struct kernel *kernel);
void lower_work_items(struct kernel *kernel);
void lower_local_atomics(struct kernel *kernel);
void narrow_extremes(struct kernel *kernel);
void choose_width(struct kernel *kernel);
void merge_accesses(struct kernel *kernel);
void place_private_arrays(struct kernel *kernel);
void assign_lanes(struct kernel *kernel);
void remark_on_vectors(struct kernel *kernel);
void vectorise(struct kernel *kernel);
void split_at_barriers(struct kernel *kernel);
void build_entry(struct kernel *kernel);
void compare_halves_as_floats(struct kernel *kernel);
void widen_masks(struct kernel *kernel);
void insert_polls(struct kernel *kernel);

/* item.c: an empty function with the parameters above, with the builder in its entry block. */
LLVMValueRef kernel_new_function(const char *name);
void kernel_replace_function(struct kernel *kernel, LLVMValueRef function);

/* item.c: a parameter of the builder's function, and a load of what never changes. */
LLVMValueRef own_param(enum param index);
LLVMValueRef load_invariant(LLVMTypeRef type, LLVMValueRef base, size_t offset);

#define DISPATCH_FIELD(name) offsetof(struct halter_dispatch, name)

/* item.c: the 64-bit field at @offset of the dispatch, as seen from the builder's function. */
LLVMValueRef dispatch_field(size_t offset, unsigned int dimension);

/* workitem.c. Sizes are i32. */
bool is_work_item_function(const char *name);
bool sees_groups(const char *name);
bool holds_barrier(LLVMBasicBlockRef block);
LLVMValueRef local_size(const struct kernel *kernel, unsigned int dimension);
LLVMValueRef group_size(const struct kernel *kernel);

/* strips.c: calls kernel->function for each row of the strip that @args names as a group. */
void run_strip(const struct kernel *kernel, LLVMValueRef *args);

/* lanes.c */
LLVMValueRef lane_index(void);

/* local.c: the layout depends only on the program as it was built, never on a later pass. */
struct local_layout lay_out_locals(LLVMValueRef source_kernel);
void place_locals(struct kernel *kernel, const struct local_layout *layout);

/* variables.c */
void place_variables(struct kernel *kernel);

/* print.c, subgroup.c, across.c. The predicates take NULL too. */
bool is_printf(LLVMValueRef function);
void define_print(void);
bool is_sub_group_function(LLVMValueRef function);
bool is_across_function(LLVMValueRef function);
void pin_across_function(LLVMValueRef function);
/* The value of such a @call in a sub-group of one. */
LLVMValueRef across_one_lane(LLVMValueRef call);

/* atomics.c: whether @pointer is into local memory, even if it has been made generic. */
bool is_local_pointer(LLVMValueRef pointer);

/* pointers.c */
bool is_pointer_function(const char *name);

/* polls.c: whether the stop word of @worker is clear. */
LLVMValueRef may_go_on(LLVMValueRef worker);

#endif
