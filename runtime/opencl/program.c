// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "opencl/platform.h"
#include "opencl/program.h"

typedef void (*build_notify_fn)(cl_program program, void *data);

static void release_build(struct core_ref *ref)
{
	struct ocl_build *build = core_container_of(ref, struct ocl_build, ref);

	if (build->core)
		core_program_put(build->core);
	free(build->kernel_names);
	free(build->log);
	free(build->options);
	free(build);
}

static void release_program(struct core_ref *ref)
{
	cl_program program = ocl_object_of(ref, struct _cl_program);

	if (program->build)
		core_ref_put(&program->build->ref);
	pthread_mutex_destroy(&program->lock);
	ocl_object_end(&program->object);
	free(program);
}

/* The caller fills in the @size bytes of input. */
static cl_program new_program(cl_context context, enum core_program_format format, size_t size)
{
	cl_program program = calloc(1, sizeof(*program) + size + 1);

	if (!program)
		return NULL;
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
	*result = new_program(call->context, CORE_PROGRAM_SOURCE, size);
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

/* There is one device, however often it is listed, and it gets the first binary. */
static cl_int create_from_binary(const struct ocl_call *call, cl_uint count, const size_t *sizes,
				 const unsigned char **binaries, cl_int *statuses,
				 cl_program *result)
{
	cl_int err = CL_SUCCESS;

	if (!sizes || !binaries)
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "the list of binaries or of sizes is NULL");
	for (cl_uint i = 0; i < count; i++) {
		const cl_int status = check_binary(call, binaries[i], sizes[i]);

		if (statuses)
			statuses[i] = status;
		err = err ?: status;
	}
	if (err)
		return err;
	*result = new_program(call->context, CORE_PROGRAM_BINARY, sizes[0]);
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
	cl_int err =
		ocl_check(&call, context, OCL_CONTEXT) ?: ocl_check_devices(&call, count, devices);
	cl_program program = NULL;

	ocl_set_status(
		status,
		err ?: create_from_binary(&call, count, sizes, binaries, statuses, &program));
	return program;
}

static char *join_kernel_names(const struct core_program *core)
{
	const unsigned int count = core_program_kernel_count(core);
	size_t size = 1;
	char *names, *end;

	for (unsigned int i = 0; i < count; i++)
		size += strlen(core_program_kernel(core, i)->name) + 1;
	names = calloc(1, size);
	end = names;
	for (unsigned int i = 0; names && i < count; i++)
		end = stpcpy(stpcpy(end, i ? ";" : ""), core_program_kernel(core, i)->name);
	return names;
}

/* Leaves NULL in *@result only if memory ran out. */
static int run_build(cl_program program, const char *options, struct ocl_build **result)
{
	struct ocl_build *build = calloc(1, sizeof(*build));
	struct core_program *core;
	int error;

	if (!build)
		return -ENOMEM;
	core_ref_init(&build->ref, release_build);
	build->options = strdup(options ?: "");
	error = core_program_build(program->format, program->input, program->input_size, options,
				   &core, &build->log);
	if (!error) {
		build->core = core;
		build->kernel_names = join_kernel_names(core);
	}
	if (error == -ENOMEM || !build->options || !build->log ||
	    (!error && !build->kernel_names)) {
		core_ref_put(&build->ref);
		return -ENOMEM;
	}
	*result = build;
	return error;
}

/* Quotes the log's first error, or failing that its first line. */
static cl_int refuse_build(const struct ocl_call *call, int error, const char *log)
{
	const char *line = strstr(log, "error:") ?: log;
	cl_int code = CL_BUILD_PROGRAM_FAILURE;

	while (line > log && line[-1] != '\n')
		line--;
	if (error == -EINVAL)
		code = CL_INVALID_BUILD_OPTIONS;
	else if (error == -EBADMSG)
		code = CL_INVALID_BINARY;
	else if (error == -ENOENT)
		code = CL_COMPILER_NOT_AVAILABLE;
	return ocl_refuse(call, code, "%.*s", (int)strcspn(line, "\n"), line);
}

static cl_int begin_build(const struct ocl_call *call, cl_program program)
{
	const char *obstacle = NULL;

	pthread_mutex_lock(&program->lock);
	if (program->is_building)
		obstacle = "the program is being built already";
	else if (program->attached)
		obstacle = "the program still has kernels";
	else
		program->is_building = true;
	pthread_mutex_unlock(&program->lock);
	return obstacle ? ocl_refuse(call, CL_INVALID_OPERATION, "%s", obstacle) : CL_SUCCESS;
}

/* The program takes a reference to @build. With none, it stays as it was. */
static void end_build(cl_program program, struct ocl_build *build)
{
	struct ocl_build *old = NULL;

	pthread_mutex_lock(&program->lock);
	if (build) {
		core_ref_get(&build->ref);
		old = program->build;
		program->build = build;
	}
	program->is_building = false;
	pthread_mutex_unlock(&program->lock);
	if (old)
		core_ref_put(&old->ref);
}

static cl_int build_program(const struct ocl_call *call, cl_program program, const char *options)
{
	struct ocl_build *build = NULL;
	const int error = run_build(program, options, &build);
	cl_int err;

	end_build(program, build);
	if (!build)
		return ocl_no_memory(call);
	err = error ? refuse_build(call, error, build->log) : CL_SUCCESS;
	core_ref_put(&build->ref);
	return err;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
		      const char *options, build_notify_fn notify, void *data)
{
	struct ocl_call call = OCL_CALL;
	cl_int err =
		ocl_check(&call, program, OCL_PROGRAM) ?: ocl_check_callback(&call, notify, data);

	if (!err && (count || devices))
		err = ocl_check_devices(&call, count, devices);
	err = err ?: begin_build(&call, program);
	if (err)
		return err;
	err = build_program(&call, program, options);
	if (notify)
		notify(program, data);
	return err;
}

cl_int ocl_program_attach(const struct ocl_call *call, cl_program program,
			  const struct core_program **core)
{
	pthread_mutex_lock(&program->lock);
	*core = program->build && !program->is_building ? program->build->core : NULL;
	if (*core)
		program->attached++;
	pthread_mutex_unlock(&program->lock);

	if (!*core)
		return ocl_refuse(call, CL_INVALID_PROGRAM_EXECUTABLE,
				  "the program has not been built with success");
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
