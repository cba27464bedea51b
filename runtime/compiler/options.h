/* SPDX-License-Identifier: MIT */
/* The application's build options. */
#ifndef HALTER_COMPILER_OPTIONS_H
#define HALTER_COMPILER_OPTIONS_H

#include "util.h"

struct options {
	const char *text;
	struct list clang_args;
	struct list include_dirs;
	struct list header_names, header_paths; /* of the embedded headers */
	const char *source_path; /* of the next source, or NULL */
	bool for_gpu; /* which is no option of the application's */
	bool arg_info;
	bool lines; /* -g */
	bool unoptimised; /* which counts only with @lines */
	bool has_features; /* the language is 2.0 or later, and has macros for features */
	bool library; /* -create-library */
};

/* Each exits with HALTER_CC_BAD_OPTIONS at the first option that OpenCL does not define for it. */
struct options options_parse(const char *text);
struct options options_parse_link(const char *text);

#endif
