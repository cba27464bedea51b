// SPDX-License-Identifier: MIT
/*
 * Khronos's translator turns SPIR-V into IR that calls the builtins by their names in OpenCL C, so one
 * library serves both front ends. It is a process of its own, as it aborts on some bad input. The
 * validator only explains a failure: it rejects modules that real compilers make and that work.
 */
#include "program.h"

#include <unistd.h>

#include "tool.h"

#define VALIDATOR_PATH "/usr/bin/spirv-val"

static struct bytes try_tool(const char *const *words, struct bytes module)
{
	struct list argv = {};

	while (*words)
		list_add(&argv, *words++);
	return tool_try(&argv, module);
}

struct bytes translate_spirv(struct bytes module)
{
	static const char *const translator[] = {
		TRANSLATOR_PATH,
		"-r",
		"--spirv-target-env=CL2.0",
		"--spirv-gen-kernel-arg-name-md",
		"-o=-",
		"/proc/self/fd/0",
		NULL,
	};
	static const char *const validator[] = { VALIDATOR_PATH, "-", NULL };
	struct bytes bitcode = try_tool(translator, adapt_spirv(module));

	if (bitcode.data)
		return bitcode;
	if (!access(VALIDATOR_PATH, X_OK))
		try_tool(validator, module);
	die(HALTER_CC_BAD_PROGRAM, "the SPIR-V module is broken, or uses what is not supported");
}
