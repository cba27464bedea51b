// SPDX-License-Identifier: MIT
#include "core/program.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/binary.h"
#include "core/kernel.h"
#include "core/recipe.h"
#include "core/record.h"
#include "core/stored.h"
#include "core/util.h"
#include "core/variables.h"

struct kernel {
	struct core_kernel description;
	struct core_code code;
	struct core_gpu_code gpu_code;
};

struct core_program {
	struct core_ref ref;
	struct core_blob records; /* the descriptions point into these */
	struct core_blob binary;
	struct kernel *kernels;
	struct core_arg *args;
	unsigned int kernel_count;
	enum halter_program_kind kind;
	bool for_gpu;
	struct core_variables variables;
	unsigned int origin_count;
	struct core_program *origins[]; /* whose variables it shares */
};

static void release(struct core_ref *ref)
{
	struct core_program *program = core_container_of(ref, struct core_program, ref);

	for (unsigned int i = 0; i < program->kernel_count; i++) {
		core_code_fini(&program->kernels[i].code);
		core_gpu_code_fini(&program->kernels[i].gpu_code);
	}
	core_variables_fini(&program->variables);
	for (unsigned int i = 0; i < program->origin_count; i++)
		core_program_put(program->origins[i]);
	free(program->args);
	free(program->kernels);
	free(program->binary.data);
	free(program->records.data);
	free(program);
}

static bool read_arg(const struct halter_record *record, const struct core_kernel *kernel,
		     struct core_arg *arg)
{
	const struct halter_arg_record *from;

	if (!record || record->type != HALTER_RECORD_ARG)
		return false;
	from = core_record_payload(record);
	arg->name = core_record_string(record, sizeof(*from), 0);
	arg->type_name = core_record_string(record, sizeof(*from), 1);
	if (!arg->type_name || from->kind > HALTER_ARG_SAMPLER)
		return false;
	arg->kind = from->kind;
	arg->qualifiers = from->qualifiers;
	arg->offset = from->offset;
	arg->size = from->size;
	return (uint64_t)arg->offset + arg->size <= kernel->arg_bytes &&
	       (arg->kind == HALTER_ARG_VALUE || arg->size == sizeof(uint64_t));
}

static bool read_kernel(struct core_program *program, const struct halter_record *record,
			struct core_kernel *kernel, struct core_arg *args)
{
	const struct halter_kernel_record *from = core_record_payload(record);

	kernel->name = core_record_string(record, sizeof(*from), 0);
	kernel->attributes = core_record_string(record, sizeof(*from), 1);
	if (!kernel->attributes ||
	    (program->for_gpu && from->arg_bytes > HALTER_GPU_MAX_ARG_BYTES &&
	     program->kind == HALTER_PROGRAM_EXECUTABLE))
		return false;
	kernel->program = program;
	kernel->args = args;
	kernel->arg_count = from->arg_count;
	kernel->arg_bytes = from->arg_bytes;
	memcpy(kernel->required_size, from->required_size, sizeof(kernel->required_size));
	kernel->private_bytes = from->private_bytes;
	kernel->local_bytes = from->local_bytes;
	kernel->sub_group_size = program->for_gpu     ? 0 :
				 from->required_width ?:
							HALTER_SUB_GROUP_SIZE;
	kernel->requires_sub_group_size = from->required_width;
	kernel->may_be_ragged = from->flags & HALTER_KERNEL_RAGGED && !program->for_gpu;
	kernel->has_arg_info = from->flags & HALTER_KERNEL_ARG_INFO;
	for (uint32_t i = 0; i < kernel->arg_count; i++) {
		record = core_record_next(&program->records, record);
		if (!read_arg(record, kernel, &args[i]))
			return false;
	}
	return true;
}

static const char *find_ptx(const struct core_blob *records, const char *kernel)
{
	const struct halter_record *record = NULL;

	while ((record = core_record_next(records, record))) {
		if (record->type == HALTER_RECORD_PTX &&
		    !strcmp(core_record_string(record, 0, 0) ?: "", kernel))
			return core_record_string(record, 0, 1);
	}
	return NULL;
}

