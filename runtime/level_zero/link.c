// SPDX-License-Identifier: MIT
/*
 * Dynamic linking. Kernels are compiled whole, so a module with imports gets a program of its own,
 * made of it and all that it needs. That shares the variables of the modules it was made of.
 */
#include <stdlib.h>
#include <string.h>

#include "level_zero/context.h"
#include "level_zero/module.h"

#define for_each_symbol(name, program, list) \
	for (unsigned int i_ = 0; ((name) = core_program_symbol(program, list, i_)); i_++)

struct module_set {
	uint32_t count;
	ze_module_handle_t *modules;
	ze_module_build_log_handle_t log;
};

void lz_linkage_destroy(struct lz_linkage *linkage)
{
	if (!linkage)
		return;
	if (linkage->program)
		core_program_put(linkage->program);
	free(linkage->parts);
	free(linkage);
}

static bool exports(const struct core_program *program, const char *wanted)
{
	const char *name;

	for_each_symbol(name, program, CORE_EXPORTS)
		if (!strcmp(name, wanted))
			return true;
	return false;
}

/* Returns the first module other than @known that exports @name, or NULL. */
static ze_module_handle_t find_exporter(const struct module_set *set, const char *name,
					ze_module_handle_t known)
{
	for (uint32_t i = 0; i < set->count; i++)
		if (set->modules[i] != known && exports(set->modules[i]->own, name))
			return set->modules[i];
	return NULL;
}

/* Logs each import that has not exactly one exporter. */
static bool is_resolvable(const struct module_set *set, uint32_t index)
{
	bool is_sound = true;
	const char *name;

	for_each_symbol(name, set->modules[index]->own, CORE_IMPORTS) {
		ze_module_handle_t exporter = find_exporter(set, name, NULL);

		if (exporter && !find_exporter(set, name, exporter))
			continue;
		fprintf(set->log->stream,
			"error: module %u imports '%s', which %s module exports\n", index, name,
			exporter ? "more than one" : "no");
		is_sound = false;
	}
	return is_sound;
}

static bool add_part(struct lz_linkage *linkage, struct core_program *program)
{
	struct core_program **parts;

	for (unsigned int i = 0; i < linkage->count; i++)
		if (linkage->parts[i] == program)
			return true;
	parts = reallocarray(linkage->parts, linkage->count + 1, sizeof(struct core_program *));
	if (!parts)
		return false;
	parts[linkage->count++] = program;
	linkage->parts = parts;
	return true;
}

/* A module that was linked before comes with what it was linked to then. */
static bool add_module(struct lz_linkage *linkage, ze_module_handle_t module)
{
	const struct lz_linkage *earlier = module->linkage;
	bool ok = add_part(linkage, module->own);

	for (unsigned int i = 0; ok && earlier && i < earlier->count; i++)
		ok = add_part(linkage, earlier->parts[i]);
	return ok;
}

static bool is_defined(const struct lz_linkage *linkage, const char *name)
{
	for (unsigned int i = 0; i < linkage->count; i++)
		if (exports(linkage->parts[i], name))
			return true;
	return false;
}

/* Returns false if memory ran out. */
static bool gather(const struct module_set *set, ze_module_handle_t module,
		   struct lz_linkage *linkage)
{
	const char *name;

	if (!add_module(linkage, module))
		return false;
	for (unsigned int part = 0; part < linkage->count; part++) {
		for_each_symbol(name, linkage->parts[part], CORE_IMPORTS) {
			ze_module_handle_t exporter = find_exporter(set, name, NULL);

			if (exporter && !is_defined(linkage, name) &&
			    !add_module(linkage, exporter))
				return false;
		}
	}
	return true;
}

static ze_result_t link_parts(const struct lz_call *call, const struct module_set *set,
			      struct lz_linkage *linkage)
{
	struct core_input *inputs = calloc(linkage->count, sizeof(*inputs));
	const struct core_recipe recipe = {
		.inputs = inputs,
		.input_count = linkage->count,
		.goal = CORE_GOAL_EXECUTABLE,
		.for_gpu = call->context->device->gpu,
		.origins = linkage->parts,
	};
	ze_result_t err;

	if (!inputs)
		return lz_no_memory(call);
	for (unsigned int i = 0; i < linkage->count; i++) {
		inputs[i].format = CORE_PROGRAM_BINARY;
		inputs[i].data = core_program_binary(linkage->parts[i], &inputs[i].size);
	}
	err = lz_make_program(call, &recipe, ZE_RESULT_ERROR_MODULE_LINK_FAILURE, set->log,
			      &linkage->program);
	free(inputs);
	return err;
}

