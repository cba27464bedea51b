// SPDX-License-Identifier: MIT
/* zeModuleCreate(): from its descriptor to a program of core's. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/spirv.h"
#include "level_zero/context.h"
#include "level_zero/module.h"

#define FLAG_SEPARATORS " \t\n,"
#define OPTIONS_SIZE 64

/*
 * Those with no option of the compiler's are hints, or ask for what is always so. The specification
 * has any other flag ignored with a warning.
 */
static const struct flag {
	const char *name;
	bool is_prefix;
	const char *option;
} known_flags[] = {
	{ "-cl-", true, NULL },
	{ "-g", false, "-g" },
	{ "-library-compilation", true, NULL },
	{ "-ze-fp32-correctly-rounded-divide-sqrt", true, NULL },
	{ "-ze-intel-greater-than-4GB-buffer-required", true, NULL },
	{ "-ze-opt-disable", true, "-cl-opt-disable" },
	{ "-ze-opt-greater-than-4GB-buffer-required", true, NULL },
	{ "-ze-opt-has-buffer-offset-arg", true, NULL },
	{ "-ze-opt-large-register-file", true, NULL },
	{ "-ze-opt-level", true, NULL },
	{ "-ze-take-global-address", true, NULL },
};

struct build {
	const struct lz_call *call;
	ze_module_build_log_handle_t log;
	ze_module_format_t format;
	const ze_module_program_exp_desc_t *desc;
	struct core_input *inputs;
	void **copies; /* of the inputs whose constants have been set */
	bool is_given[ARRAY_SIZE(known_flags)];
};

/* Returns false if it is unknown. */
static bool note_flag(struct build *build, const char *word, size_t length)
{
	for (size_t i = 0; i < ARRAY_SIZE(known_flags); i++) {
		const struct flag *flag = &known_flags[i];

		if ((flag->is_prefix || length == strlen(flag->name)) &&
		    !strncmp(word, flag->name, strlen(flag->name))) {
			build->is_given[i] = true;
			return true;
		}
	}
	return false;
}

/* A word with no dash is the value of the flag before it. */
static void read_flags(struct build *build, const char *flags)
{
	while (flags && *flags) {
		size_t length = strcspn(flags, FLAG_SEPARATORS);

		if (*flags == '-' && !note_flag(build, flags, length))
			fprintf(build->log->stream, "warning: the unknown flag '%.*s' is ignored\n",
				(int)length, flags);
		flags += length + strspn(flags + length, FLAG_SEPARATORS);
	}
}

static void list_options(const struct build *build, char options[OPTIONS_SIZE])
{
	size_t length = 0;

	for (size_t i = 0; i < ARRAY_SIZE(known_flags) && length < OPTIONS_SIZE; i++)
		if (build->is_given[i] && known_flags[i].option)
			length += snprintf(options + length, OPTIONS_SIZE - length, "%s ",
					   known_flags[i].option);
}

static ze_result_t set_constant(struct build *build, void *module, size_t size, uint32_t id,
				const void *value)
{
	if (!core_spirv_constant_size(module, size, id)) {
		fprintf(build->log->stream, "error: there is no specialisation constant %u\n", id);
		return lz_log_refuse(build->call, ZE_RESULT_ERROR_INVALID_ARGUMENT, build->log);
	}
	if (!value)
		return lz_check_pointer(build->call, value, "the value of a constant");
	core_spirv_set_constant(module, size, id, value);
	return ZE_RESULT_SUCCESS;
}

static ze_result_t specialise(struct build *build, uint32_t index,
			      const ze_module_constants_t *constants)
{
	struct core_input *input = &build->inputs[index];
	ze_result_t err = ZE_RESULT_SUCCESS;

	if (!constants || !constants->numConstants)
		return ZE_RESULT_SUCCESS;
	if (!constants->pConstantIds || !constants->pConstantValues)
		return lz_check_pointer(build->call, NULL, "an array of the constants");
	build->copies[index] = malloc(input->size);
	if (!build->copies[index])
		return lz_no_memory(build->call);
	input->data = memcpy(build->copies[index], input->data, input->size);
	for (uint32_t i = 0; i < constants->numConstants && !err; i++)
		err = set_constant(build, build->copies[index], input->size,
				   constants->pConstantIds[i], constants->pConstantValues[i]);
	return err;
}