static int read_kernels(struct core_program *program, struct core_code_request *request)
{
	const struct halter_record *record = NULL;
	struct core_arg *args = program->args;

	while ((record = core_record_next(&program->records, record))) {
		struct kernel *kernel = &program->kernels[program->kernel_count];

		if (record->type != HALTER_RECORD_KERNEL)
			continue;
		if (!read_kernel(program, record, &kernel->description, args))
			return -EIO;
		args += kernel->description.arg_count;
		request->kernel = kernel->description.name;
		core_code_init(&kernel->code, request);
		core_gpu_code_init(&kernel->gpu_code, find_ptx(&program->records, request->kernel));
		program->kernel_count++;
	}
	return 0;
}

static int read_records(struct core_program *program)
{
	const struct core_blob *records = &program->records;
	const struct halter_record *ir = core_record_find(records, HALTER_RECORD_IR, 0);
	const struct halter_record *kind = core_record_find(records, HALTER_RECORD_KIND, 0);
	struct core_code_request request = {};
	struct core_binary parts = {};

	if (!ir || !kind || kind->size != sizeof(parts.kind))
		return -EIO;
	parts.ir = request.ir = core_record_payload(ir);
	parts.ir_size = request.ir_size = ir->size;
	program->kind = parts.kind = *(const uint32_t *)core_record_payload(kind);
	if (parts.kind > HALTER_PROGRAM_LIBRARY)
		return -EIO;
	core_key_add(&request.ir_key, request.ir, request.ir_size);
	program->kernels = calloc(core_record_count(records, HALTER_RECORD_KERNEL) + 1,
				  sizeof(*program->kernels));
	program->args =
		calloc(core_record_count(records, HALTER_RECORD_ARG) + 1, sizeof(*program->args));
	if (!program->kernels || !program->args ||
	    core_stored_pack(parts, records, &program->binary))
		return -ENOMEM;
	return read_kernels(program, &request);
}

static int place_variables(struct core_program *program, const struct core_recipe *recipe)
{
	const struct core_variables **origins = NULL;
	int err;

	if (recipe->origins) {
		origins = calloc(recipe->input_count, sizeof(*origins));
		if (!origins)
			return -ENOMEM;
	}
	for (unsigned int i = 0; origins && i < recipe->input_count; i++) {
		core_program_get(recipe->origins[i]);
		program->origins[program->origin_count++] = recipe->origins[i];
		origins[i] = &recipe->origins[i]->variables;
	}
	err = core_variables_init(&program->variables, &program->records, origins,
				  recipe->input_count);
	free((void *)origins);
	return err;
}

/* Takes over @records. */
static int create(const struct core_recipe *recipe, struct core_blob records,
		  struct core_program **result)
{
	struct core_program *program =
		calloc(1, sizeof(*program) + recipe->input_count * sizeof(void *));
	int err;

	if (!program) {
		free(records.data);
		return -ENOMEM;
	}
	core_ref_init(&program->ref, release);
	program->records = records;
	program->for_gpu = recipe->for_gpu;
	err = read_records(program) ?: place_variables(program, recipe);
	if (err)
		release(&program->ref);
	else
		*result = program;
	return err;
}

int core_program_make(const struct core_recipe *recipe, struct core_program **program, char **log)
{
	struct core_blob records;
	int err;

	/* The compiler has the last word on a binary whose stored code is of no use. */
	if (core_stored_recall(recipe, &records) && !create(recipe, records, program)) {
		*log = strdup("");
		return 0;
	}
	err = core_recipe_compile(recipe, &records, log);
	if (err)
		return err;
	err = create(recipe, records, program);
	if (err == -EIO) {
		free(*log);
		*log = strdup("error: the answer of the compiler, halter-cc, is malformed\n");
	}
	return err;
}

