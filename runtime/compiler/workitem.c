// SPDX-License-Identifier: MIT
/*
 * Afterwards every work-item function is arithmetic on the dispatch, the group's id and the three
 * local ids, which stay opaque until the width is known. All sizes are those of the whole dispatch,
 * so a kernel cannot tell how it was sliced.
 */
#include "kernel.h"

#include <string.h>

typedef LLVMValueRef (*query_fn)(const struct kernel *kernel, unsigned int dimension);

static void set_range(LLVMValueRef inst, int64_t low, int64_t end)
{
	LLVMValueRef bounds[] = { ir_const(LLVMTypeOf(inst), low),
				  ir_const(LLVMTypeOf(inst), end) };

	ir_set_metadata(inst, "range", 2, bounds);
}

LLVMValueRef local_size(const struct kernel *kernel, unsigned int dimension)
{
	LLVMValueRef size;

	if (kernel->local_size[dimension])
		return ir_const(ir.i32, kernel->local_size[dimension]);
	size = dispatch_field(DISPATCH_FIELD(local_size), dimension);
	set_range(size, 1, HALTER_MAX_GROUP_SIZE + 1);
	return LLVMBuildTrunc(ir.builder, size, ir.i32, "");
}

LLVMValueRef group_size(const struct kernel *kernel)
{
	LLVMValueRef size;

	if (kernel->in_strips)
		return own_param(PARAM_ROW_ITEMS);
	size = local_size(kernel, 0);
	for (unsigned int i = 1; i < 3; i++)
		size = LLVMBuildNUWMul(ir.builder, size, local_size(kernel, i), "");
	return size;
}

static LLVMValueRef get_local_size(const struct kernel *kernel, unsigned int dimension)
{
	return LLVMBuildZExt(ir.builder, local_size(kernel, dimension), ir.i64, "");
}

static LLVMValueRef get_enqueued_local_size(const struct kernel *kernel, unsigned int dimension)
{
	if (kernel->local_size[dimension])
		return get_local_size(kernel, dimension);
	return dispatch_field(DISPATCH_FIELD(enqueued_size), dimension);
}

static LLVMValueRef get_local_id(const struct kernel *kernel, unsigned int dimension)
{
	unsigned int count = kernel->local_size[dimension] ?: HALTER_MAX_GROUP_SIZE;
	LLVMValueRef function, id;

	if (kernel->in_strips)
		count = dimension ? 1 : HALTER_MAX_GROUP_SIZE;
	if (count == 1)
		return ir_const(ir.i64, 0);
	function = ir_declare(format(LOCAL_ID_PREFIX "%c", 'x' + dimension), ir.i32, 0, NULL);
	ir_mark_pure(function);
	id = ir_call(function, NULL);
	set_range(id, 0, count);
	return LLVMBuildZExt(ir.builder, id, ir.i64, "");
}

static LLVMValueRef get_group_id(const struct kernel *kernel, unsigned int dimension)
{
	return LLVMGetParam(kernel->function, PARAM_GROUP_X + dimension);
}

static LLVMValueRef get_num_groups(const struct kernel *kernel, unsigned int dimension)
{
	return dispatch_field(DISPATCH_FIELD(group_count), dimension);
}

static LLVMValueRef get_global_size(const struct kernel *kernel, unsigned int dimension)
{
	return dispatch_field(DISPATCH_FIELD(global_size), dimension);
}

static LLVMValueRef get_global_offset(const struct kernel *kernel, unsigned int dimension)
{
	return dispatch_field(DISPATCH_FIELD(global_offset), dimension);
}

static LLVMValueRef multiply_add(LLVMValueRef a, LLVMValueRef b, LLVMValueRef c)
{
	return LLVMBuildAdd(ir.builder, LLVMBuildMul(ir.builder, a, b, ""), c, "");
}

static LLVMValueRef first_of_group(const struct kernel *kernel, unsigned int dimension)
{
	if (kernel->in_strips)
		return get_group_id(kernel, dimension);
	return LLVMBuildMul(ir.builder, get_group_id(kernel, dimension),
			    get_enqueued_local_size(kernel, dimension), "");
}

static LLVMValueRef id_from_offset(const struct kernel *kernel, unsigned int dimension)
{
	LLVMValueRef first = first_of_group(kernel, dimension);

	return LLVMBuildAdd(ir.builder, first, get_local_id(kernel, dimension), "");
}

