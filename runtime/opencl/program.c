// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "core/spirv.h"
#include "opencl/context.h"
#include "opencl/program.h"

static void release_program(struct core_ref *ref)
{
	cl_program program = ocl_object_of(ref, struct _cl_program);

	if (program->build)
		core_ref_put(&program->build->ref);
	pthread_mutex_destroy(&program->lock);
	ocl_devices_free(&program->devices);
	ocl_object_end(&program->object);
	free(program);
}

cl_program ocl_program_new(cl_context context, struct ocl_devices devices,
			   enum core_program_format format, size_t size)
{
	cl_program program = calloc(1, sizeof(*program) + size + 1);

	if (!devices.count)
		devices = context->devices;
	if (!program || !ocl_devices_init(&program->devices, devices.count, devices.list)) {
		free(program);
		return NULL;
	}
	ocl_object_init(&program->object, OCL_PROGRAM, context, release_program);
	pthread_mutex_init(&program->lock, NULL);
	program->format = format;
	program->input = (char *)(program + 1);
	program->input_size = size;
	return program;
}

/* A length that counts the string's terminator is a common slip, and harmless. */
static size_t source_length(const char **strings, const size_t *lengths, cl_uint index)
{
	size_t length = lengths && lengths[index] ? lengths[index] : strlen(strings[index]);

	while (length && !strings[index][length - 1])
		length--;
	return length;
}

static cl_int create_from_source(const struct ocl_call *call, cl_uint count, const char **strings,
				 const size_t *lengths, cl_program *result)
{
	size_t size = 0;
	char *end;

	if (!count || !strings)
		return ocl_refuse(call, CL_INVALID_VALUE, "the list of strings is NULL or empty");
	for (cl_uint i = 0; i < count; i++) {
		if (!strings[i])
			return ocl_refuse(call, CL_INVALID_VALUE, "string %u is NULL", i);
		if (lengths && lengths[i] > PTRDIFF_MAX - size)
			return ocl_refuse(call, CL_INVALID_VALUE, "string %u cannot have %zu bytes",
					  i, lengths[i]);
		size += source_length(strings, lengths, i);
	}
	*result = ocl_program_new(call->context, (struct ocl_devices){}, CORE_PROGRAM_SOURCE, size);
	if (!*result)
		return ocl_no_memory(call);

	end = (*result)->input;
	for (cl_uint i = 0; i < count; i++)
		end = mempcpy(end, strings[i], source_length(strings, lengths, i));
	return CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
				     const size_t *lengths, cl_int *status)
{
	struct ocl_call call = OCL_CALL;
	cl_int err = ocl_check(&call, context, OCL_CONTEXT);
	cl_program program = NULL;

	ocl_set_status(status, err ?: create_from_source(&call, count, strings, lengths, &program));
	return program;
}

static cl_int check_binary(const struct ocl_call *call, const unsigned char *binary, size_t size)
{
	const char *fault;

	if (!binary || !size)
		return ocl_refuse(call, CL_INVALID_VALUE, "a binary is NULL or empty");
	fault = core_program_check_binary(binary, size);
	if (fault)
		return ocl_refuse(call, CL_INVALID_BINARY, "the binary is unusable: %s", fault);
	return CL_SUCCESS;
}

/* All devices get the first binary. */
static cl_int create_from_binary(const struct ocl_call *call, struct ocl_devices devices,
				 const size_t *sizes, const unsigned char **binaries,
				 cl_int *statuses, cl_program *result)
{
	cl_int err = CL_SUCCESS;

	if (!sizes || !binaries)
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "the list of binaries or of sizes is NULL");
	for (cl_uint i = 0; i < devices.count; i++) {
		const cl_int status = check_binary(call, binaries[i], sizes[i]);

		if (statuses)
			statuses[i] = status;
		err = err ?: status;
	}
	if (err)
		return err;
	*result = ocl_program_new(call->context, devices, CORE_PROGRAM_BINARY, sizes[0]);
	if (!*result)
		return ocl_no_memory(call);
	memcpy((*result)->input, binaries[0], sizes[0]);
	return CL_SUCCESS;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
				     const size_t *sizes, const unsigned char **binaries,
				     cl_int *statuses, cl_int *status)
{
	struct ocl_call call = OCL_CALL;
	cl_int err = ocl_check(&call, context, OCL_CONTEXT);
	cl_program program = NULL;

	if (!err)
		err = ocl_check_devices(&call, &context->devices, count, devices);
	if (!err)
		err = create_from_binary(&call, OCL_GIVEN_DEVICES(count, devices), sizes, binaries,
					 statuses, &program);
	ocl_set_status(status, err);
	return program;
}

