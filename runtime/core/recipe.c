// SPDX-License-Identifier: MIT
#include "core/recipe.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/binary.h"
#include "core/compiler.h"
#include "core/record.h"
#include "core/spirv.h"
#include "core/util.h"

#define MAX_SOURCE_BYTES (64 * MIB)
/* They are one argument of halter-cc, which Linux limits to 128 KiB. */
#define MAX_OPTIONS_BYTES (100 * KIB)

static const char *const goals[] = {
	[CORE_GOAL_EXECUTABLE] = "executable",
	[CORE_GOAL_OBJECT] = "object",
	[CORE_GOAL_EITHER] = "either",
	[CORE_GOAL_LINKED] = "linked",
};

static int add_header(struct core_blob *stream, const struct core_header *header)
{
	size_t name_size = strlen(header->name) + 1;
	char *payload = malloc(name_size + header->size);
	int err;

	if (!payload)
		return -ENOMEM;
	memcpy(mempcpy(payload, header->name, name_size), header->text, header->size);
	err = core_record_append(stream, HALTER_INPUT_HEADER, payload, name_size + header->size);
	free(payload);
	return err;
}

static int refuse(const char *what, const char *fault, char **log)
{
	*log = core_format("error: cannot use the %s: %s\n", what, fault);
	return -EBADMSG;
}

static int add_path(struct core_blob *stream, const char *path)
{
	return core_record_append(stream, HALTER_INPUT_PATH, path, strlen(path) + 1);
}

static int add_stored_path(struct core_blob *stream, const struct core_input *source)
{
	char *path = core_cache_put_source(source->data, source->size);
	int err = add_path(stream, path ?: "");

	free(path);
	return err;
}

static int add_input(struct core_blob *stream, const struct core_input *input, bool is_shared,
		     char **log)
{
	struct core_binary parts;
	const char *fault;

	switch (input->format) {
	case CORE_PROGRAM_BINARY:
		fault = core_binary_unpack(input->data, input->size, &parts);
		return fault ? refuse("program binary", fault, log) :
			       core_record_append(
				       stream, is_shared ? HALTER_INPUT_SHARED_IR : HALTER_INPUT_IR,
				       parts.ir, parts.ir_size);
	case CORE_PROGRAM_SPIRV:
		fault = core_spirv_check(input->data, input->size);
		return fault ? refuse("SPIR-V module", fault, log) :
			       core_record_append(stream, HALTER_INPUT_SPIRV, input->data,
						  input->size);
	default:
		return core_record_append(stream, HALTER_INPUT_SOURCE, input->data, input->size);
	}
}

static bool fits(const char *what, size_t size, size_t limit, char **log)
{
	if (size > limit)
		*log = core_format("error: %s %zu bytes, which is past the limit of %zu\n", what,
				   size, limit);
	return size <= limit;
}

static int check_sizes(const struct core_recipe *recipe, char **log)
{
	size_t source = 0, binary = 0;

	for (unsigned int i = 0; i < recipe->header_count; i++)
		source += recipe->headers[i].size;
	for (unsigned int i = 0; i < recipe->input_count; i++)
		*(recipe->inputs[i].format == CORE_PROGRAM_SOURCE ? &source : &binary) +=
			recipe->inputs[i].size;
	if (!fits("the options have", strlen(recipe->options ?: ""), MAX_OPTIONS_BYTES, log))
		return -EINVAL;
	if (!fits("the source has", source, MAX_SOURCE_BYTES, log) ||
	    !fits("the binaries and SPIR-V have", binary, CORE_MAX_INPUT_BYTES, log))
		return -ENOEXEC;
	return 0;
}

static int compile(const struct core_recipe *recipe, bool stores_sources, struct core_blob *records,
		   char **log)
{
	struct core_blob stream = {};
	int err = 0;

	*log = NULL;
	for (unsigned int i = 0; !err && i < recipe->header_count; i++)
		err = add_header(&stream, &recipe->headers[i]);
	for (unsigned int i = 0; !err && i < recipe->input_count; i++) {
		if (recipe->source_path)
			err = add_path(&stream, recipe->source_path);
		else if (stores_sources && recipe->inputs[i].format == CORE_PROGRAM_SOURCE)
			err = add_stored_path(&stream, &recipe->inputs[i]);
		err = err ?: add_input(&stream, &recipe->inputs[i], recipe->origins, log);
	}
	if (!err)
		err = core_compile_program(&stream, goals[recipe->goal], recipe->for_gpu,
					   recipe->options, records, log);
	free(stream.data);
	return err;
}

/* A debugger shows only lines that are in a file. Only the compiler can tell that they are wanted. */
int core_recipe_compile(const struct core_recipe *recipe, struct core_blob *records, char **log)
{
	int err;

	*log = NULL;
	err = check_sizes(recipe, log) ?: compile(recipe, false, records, log);
	if (err || !core_record_find(records, HALTER_RECORD_WANTS_PATH, 0))
		return err;
	free(records->data);
	free(*log);
	return compile(recipe, true, records, log);
}