int core_program_build(enum core_program_format format, const void *input, size_t size,
		       const char *options, struct core_program **program, char **log)
{
	const struct core_recipe recipe = {
		.inputs = &(struct core_input){ format, input, size },
		.input_count = 1,
		.options = options,
	};

	return core_program_make(&recipe, program, log);
}

void core_program_get(struct core_program *program)
{
	core_ref_get(&program->ref);
}

void core_program_put(struct core_program *program)
{
	core_ref_put(&program->ref);
}

unsigned int core_program_kernel_count(const struct core_program *program)
{
	return program->kernel_count;
}

const struct core_kernel *core_program_kernel(const struct core_program *program,
					      unsigned int index)
{
	return &program->kernels[index].description;
}

const struct core_kernel *core_program_find_kernel(const struct core_program *program,
						   const char *name)
{
	for (unsigned int i = 0; i < program->kernel_count; i++) {
		if (!strcmp(program->kernels[i].description.name, name))
			return &program->kernels[i].description;
	}
	return NULL;
}

const void *core_program_binary(const struct core_program *program, size_t *size)
{
	*size = program->binary.size;
	return program->binary.data;
}

const char *core_program_check_binary(const void *binary, size_t size)
{
	struct core_binary parts;

	return core_binary_unpack(binary, size, &parts);
}

enum halter_program_kind core_program_binary_kind(const void *binary, size_t size)
{
	struct core_binary parts = {};

	core_binary_unpack(binary, size, &parts);
	return parts.kind;
}

enum halter_program_kind core_program_kind(const struct core_program *program)
{
	return program->kind;
}

const char *core_program_symbol(const struct core_program *program, enum core_symbol_list list,
				unsigned int index)
{
	uint32_t type = list == CORE_IMPORTS ? HALTER_RECORD_IMPORT : HALTER_RECORD_EXPORT;
	const struct halter_record *record = core_record_find(&program->records, type, index);

	return record ? core_record_string(record, 0, 0) : NULL;
}

void *core_program_find_variable(const struct core_program *program, const char *name, size_t *size)
{
	return core_variables_find(&program->variables, name, size);
}

size_t core_program_variable_bytes(const struct core_program *program)
{
	return program->variables.global_bytes;
}

void *const *core_kernel_variables(const struct core_kernel *kernel)
{
	return kernel->program->variables.addresses;
}

struct core_code *core_kernel_code(const struct core_kernel *kernel)
{
	return &core_container_of(kernel, struct kernel, description)->code;
}

struct core_gpu_code *core_kernel_gpu_code(const struct core_kernel *kernel)
{
	return &core_container_of(kernel, struct kernel, description)->gpu_code;
}

struct core_ref *core_kernel_owner(const struct core_kernel *kernel)
{
	return &kernel->program->ref;
}

/* Returns the end of the last local argument. Each one's offset goes to @placed, if not NULL. */
static uint64_t lay_out_locals(const struct core_kernel *kernel, const char *args, char *placed)
{
	uint64_t end = kernel->local_bytes;

	for (uint32_t i = 0; i < kernel->arg_count; i++) {
		const struct core_arg *arg = &kernel->args[i];
		uint64_t size, offset = core_align(end, HALTER_KERNEL_ALIGN);

		if (arg->kind != HALTER_ARG_LOCAL)
			continue;
		memcpy(&size, args + arg->offset, sizeof(size));
		if (offset < end || __builtin_add_overflow(offset, size, &end))
			return UINT64_MAX;
		if (placed)
			memcpy(placed + arg->offset, &offset, sizeof(offset));
	}
	return end;
}

uint64_t core_kernel_local_bytes(const struct core_kernel *kernel, const void *args)
{
	return lay_out_locals(kernel, args, NULL);
}

void core_kernel_place_locals(const struct core_kernel *kernel, void *args)
{
	lay_out_locals(kernel, args, args);
}