static cl_int create_from_il(const struct ocl_call *call, const void *il, size_t size,
			     cl_program *result)
{
	const char *fault = il ? core_spirv_check(il, size) : "it is NULL";

	if (fault)
		return ocl_refuse(call, CL_INVALID_VALUE, "the SPIR-V module is unusable: %s",
				  fault);
	*result = ocl_program_new(call->context, (struct ocl_devices){}, CORE_PROGRAM_SPIRV,
				  2 * size);
	if (!*result)
		return ocl_no_memory(call);
	(*result)->input_size = size;
	(*result)->original = memcpy(mempcpy((*result)->input, il, size), il, size);
	return CL_SUCCESS;
}

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t size, cl_int *status)
{
	struct ocl_call call = OCL_CALL;
	cl_int err = ocl_check(&call, context, OCL_CONTEXT);
	cl_program program = NULL;

	ocl_set_status(status, err ?: create_from_il(&call, il, size, &program));
	return program;
}

static cl_int check_constant(const struct ocl_call *call, cl_program program, cl_uint id,
			     size_t size, const void *value)
{
	size_t own_size;

	if (program->format != CORE_PROGRAM_SPIRV)
		return ocl_refuse(call, CL_INVALID_PROGRAM, "the program was not made from SPIR-V");
	own_size = core_spirv_constant_size(program->original, program->input_size, id);
	if (!own_size)
		return ocl_refuse(call, CL_INVALID_SPEC_ID, "the module has no constant %u", id);
	if (!value || size != own_size)
		return ocl_refuse(call, CL_INVALID_VALUE, "constant %u needs a value of %zu bytes",
				  id, own_size);
	return CL_SUCCESS;
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint id, size_t size,
					  const void *value)
{
	struct ocl_call call = OCL_CALL;
	cl_int err = ocl_check(&call, program, OCL_PROGRAM) ?:
			     check_constant(&call, program, id, size, value);
	bool is_building;

	if (err)
		return err;
	pthread_mutex_lock(&program->lock);
	is_building = program->is_building;
	if (!is_building)
		core_spirv_set_constant(program->input, program->input_size, id, value);
	pthread_mutex_unlock(&program->lock);
	return is_building ? ocl_refuse(&call, CL_INVALID_OPERATION, "the program is being built") :
			     CL_SUCCESS;
}

void ocl_snapshot_take(struct ocl_snapshot *now, cl_program program)
{
	*now = (struct ocl_snapshot){ .program = program, .status = CL_BUILD_NONE };
	pthread_mutex_lock(&program->lock);
	if (program->is_building) {
		now->status = CL_BUILD_IN_PROGRESS;
	} else if (program->build) {
		now->build = program->build;
		now->core = now->build->core;
		now->status = now->core ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
		core_ref_get(&now->build->ref);
	}
	pthread_mutex_unlock(&program->lock);

	if (now->core) {
		now->binary = core_program_binary(now->core, &now->binary_size);
		now->kind = core_program_kind(now->core);
	} else if (program->format == CORE_PROGRAM_BINARY && program->input_size) {
		now->binary = program->input;
		now->binary_size = program->input_size;
		now->kind = core_program_binary_kind(now->binary, now->binary_size);
	}
}

void ocl_snapshot_drop(struct ocl_snapshot *now)
{
	if (now->build)
		core_ref_put(&now->build->ref);
}

cl_int ocl_program_attach(const struct ocl_call *call, cl_program program,
			  const struct core_program **core)
{
	pthread_mutex_lock(&program->lock);
	*core = program->build && !program->is_building ? program->build->core : NULL;
	if (*core && core_program_kind(*core) != HALTER_PROGRAM_EXECUTABLE)
		*core = NULL;
	if (*core)
		program->attached++;
	pthread_mutex_unlock(&program->lock);

	if (!*core)
		return ocl_refuse(call, CL_INVALID_PROGRAM_EXECUTABLE,
				  "the program has not been built or linked with success");
	core_ref_get(&program->object.ref);
	return CL_SUCCESS;
}

void ocl_program_detach(cl_program program)
{
	pthread_mutex_lock(&program->lock);
	program->attached--;
	pthread_mutex_unlock(&program->lock);
	core_ref_put(&program->object.ref);
}
