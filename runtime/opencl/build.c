// SPDX-License-Identifier: MIT
/* Building, compiling and linking. Each has ended when its call returns. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "opencl/context.h"
#include "opencl/program.h"

typedef void (*build_notify_fn)(cl_program program, void *data);

/* How one of the three calls says that it has failed. */
struct failures {
	cl_int program, options, no_compiler;
};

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
static int run_build(cl_program program, struct core_recipe recipe, struct ocl_build **result)
{
	struct ocl_build *build = calloc(1, sizeof(*build));
	struct core_program *core;
	int error;

	if (!build)
		return -ENOMEM;
	core_ref_init(&build->ref, release_build);
	recipe.for_gpu = program->object.context->device->gpu;
	build->options = strdup(recipe.options ?: "");
	error = core_program_make(&recipe, &core, &build->log);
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
static cl_int refuse_build(const struct ocl_call *call, const struct failures *codes, int error,
			   const char *log)
{
	const char *line = strstr(log, "error:") ?: log;
	cl_int code = codes->program;

	while (line > log && line[-1] != '\n')
		line--;
	if (error == -EINVAL)
		code = codes->options;
	else if (error == -EBADMSG)
		code = CL_INVALID_BINARY;
	else if (error == -ENOENT)
		code = codes->no_compiler;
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

static cl_int make(const struct ocl_call *call, cl_program program,
		   const struct core_recipe *recipe, const struct failures *codes,
		   build_notify_fn notify, void *data)
{
	struct ocl_build *build = NULL;
	cl_int err = begin_build(call, program);
	int error;

	if (err)
		return err;
	error = run_build(program, *recipe, &build);
	end_build(program, build);
	if (!build)
		err = ocl_no_memory(call);
	else if (error)
		err = refuse_build(call, codes, error, build->log);
	if (build)
		core_ref_put(&build->ref);
	if (notify)
		notify(program, data);
	return err;
}

static cl_int check_common(struct ocl_call *call, const struct ocl_devices *among, cl_uint count,
			   const cl_device_id *devices, build_notify_fn notify, void *data)
{
	cl_int err = ocl_check_callback(call, notify, data);

	if (err || (!count && !devices))
		return err;
	return ocl_check_devices(call, among, count, devices);
}

static struct core_input input_of(cl_program program)
{
	return (struct core_input){ program->format, program->input, program->input_size };
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
		      const char *options, build_notify_fn notify, void *data)
{
	static const struct failures codes = { CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS,
					       CL_COMPILER_NOT_AVAILABLE };
	struct ocl_call call = OCL_CALL;
	cl_int err = ocl_check(&call, program, OCL_PROGRAM) ?:
			     check_common(&call, &program->devices, count, devices, notify, data);
	struct core_input input;
	struct core_recipe recipe = { .inputs = &input, .input_count = 1, .options = options };

	if (err)
		return err;
	if (program->format == CORE_PROGRAM_BINARY && !program->input_size)
		return ocl_refuse(&call, CL_INVALID_OPERATION, "the program was made by linking");
	input = input_of(program);
	return make(&call, program, &recipe, &codes, notify, data);
}

static bool is_loadable(cl_program program)
{
	struct ocl_snapshot now;

	ocl_snapshot_take(&now, program);
	ocl_snapshot_drop(&now);
	return now.status == CL_BUILD_NONE && now.binary && now.kind == HALTER_PROGRAM_EXECUTABLE;
}

void ocl_program_load(cl_program program)
{
	const struct core_input input = input_of(program);
	const struct core_recipe recipe = { .inputs = &input, .input_count = 1 };
	struct ocl_build *build = NULL;

	if (!is_loadable(program))
		return;
	run_build(program, recipe, &build);

	/* Threads may make kernels side by side. The first build stands. */
	pthread_mutex_lock(&program->lock);
	if (!program->build && !program->is_building) {
		program->build = build;
		build = NULL;
	}
	pthread_mutex_unlock(&program->lock);
	if (build)
		core_ref_put(&build->ref);
}

/* The caller frees *@result, whatever happens. */
static cl_int list_headers(struct ocl_call *call, cl_uint count, const cl_program *programs,
			   const char **names, struct core_header **result)
{
	if (!count != !programs || !count != !names)
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "the headers, their names and their count do not agree");
	*result = calloc((size_t)count + 1, sizeof(**result));
	if (!*result)
		return ocl_no_memory(call);
	for (cl_uint i = 0; i < count; i++) {
		cl_int err = ocl_check(call, programs[i], OCL_PROGRAM);

		if (err)
			return err;
		if (!names[i] || !*names[i] || programs[i]->format != CORE_PROGRAM_SOURCE)
			return ocl_refuse(call, CL_INVALID_VALUE,
					  "header %u has no name or no source", i);
		(*result)[i] = (struct core_header){ names[i], programs[i]->input,
						     programs[i]->input_size };
	}
	return CL_SUCCESS;
}

cl_int clCompileProgram(cl_program program, cl_uint count, const cl_device_id *devices,
			const char *options, cl_uint header_count, const cl_program *programs,
			const char **names, build_notify_fn notify, void *data)
{
	static const struct failures codes = { CL_COMPILE_PROGRAM_FAILURE,
					       CL_INVALID_COMPILER_OPTIONS,
					       CL_COMPILER_NOT_AVAILABLE };
	struct ocl_call call = OCL_CALL;
	cl_int err = ocl_check(&call, program, OCL_PROGRAM) ?:
			     check_common(&call, &program->devices, count, devices, notify, data);
	struct core_header *headers = NULL;

	err = err ?: list_headers(&call, header_count, programs, names, &headers);
	if (!err && program->format == CORE_PROGRAM_BINARY)
		err = ocl_refuse(&call, CL_INVALID_OPERATION,
				 "the program has no source or SPIR-V");
	if (!err) {
		const struct core_input input = input_of(program);
		const struct core_recipe recipe = {
			.inputs = &input,
			.input_count = 1,
			.headers = headers,
			.header_count = header_count,
			.options = options,
			.goal = CORE_GOAL_OBJECT,
		};

		err = make(&call, program, &recipe, &codes, notify, data);
	}
	free(headers);
	return err;
}

/* The programs to be linked, held as they were when the call was made. */
struct parts {
	struct ocl_snapshot *snapshots;
	struct core_input *inputs;
	cl_uint count;
};

static cl_int take_part(struct ocl_call *call, struct parts *parts, cl_program program)
{
	struct ocl_snapshot *now = &parts->snapshots[parts->count];
	cl_int err = ocl_check(call, program, OCL_PROGRAM);

	if (err)
		return err;
	ocl_snapshot_take(now, program);
	parts->inputs[parts->count++] =
		(struct core_input){ CORE_PROGRAM_BINARY, now->binary, now->binary_size };
	if (!now->binary || now->kind == HALTER_PROGRAM_EXECUTABLE)
		return ocl_refuse(call, CL_INVALID_OPERATION,
				  "program %u is neither a compiled object nor a library",
				  parts->count - 1);
	return CL_SUCCESS;
}

static cl_int take_parts(struct ocl_call *call, struct parts *parts, cl_uint count,
			 const cl_program *programs)
{
	cl_int err = CL_SUCCESS;

	if (!count || !programs)
		return ocl_refuse(call, CL_INVALID_VALUE, "the list of programs is NULL or empty");
	parts->snapshots = calloc(count, sizeof(*parts->snapshots));
	parts->inputs = calloc(count, sizeof(*parts->inputs));
	if (!parts->snapshots || !parts->inputs)
		return ocl_no_memory(call);
	for (cl_uint i = 0; !err && i < count; i++)
		err = take_part(call, parts, programs[i]);
	return err;
}

static void drop_parts(struct parts *parts)
{
	while (parts->count)
		ocl_snapshot_drop(&parts->snapshots[--parts->count]);
	free(parts->inputs);
	free(parts->snapshots);
}

/* A link that has failed gives a program too, for its log. */
static cl_int link_parts(const struct ocl_call *call, const struct parts *parts,
			 struct ocl_devices devices, const char *options, build_notify_fn notify,
			 void *data, cl_program *result)
{
	static const struct failures codes = { CL_LINK_PROGRAM_FAILURE, CL_INVALID_LINKER_OPTIONS,
					       CL_LINKER_NOT_AVAILABLE };
	const struct core_recipe recipe = {
		.inputs = parts->inputs,
		.input_count = parts->count,
		.options = options,
		.goal = CORE_GOAL_LINKED,
	};
	cl_program program;
	cl_int err;

	program = ocl_program_new(call->context, devices, CORE_PROGRAM_BINARY, 0);
	if (!program)
		return ocl_no_memory(call);
	err = make(call, program, &recipe, &codes, notify, data);
	if (!err || err == codes.program)
		*result = program;
	else
		clReleaseProgram(program);
	return err;
}

cl_program clLinkProgram(cl_context context, cl_uint count, const cl_device_id *devices,
			 const char *options, cl_uint program_count, const cl_program *programs,
			 build_notify_fn notify, void *data, cl_int *status)
{
	struct ocl_call call = OCL_CALL;
	cl_int err = ocl_check(&call, context, OCL_CONTEXT) ?:
			     check_common(&call, &context->devices, count, devices, notify, data);
	cl_program program = NULL;
	struct parts parts = {};

	err = err ?: take_parts(&call, &parts, program_count, programs);
	if (!err)
		err = link_parts(&call, &parts, OCL_GIVEN_DEVICES(count, devices), options, notify,
				 data, &program);
	ocl_set_status(status, err);
	drop_parts(&parts);
	return program;
}