static ze_result_t read_input(struct build *build, uint32_t index)
{
	const bool is_native = build->format == ZE_MODULE_FORMAT_NATIVE;
	const ze_module_program_exp_desc_t *desc = build->desc;
	struct core_input *input = &build->inputs[index];
	const char *fault;

	*input = (struct core_input){
		.format = is_native ? CORE_PROGRAM_BINARY : CORE_PROGRAM_SPIRV,
		.data = desc->pInputModules[index],
		.size = desc->inputSizes[index],
	};
	if (!input->data)
		return lz_check_pointer(build->call, NULL, "the input");
	if (!input->size)
		return lz_refuse(build->call, ZE_RESULT_ERROR_INVALID_SIZE, "the input is empty");
	read_flags(build, desc->pBuildFlags ? desc->pBuildFlags[index] : NULL);

	fault = is_native ? core_program_check_binary(input->data, input->size) :
			    core_spirv_check(input->data, input->size);
	if (fault) {
		fprintf(build->log->stream, "error: input %u is no good as %s: %s\n", index,
			is_native ? "a native binary" : "SPIR-V", fault);
		return lz_log_refuse(build->call,
				     is_native ? ZE_RESULT_ERROR_INVALID_NATIVE_BINARY :
						 ZE_RESULT_ERROR_MODULE_BUILD_FAILURE,
				     build->log);
	}
	if (is_native || !desc->pConstants)
		return ZE_RESULT_SUCCESS;
	return specialise(build, index, desc->pConstants[index]);
}

ze_result_t lz_make_program(const struct lz_call *call, const struct core_recipe *recipe,
			    ze_result_t code, ze_module_build_log_handle_t log,
			    struct core_program **program)
{
	char *text = NULL;
	int error = core_program_make(recipe, program, &text);

	fputs(text ?: "", log->stream);
	free(text);
	if (!error || error == -ENOMEM)
		return lz_from_core(call, error);
	return lz_log_refuse(call, code, log);
}

static ze_result_t make(struct build *build, struct core_program **program)
{
	const uint32_t count = build->desc->count;
	char options[OPTIONS_SIZE] = "";
	struct core_recipe recipe = {
		.input_count = count,
		.options = options,
		.goal = CORE_GOAL_EITHER,
		.for_gpu = build->call->context->device->gpu,
	};
	ze_result_t err = ZE_RESULT_SUCCESS;

	build->inputs = calloc(count, sizeof(*build->inputs));
	build->copies = calloc(count, sizeof(*build->copies));
	if (!build->inputs || !build->copies)
		err = lz_no_memory(build->call);
	for (uint32_t i = 0; i < count && !err; i++)
		err = read_input(build, i);
	recipe.inputs = build->inputs;
	list_options(build, options);
	if (!err)
		err = lz_make_program(build->call, &recipe, ZE_RESULT_ERROR_MODULE_BUILD_FAILURE,
				      build->log, program);
	for (uint32_t i = 0; build->copies && i < count; i++)
		free(build->copies[i]);
	free(build->copies);
	free(build->inputs);
	return err;
}

ze_result_t lz_build(const struct lz_call *call, const ze_module_desc_t *desc,
		     ze_module_build_log_handle_t log, struct core_program **program)
{
	const ze_module_program_exp_desc_t single = {
		.count = 1,
		.inputSizes = &desc->inputSize,
		.pInputModules = (const uint8_t *[]){ desc->pInputModule },
		.pBuildFlags = (const char *[]){ desc->pBuildFlags },
		.pConstants = (const ze_module_constants_t *[]){ desc->pConstants },
	};
	struct build build = {
		.call = call,
		.log = log,
		.format = desc->format,
		.desc = lz_find_next(desc->pNext, ZE_STRUCTURE_TYPE_MODULE_PROGRAM_EXP_DESC),
	};

	if (!build.desc)
		build.desc = &single;
	if (desc->format != ZE_MODULE_FORMAT_IL_SPIRV && desc->format != ZE_MODULE_FORMAT_NATIVE)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ENUMERATION, "there is no format %u",
				 desc->format);
	if (!build.desc->count)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_SIZE, "there is no input");
	if (!build.desc->inputSizes || !build.desc->pInputModules)
		return lz_check_pointer(call, NULL, "an array of the inputs");
	return make(&build, program);
}