static LLVMValueRef get_global_id(const struct kernel *kernel, unsigned int dimension)
{
	LLVMValueRef first = first_of_group(kernel, dimension);

	first = LLVMBuildAdd(ir.builder, first, get_global_offset(kernel, dimension), "");
	return LLVMBuildAdd(ir.builder, first, get_local_id(kernel, dimension), "");
}

static LLVMValueRef linear(const struct kernel *kernel, query_fn id, query_fn size)
{
	LLVMValueRef row = multiply_add(id(kernel, 2), size(kernel, 1), id(kernel, 1));

	return multiply_add(row, size(kernel, 0), id(kernel, 0));
}

static LLVMValueRef get_global_linear_id(const struct kernel *kernel, unsigned int unused)
{
	return linear(kernel, id_from_offset, get_global_size);
}

static LLVMValueRef get_local_linear_id(const struct kernel *kernel, unsigned int unused)
{
	return linear(kernel, get_local_id, get_local_size);
}

static LLVMValueRef get_work_dim(const struct kernel *kernel, unsigned int unused)
{
	return LLVMBuildTrunc(ir.builder, dispatch_field(DISPATCH_FIELD(dimensions), 0), ir.i32,
			      "");
}

struct query {
	const char *name;
	query_fn value; /* NULL for a barrier */
	int beyond; /* the value for a fourth dimension */
};

static const struct query queries[] = {
	{ "_Z13get_global_idj", get_global_id, 0 },
	{ "_Z12get_local_idj", get_local_id, 0 },
	{ "_Z12get_group_idj", get_group_id, 0 },
	{ "_Z17get_global_offsetj", get_global_offset, 0 },
	{ "_Z15get_global_sizej", get_global_size, 1 },
	{ "_Z14get_local_sizej", get_local_size, 1 },
	{ "_Z23get_enqueued_local_sizej", get_enqueued_local_size, 1 },
	{ "_Z14get_num_groupsj", get_num_groups, 1 },
	{ "_Z12get_work_dimv", get_work_dim, 0 },
	{ "_Z20get_global_linear_idv", get_global_linear_id, 0 },
	{ "_Z19get_local_linear_idv", get_local_linear_id, 0 },
	{ "_Z7barrierj", NULL, 0 },
	{ "_Z18work_group_barrierj", NULL, 0 },
	{ "_Z18work_group_barrierj12memory_scope", NULL, 0 },
};

static const struct query *find_query(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(queries); i++)
		if (!strcmp(name, queries[i].name))
			return &queries[i];
	return NULL;
}

bool is_work_item_function(const char *name)
{
	return find_query(name);
}

/* Whether the function @name tells which work-items make a group. */
bool sees_groups(const char *name)
{
	const struct query *query = find_query(name);

	return query && (!query->value || query->value == get_local_id ||
			 query->value == get_group_id || query->value == get_local_linear_id);
}

static LLVMValueRef answer(const struct kernel *kernel, const struct query *query,
			   LLVMValueRef call)
{
	LLVMValueRef dimension, result;

	if (!LLVMGetNumArgOperands(call))
		return query->value(kernel, 0);
	dimension = LLVMGetOperand(call, 0);
	if (LLVMIsAConstantInt(dimension) && LLVMConstIntGetZExtValue(dimension) < 3)
		return query->value(kernel, LLVMConstIntGetZExtValue(dimension));
	result = ir_const(ir.i64, query->beyond);
	for (unsigned int i = 0; i < 3; i++)
		result = LLVMBuildSelect(ir.builder, ir_compare(LLVMIntEQ, dimension, i),
					 query->value(kernel, i), result, "");
	return result;
}

/* A work-group runs on one thread, so the flags of a barrier ask for nothing more. */
static LLVMValueRef barrier(void)
{
	LLVMValueRef function = ir_declare(BARRIER_FUNCTION, ir.none, 0, NULL);

	ir_add_attribute(function, LLVMAttributeFunctionIndex, "convergent", 0);
	return ir_call(function, NULL);
}

bool holds_barrier(LLVMBasicBlockRef block)
{
	for_each_inst(inst, block)
		if (ir_calls(inst, BARRIER_FUNCTION))
			return true;
	return false;
}

void lower_work_items(struct kernel *kernel)
{
	struct list insts = ir_instructions(kernel->function);

	for (unsigned int i = 0; i < insts.count; i++) {
		LLVMValueRef inst = insts.item[i], callee = ir_callee(inst);
		const struct query *query = callee ? find_query(ir_name(callee)) : NULL;

		if (!query)
			continue;
		ir_before(inst);
		ir_replace(inst, query->value ? answer(kernel, query, inst) : barrier());
	}
}
