// SPDX-License-Identifier: MIT
/*
 * Afterwards the module exports a struct halter_code, whose function loops over a range of
 * work-groups and polls between them.
 */
#include "kernel.h"

#include "debug.h"
#include "target.h"

#define WORKER(name) offsetof(struct halter_worker, name)

/* The value of the attribute "uwtable" that asks for tables good at every instruction. */
#define UNWIND_ASYNC 2

static LLVMValueRef declare_entry(const struct kernel *kernel)
{
	LLVMTypeRef params[] = { ir.ptr, ir.ptr, ir.ptr, ir.ptr, ir.ptr, ir.i64 };
	/* With the suffix, a kernel named like a function of the C library does not hide it. */
	LLVMValueRef entry =
		ir_declare(format("%s.kernel", kernel->name), ir.i64, ARRAY_SIZE(params), params);

	LLVMSetLinkage(entry, LLVMInternalLinkage);
	target_adopt(entry);
	ir_add_attribute(entry, LLVMAttributeFunctionIndex, "uwtable", UNWIND_ASYNC);
	ir_add_attribute(entry, ENTRY_DISPATCH + 1, "dereferenceable",
			 sizeof(struct halter_dispatch));
	ir_add_attribute(entry, ENTRY_DISPATCH + 1, "align", _Alignof(struct halter_dispatch));
	for (unsigned int i = ENTRY_LOCAL; i <= ENTRY_SAVED; i++) {
		ir_add_attribute(entry, i + 1, "noalias", 0);
		ir_add_attribute(entry, i + 1, "align", HALTER_KERNEL_ALIGN);
	}
	return entry;
}

static LLVMValueRef group_count(const struct kernel *kernel, unsigned int dimension)
{
	LLVMValueRef count = dispatch_field(DISPATCH_FIELD(group_count), dimension);
	LLVMValueRef one = ir_const(ir.i64, 1);

	if (!kernel->in_strips || dimension)
		return count;
	count = LLVMBuildUDiv(ir.builder, LLVMBuildSub(ir.builder, count, one, ""),
			      dispatch_field(DISPATCH_FIELD(joined), 0), "");
	return LLVMBuildAdd(ir.builder, count, one, "");
}

static void start_ids(LLVMValueRef ids[3], const LLVMValueRef counts[3], LLVMValueRef linear)
{
	for (unsigned int i = 0; i < 3; i++) {
		ids[i] = ir_variable(ir.i64);
		ir_set(ids[i], i < 2 ? LLVMBuildURem(ir.builder, linear, counts[i], "") : linear);
		linear = LLVMBuildUDiv(ir.builder, linear, counts[i], "");
	}
}

/* Counts with carries, which saves two divisions for each group. */
static void advance_ids(LLVMValueRef ids[3], const LLVMValueRef counts[3], LLVMBasicBlockRef then)
{
	for (unsigned int i = 0; i < 3; i++) {
		LLVMValueRef next =
			LLVMBuildAdd(ir.builder, ir_get(ids[i]), ir_const(ir.i64, 1), "");
		LLVMBasicBlockRef carry;

		ir_set(ids[i], next);
		if (i == 2)
			break;
		carry = ir_block("carry");
		LLVMBuildCondBr(ir.builder,
				LLVMBuildICmp(ir.builder, LLVMIntEQ, next, counts[i], ""), carry,
				then);
		ir_at_end(carry);
		ir_set(ids[i], ir_const(ir.i64, 0));
	}
	LLVMBuildBr(ir.builder, then);
}

static void call_group(const struct kernel *kernel, LLVMValueRef entry, LLVMValueRef ids[3])
{
	LLVMValueRef args[PARAM_COUNT] = {
		[PARAM_DISPATCH] = LLVMGetParam(entry, ENTRY_DISPATCH),
		[PARAM_LOCAL] = LLVMGetParam(entry, ENTRY_LOCAL),
		[PARAM_PRIVATE] = LLVMGetParam(entry, ENTRY_PRIVATE),
		[PARAM_SAVED] = LLVMGetParam(entry, ENTRY_SAVED),
		[PARAM_ROW_ITEMS] = ir_const(ir.i32, 0),
		[PARAM_SUB_GROUP] = ir_const(ir.i32, 0),
	};

	for (unsigned int i = 0; i < 3; i++)
		args[PARAM_GROUP_X + i] = ir_get(ids[i]);
	if (kernel->in_strips)
		run_strip(kernel, args);
	else
		ir_call(kernel->function, args);
}