/* Leaves in @linkages one for each module that needs it, as far as it gets. */
static ze_result_t make_linkages(const struct lz_call *call, const struct module_set *set,
				 struct lz_linkage **linkages)
{
	ze_result_t err = ZE_RESULT_SUCCESS;
	bool is_sound = true;

	for (uint32_t i = 0; i < set->count; i++)
		is_sound &= lz_module_executable(set->modules[i]) || is_resolvable(set, i);
	if (!is_sound)
		return lz_log_refuse(call, ZE_RESULT_ERROR_MODULE_LINK_FAILURE, set->log);
	for (uint32_t i = 0; i < set->count && !err; i++) {
		if (lz_module_executable(set->modules[i]))
			continue;
		linkages[i] = calloc(1, sizeof(*linkages[i]));
		if (!linkages[i] || !gather(set, set->modules[i], linkages[i]))
			return lz_no_memory(call);
		err = link_parts(call, set, linkages[i]);
	}
	return err;
}

/* Links all or none. */
static ze_result_t link_set(const struct lz_call *call, const struct module_set *set)
{
	struct lz_linkage **linkages = calloc(set->count, sizeof(struct lz_linkage *));
	ze_result_t err;

	if (!linkages)
		return lz_no_memory(call);
	err = make_linkages(call, set, linkages);
	for (uint32_t i = 0; i < set->count; i++) {
		struct lz_linkage *none = NULL;

		if (err ||
		    !atomic_compare_exchange_strong(&set->modules[i]->linkage, &none, linkages[i]))
			lz_linkage_destroy(linkages[i]);
	}
	free(linkages);
	return err;
}

static ze_result_t open_set(struct lz_call *call, struct module_set *set)
{
	ze_result_t err = lz_check_pointer(call, set->modules, "the array of modules");

	if (!err && !set->count)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_SIZE, "there is no module");
	for (uint32_t i = 0; i < set->count && !err; i++) {
		err = lz_check(call, set->modules[i], LZ_MODULE);
		if (!err && set->modules[i]->object.context != call->context)
			return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
					 "module %u is of another context than the first", i);
	}
	if (err)
		return err;
	set->log = lz_log_create();
	return set->log ? ZE_RESULT_SUCCESS : lz_no_memory(call);
}

ze_result_t zeModuleDynamicLink(uint32_t count, ze_module_handle_t *modules,
				ze_module_build_log_handle_t *log)
{
	struct module_set set = { .count = count, .modules = modules };
	struct lz_call call = LZ_CALL;
	ze_result_t err = open_set(&call, &set);

	if (err)
		return err;
	err = link_set(&call, &set);
	lz_log_hand_over(set.log, log);
	return err;
}

static void inspect(const struct module_set *set, uint32_t index, uint32_t flags)
{
	const struct core_program *program = set->modules[index]->own;
	FILE *stream = set->log->stream;
	const char *name;

	for_each_symbol(name, program, CORE_IMPORTS) {
		if (flags & ZE_LINKAGE_INSPECTION_EXT_FLAG_IMPORTS)
			fprintf(stream, "module %u imports %s\n", index, name);
		if (flags & ZE_LINKAGE_INSPECTION_EXT_FLAG_UNRESOLVABLE_IMPORTS &&
		    !find_exporter(set, name, NULL))
			fprintf(stream, "module %u cannot resolve %s\n", index, name);
	}
	if (flags & ZE_LINKAGE_INSPECTION_EXT_FLAG_EXPORTS) {
		for_each_symbol(name, program, CORE_EXPORTS)
			fprintf(stream, "module %u exports %s\n", index, name);
	}
}

ze_result_t zeModuleInspectLinkageExt(ze_linkage_inspection_ext_desc_t *desc, uint32_t count,
				      ze_module_handle_t *modules,
				      ze_module_build_log_handle_t *log)
{
	const uint32_t known = ZE_LINKAGE_INSPECTION_EXT_FLAG_IMPORTS |
			       ZE_LINKAGE_INSPECTION_EXT_FLAG_UNRESOLVABLE_IMPORTS |
			       ZE_LINKAGE_INSPECTION_EXT_FLAG_EXPORTS;
	struct module_set set = { .count = count, .modules = modules };
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_pointer(&call, desc, "the descriptor") ?:
				  lz_check_pointer(&call, log, "the place for the log");

	if (!err)
		err = lz_check_flags(&call, desc->flags, known, "the descriptor");
	if (!err)
		err = open_set(&call, &set);
	if (err)
		return err;
	for (uint32_t i = 0; i < count; i++)
		inspect(&set, i, desc->flags ?: known);
	lz_log_hand_over(set.log, log);
	return ZE_RESULT_SUCCESS;
}
