// SPDX-License-Identifier: MIT
/*
 * A few lines that call each other twice over can inline to more than any machine holds. That is
 * found by arithmetic here, and not by running out of memory at the first enqueue.
 */
#include "program.h"

#include <string.h>

#define MAX_INSTRUCTIONS (1u << 24)
#define MAX_CALL_DEPTH 1024
#define MAX_ARG_BYTES (256 << 10)
#define MAX_NAME_BYTES (64 << 10)

/* Of a function with all its calls inlined. Each stops counting once it is past its limit. */
struct size {
	uint64_t instructions;
	unsigned int depth;
};

static struct size measure(struct map *known, LLVMValueRef function)
{
	struct size *size = map_get(known, function);

	if (size)
		return *size;
	size = zalloc(1, sizeof(*size));
	for_each_inst_in(inst, function) {
		struct size callee = {};

		if (ir_callee(inst) && !LLVMIsDeclaration(ir_callee(inst))) {
			callee = measure(known, ir_callee(inst));
			size->depth = MAX(size->depth, callee.depth + 1);
		}
		size->instructions =
			MIN(size->instructions + callee.instructions + 1, MAX_INSTRUCTIONS + 1);
	}
	map_put(known, function, size);
	return *size;
}

static uint64_t arg_bytes(LLVMValueRef kernel)
{
	uint64_t bytes = 0;

	for (unsigned int i = 0; i < LLVMCountParams(kernel) && bytes <= MAX_ARG_BYTES; i++)
		bytes += ir_size(ir_byval_type(kernel, i) ?: LLVMTypeOf(LLVMGetParam(kernel, i)));
	return bytes;
}

static bool fits(LLVMValueRef kernel, uint64_t value, unsigned int limit, const char *what)
{
	if (value > limit)
		log_error("'%.200s' is past the limit of %u %s", ir_name(kernel), limit, what);
	return value <= limit;
}

bool check_sizes(LLVMModuleRef module)
{
	struct map known = {};
	bool good = true;

	for_each_function(kernel, module) {
		struct size size;

		if (!is_kernel(kernel))
			continue;
		size = measure(&known, kernel);
		good &= fits(kernel, size.instructions, MAX_INSTRUCTIONS,
			     "instructions, with its calls inlined");
		good &= fits(kernel, size.depth, MAX_CALL_DEPTH, "nested calls");
		good &= fits(kernel, arg_bytes(kernel), MAX_ARG_BYTES, "bytes of arguments");
		good &= fits(kernel, strlen(ir_name(kernel)), MAX_NAME_BYTES, "bytes in a name");
	}
	return good;
}