static void loop_over_groups(const struct kernel *kernel, LLVMValueRef entry)
{
	LLVMValueRef worker = LLVMGetParam(entry, ENTRY_WORKER), group = ir_variable(ir.i64);
	LLVMBasicBlockRef body = ir_block("group"), poll = ir_block("poll");
	LLVMBasicBlockRef advance = ir_block("advance"), done = ir_block("done");
	LLVMValueRef ids[3], counts[3], next, end;
	LLVMBuilderRef b = ir.builder;

	ir_set(group, LLVMGetParam(entry, ENTRY_FIRST));
	for (unsigned int i = 0; i < 3; i++)
		counts[i] = group_count(kernel, i);
	start_ids(ids, counts, ir_get(group));
	LLVMBuildBr(b, body);

	/* The runtime uses these fields from yield, whose calls are not here yet. */
	ir_at_end(body);
	LLVMSetVolatile(LLVMBuildStore(b, ir_get(group), ir_field(worker, WORKER(group))), true);
	call_group(kernel, entry, ids);
	next = LLVMBuildAdd(b, ir_get(group), ir_const(ir.i64, 1), "");
	ir_set(group, next);
	end = LLVMBuildLoad2(b, ir.i64, ir_field(worker, WORKER(end)), "");
	LLVMSetVolatile(end, true);
	LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntULT, next, end, ""), poll, done);

	ir_at_end(poll);
	ir_branch_likely(may_go_on(worker), advance, done);
	ir_at_end(advance);
	advance_ids(ids, counts, body);
	ir_at_end(done);
	LLVMBuildRet(b, next);
}

static void export_code(const struct kernel *kernel, LLVMValueRef entry)
{
	LLVMValueRef fields[] = {
		entry,
		ir_const(ir.i64, HALTER_ABI_VERSION),
		ir_const(ir.i64, kernel->width),
		ir_const(ir.i64, (int64_t)kernel->private_bytes),
		ir_const(ir.i64, (int64_t)kernel->saved_bytes),
		ir_const(ir.i64, kernel->has_barriers),
		ir_const(ir.i64, debug_has_lines()),
		ir_const(ir.i64, kernel->could_join),
		ir_const(ir.i64, kernel->in_strips ? kernel->joined : 1),
	};
	LLVMValueRef value =
		LLVMConstStructInContext(ir.context, fields, ARRAY_SIZE(fields), false);
	LLVMValueRef code = LLVMGetNamedGlobal(ir.module, HALTER_CODE_SYMBOL);

	_Static_assert(ARRAY_SIZE(fields) * sizeof(uint64_t) == sizeof(struct halter_code),
		       "a field of struct halter_code is not set");
	/* A constant of the program may have the name. */
	if (code)
		LLVMSetValueName2(code, "", 0);
	code = LLVMAddGlobal(ir.module, LLVMTypeOf(value), HALTER_CODE_SYMBOL);
	LLVMSetInitializer(code, value);
	LLVMSetGlobalConstant(code, true);
}

void build_entry(struct kernel *kernel)
{
	LLVMValueRef entry = declare_entry(kernel);

	ir_at_end(LLVMAppendBasicBlockInContext(ir.context, entry, "entry"));
	LLVMSetCurrentDebugLocation2(ir.builder, NULL);
	loop_over_groups(kernel, entry);
	export_code(kernel, entry);
	define_print();

	LLVMSetLinkage(kernel->function, LLVMInternalLinkage);
	ir_add_attribute(kernel->function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
	kernel->function = entry;
}
