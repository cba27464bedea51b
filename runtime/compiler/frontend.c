// SPDX-License-Identifier: MIT
/*
 * clang runs no pass of its own here. Code must be made total before anything optimises it, and
 * stored IR that has not been optimised stays open to every later compiler and target.
 */
#include "program.h"

#include <unistd.h>

#include "records.h"
#include "tool.h"

#define ENABLE(name) ",+" #name
/* Before clang 21, some of these macros are left to its header, which would define too many. */
#define DEFINE(name) "-D" #name "=1",

/* What a device offers, as clang is told. The lists end in NULL. */
struct dialect {
	const char *enable;
	const char *const *extensions, *const *features;
};

static const struct dialect for_cpu = {
	"-cl-ext=-all" HALTER_C_EXTENSIONS(ENABLE) HALTER_C_SUB_GROUP_EXTENSIONS(ENABLE)
		HALTER_C_FEATURES(ENABLE),
	(const char *const[]){ HALTER_C_EXTENSIONS(DEFINE) NULL },
	(const char *const[]){ HALTER_C_FEATURES(DEFINE) HALTER_C_SUB_GROUP_EXTENSIONS(DEFINE)
				       NULL },
};

static const struct dialect for_gpu = {
	"-cl-ext=-all" HALTER_GPU_C_EXTENSIONS(ENABLE) HALTER_GPU_C_FEATURES(ENABLE),
	(const char *const[]){ HALTER_GPU_C_EXTENSIONS(DEFINE) NULL },
	(const char *const[]){ HALTER_GPU_C_FEATURES(DEFINE) NULL },
};

static const char *const clang[] = {
	CLANG_PATH,
	"--target=spir64",
	"--no-default-config",
	"-xcl",
	"-cl-std=CL1.2",
	"-cl-kernel-arg-info",
	"-D__OPENCL_VERSION__=300",
	/* On seeing these, clang's header announces extensions that the device lacks. */
	"-U__SPIR__",
	"-U__SPIR64__",
	"-nostdlibinc",
	"-O2",
	"-Xclang",
	"-disable-llvm-passes",
	"-fno-finite-loops",
	/* Kernels commonly read memory through a cast pointer, and GPU compilers allow it. */
	"-fno-strict-aliasing",
	/* Only recent clangs refuse these, and kernels in use have them. */
	"-Wno-error=incompatible-pointer-types",
	"-Wno-error=int-conversion",
	"-fno-crash-diagnostics",
	"-fbracket-depth=1024",
	/* The working directory is no part of the cache's key. */
	"-fdebug-compilation-dir=.",
	"-emit-llvm",
	"-c",
	"-o-",
	"-MD",
	"-MTprogram",
};

static void add_dialect(const struct options *options, struct list *argv)
{
	const struct dialect *dialect = options->for_gpu ? &for_gpu : &for_cpu;

	list_add(argv, "-Xclang");
	list_add(argv, dialect->enable);
	for (const char *const *macro = dialect->extensions; *macro; macro++)
		list_add(argv, *macro);
	for (const char *const *macro = dialect->features; options->has_features && *macro; macro++)
		list_add(argv, *macro);
}

struct bytes compile_source(struct bytes source, const struct options *options)
{
	struct scratch rule = scratch_new((struct bytes){});
	struct list argv = {};
	struct bytes bitcode;

	for (size_t i = 0; i < ARRAY_SIZE(clang); i++)
		list_add(&argv, clang[i]);
	add_dialect(options, &argv);
	if (options->lines)
		list_add(&argv, "-gline-tables-only");
	list_add(&argv, format("-MF%s", rule.path));
	add_header_args(options, &argv);
	for (unsigned int i = 0; i < options->clang_args.count; i++)
		list_add(&argv, options->clang_args.item[i]);
	list_add(&argv, "-");

	bitcode = tool_run(&argv, prepare_text(source, options->source_path));
	if (!bitcode.data)
		_exit(HALTER_CC_BAD_PROGRAM);
	record_dependencies(source, options, scratch_read(rule));
	return bitcode;
}
