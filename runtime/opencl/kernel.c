// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "opencl/kernel.h"
#include "opencl/program.h"

static void release_kernel(struct core_ref *ref)
{
	cl_kernel kernel = ocl_object_of(ref, struct _cl_kernel);

	ocl_drop_args(kernel);
	ocl_program_detach(kernel->program);
	ocl_object_end(&kernel->object);
	free(kernel);
}

/* The caller has attached to @program, so that @core lasts. */
static cl_int create_kernel(const struct ocl_call *call, cl_program program,
			    const struct core_kernel *core, cl_kernel *result)
{
	const size_t per_arg = sizeof(struct core_ref *) + sizeof(bool);
	cl_kernel kernel = calloc(1, sizeof(*kernel) + core->arg_count * per_arg + core->arg_bytes);
	const struct core_program *built;
	cl_int err;

	if (!kernel)
		return ocl_no_memory(call);
	err = ocl_program_attach(call, program, &built);
	if (err) {
		free(kernel);
		return err;
	}
	ocl_object_init(&kernel->object, OCL_KERNEL, call->context, release_kernel);
	kernel->program = program;
	kernel->core = core;
	kernel->args = (char *)&kernel->buffers[core->arg_count];
	kernel->is_set = (bool *)(kernel->args + core->arg_bytes);
	*result = kernel;
	return CL_SUCCESS;
}

static cl_int open_program(struct ocl_call *call, cl_program program,
			   const struct core_program **built)
{
	cl_int err = ocl_check(call, program, OCL_PROGRAM);

	if (err)
		return err;
	ocl_program_load(program);
	return ocl_program_attach(call, program, built);
}

static cl_int create_by_name(struct ocl_call *call, cl_program program, const char *name,
			     cl_kernel *result)
{
	const struct core_program *built = NULL;
	const struct core_kernel *core;
	cl_int err = open_program(call, program, &built);

	if (err)
		return err;
	core = name ? core_program_find_kernel(built, name) : NULL;
	if (core)
		err = create_kernel(call, program, core, result);
	else if (name)
		err = ocl_refuse(call, CL_INVALID_KERNEL_NAME,
				 "there is no kernel '%.100s' among '%s'", name,
				 program->build->kernel_names);
	else
		err = ocl_refuse(call, CL_INVALID_VALUE, "the kernel's name is NULL");
	ocl_program_detach(program);
	return err;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *status)
{
	cl_kernel kernel = NULL;

	ocl_set_status(status, create_by_name(&OCL_CALL, program, name, &kernel));
	return kernel;
}

static cl_int create_all(const struct ocl_call *call, cl_program program,
			 const struct core_program *built, cl_uint room, cl_kernel *kernels)
{
	const cl_uint count = core_program_kernel_count(built);

	if (room < count)
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "the program has %u kernels, and the list has room for %u", count,
				  room);
	for (cl_uint i = 0; i < count; i++) {
		cl_int err =
			create_kernel(call, program, core_program_kernel(built, i), &kernels[i]);

		if (err) {
			while (i--)
				core_ref_put(&kernels[i]->object.ref);
			return err;
		}
	}
	return CL_SUCCESS;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *kernels,
				cl_uint *count)
{
	const struct core_program *built = NULL;
	struct ocl_call call = OCL_CALL;
	cl_int err = open_program(&call, program, &built);

	if (err)
		return err;
	if (kernels)
		err = create_all(&call, program, built, room, kernels);
	if (count && !err)
		*count = core_program_kernel_count(built);
	ocl_program_detach(program);
	return err;
}

cl_kernel clCloneKernel(cl_kernel source, cl_int *status)
{
	struct ocl_call call = OCL_CALL;
	cl_kernel kernel = NULL;
	cl_int err = ocl_check(&call, source, OCL_KERNEL);

	if (!err)
		err = create_kernel(&call, source->program, source->core, &kernel);
	ocl_set_status(status, err);
	if (err)
		return NULL;
	kernel->timeout_ms = source->timeout_ms;
	kernel->reach = source->reach;
	ocl_copy_args(kernel, source);
	return kernel;
}

cl_int __ti_set_kernel_timeout_ms(cl_kernel kernel, cl_uint timeout_ms)
{
	cl_int err = ocl_check(&OCL_CALL, kernel, OCL_KERNEL);

	if (!err)
		kernel->timeout_ms = timeout_ms;
	return err;
}
