// SPDX-License-Identifier: MIT
#include "target.h"

#include <llvm-c/Object.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

#include "debug.h"
#include "tool.h"

const struct isa *isa;
static LLVMTargetMachineRef machine;

void target_use(const char *triple, const struct isa *chosen, LLVMCodeModel model)
{
	LLVMTargetRef target;
	char *message;

	isa = chosen;
	if (LLVMGetTargetFromTriple(triple, &target, &message))
		die(HALTER_CC_FAILED, "%s", message);
	machine = LLVMCreateTargetMachine(target, triple, isa->cpu, isa->features,
					  debug_is_plain() ? LLVMCodeGenLevelNone :
							     LLVMCodeGenLevelDefault,
					  LLVMRelocPIC, model);
	LLVMSetTarget(ir.module, triple);
	LLVMSetModuleDataLayout(ir.module, LLVMCreateTargetDataLayout(machine));
}

void target_select(const char *name)
{
	const struct isa *each = arch_isas;

	while (each->name && strcmp(name, each->name) != 0)
		each++;
	if (!each->name)
		die(HALTER_CC_FAILED, "unknown instruction set '%s'", name);
	arch_load_back_end();
	target_use(arch_triple, each, LLVMCodeModelDefault);
}

void target_adopt(LLVMValueRef function)
{
	const char *bits = format("%u", 8 * isa->vector_bytes);
	const char *const attributes[][2] = {
		{ "target-cpu", isa->cpu },
		{ "tune-cpu", isa->tune },
		{ "prefer-vector-width", bits },
		{ "min-legal-vector-width", bits },
		/* A large frame must not step over the stack's guard page. */
		{ "probe-stack", "inline-asm" },
		{ "warn-stack-size", format("%u", HALTER_MAX_FRAME_BYTES) },
		/* A loop that became a call of memset could not be polled. */
		{ "no-builtins", "" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(attributes); i++) {
		const char *key = attributes[i][0], *value = attributes[i][1];

		LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
					LLVMCreateStringAttribute(ir.context, key, strlen(key),
								  value, strlen(value)));
	}
}

static void run_passes(const char *pipeline, bool make_vectors)
{
	LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
	LLVMErrorRef error;

	LLVMPassBuilderOptionsSetLoopUnrolling(options, true);
	LLVMPassBuilderOptionsSetSLPVectorization(options, make_vectors);
	LLVMPassBuilderOptionsSetLoopVectorization(options, make_vectors);
	error = LLVMRunPasses(ir.module, pipeline, machine, options);
	if (error)
		die(HALTER_CC_FAILED, "%s", LLVMGetErrorMessage(error));
	LLVMDisposePassBuilderOptions(options);
}

void target_run_passes(const char *pipeline)
{
	run_passes(pipeline, false);
}

void target_optimise(bool make_vectors)
{
	run_passes("default<O2>", make_vectors);
}

static struct bytes emit(LLVMCodeGenFileType type)
{
	LLVMMemoryBufferRef buffer;
	char *message;

	if (LLVMTargetMachineEmitToMemoryBuffer(machine, ir.module, type, &message, &buffer))
		die(HALTER_CC_FAILED, "cannot make machine code: %s", message);
	return (struct bytes){ LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer) };
}

struct bytes target_assembly(void)
{
	return emit(LLVMAssemblyFile);
}

static bool has_imports(struct bytes object)
{
	LLVMMemoryBufferRef buffer =
		LLVMCreateMemoryBufferWithMemoryRange(object.data, object.size, "", false);
	LLVMBinaryRef binary = LLVMCreateBinary(buffer, NULL, &(char *){ NULL });
	LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
	LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
	unsigned int placeless = 0;

	for (; !LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol); LLVMMoveToNextSymbol(symbol)) {
		LLVMMoveToContainingSection(section, symbol);
		placeless += LLVMObjectFileIsSectionIteratorAtEnd(binary, section);
	}
	/* The first of those is the name of the source file. */
	return placeless > 1;
}

/* The linker spends most of its time in reading the libraries, and most kernels need none. */
struct bytes target_shared_object(void)
{
	static const char *const linker[] = {
		LINKER_PATH,
		"-shared",
		"--no-undefined",
		"--eh-frame-hdr",
		"--build-id",
		"-znow",
		"-znoexecstack",
		"--output=/proc/self/fd/1",
		"/proc/self/fd/0",
		"--as-needed",
		"-L",
		SYSTEM_LIB_DIR,
	};
	static const char *const libraries[] = { "-l:libsleef.so.3", "-l:libm.so.6",
						 "-l:libgcc_s.so.1", "-l:libc.so.6" };
	struct bytes object;
	struct list argv = {};

	LLVMSetSourceFileName(ir.module, "kernel", strlen("kernel"));
	object = emit(LLVMObjectFile);
	for (size_t i = 0; i < ARRAY_SIZE(linker); i++)
		list_add(&argv, linker[i]);
	if (has_imports(object)) {
		for (size_t i = 0; i < ARRAY_SIZE(libraries); i++)
			list_add(&argv, libraries[i]);
	}
	object = tool_run(&argv, object);
	if (!object.data)
		die(HALTER_CC_FAILED, "cannot link the kernel's machine code");
	return object;
}
