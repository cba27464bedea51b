/* SPDX-License-Identifier: MIT */
/* Modules. */
#ifndef HALTER_LEVEL_ZERO_MODULE_H
#define HALTER_LEVEL_ZERO_MODULE_H

#include "core/program.h"
#include "level_zero/log.h"

/* A program that has what a module imports, and the programs that it was made of, which it holds. */
struct lz_linkage {
	struct core_program *program;
	unsigned int count;
	struct core_program **parts;
};

struct _ze_module_handle_t {
	struct lz_object object;
	struct core_program *own; /* as it was created: an object if it has imports */
	struct lz_linkage *_Atomic linkage; /* set once, by zeModuleDynamicLink() */
};

/* The program whose kernels run, or NULL while the module's imports are not linked. */
struct core_program *lz_module_executable(ze_module_handle_t module);

/* Has core make a program, adds its log to @log, and refuses with @code if it is at fault. */
ze_result_t lz_make_program(const struct lz_call *call, const struct core_recipe *recipe,
			    ze_result_t code, ze_module_build_log_handle_t log,
			    struct core_program **program);

/* Makes the program that a descriptor asks for. */
ze_result_t lz_build(const struct lz_call *call, const ze_module_desc_t *desc,
		     ze_module_build_log_handle_t log, struct core_program **program);

/* Accepts NULL. */
void lz_linkage_destroy(struct lz_linkage *linkage);

#endif
