// SPDX-License-Identifier: MIT
/* The host's access to program-scope variables. */
#include "opencl/variable.h"

#include "opencl/address.h"
#include "opencl/program.h"
#include "opencl/transfer.h"

#define COMMAND_READ 0x418e
#define COMMAND_WRITE 0x418f

struct access {
	cl_program program;
	const char *name;
	size_t size, offset;
	void *host;
};

static cl_int find(const struct ocl_call *call, const struct core_program *core,
		   const struct access *access, char **address)
{
	size_t size;

	if (!core || core_program_kind(core) != HALTER_PROGRAM_EXECUTABLE)
		return ocl_refuse(call, CL_INVALID_PROGRAM_EXECUTABLE,
				  "the program has not been built or linked with success");
	if (!access->name)
		return ocl_refuse(call, CL_INVALID_VALUE, "the name is NULL");
	*address = core_program_find_variable(core, access->name, &size);
	if (!*address)
		return ocl_refuse(call, CL_INVALID_ARG_VALUE, "the program has no variable '%s'",
				  access->name);
	if (!access->size || access->size > size || access->offset > size - access->size)
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "%zu bytes at %zu are no part of '%s', which has %zu",
				  access->size, access->offset, access->name, size);
	*address += access->offset;
	return ocl_check_bytes(call, access->host, access->size);
}

/* The command holds the build, since the program may be released or built again before it runs. */
static cl_int enqueue(struct ocl_command command, struct ocl_build *build, char *variable,
		      const struct access *access)
{
	struct core_copy copy = { .to = variable,
				  .from = access->host,
				  .size = { access->size, 1, 1 } };
	struct core_ref *holds[] = { &build->ref, core_allocation_hold(access->host) };
	cl_int err;

	if (command.type == COMMAND_READ) {
		copy.to = access->host;
		copy.from = variable;
	}
	command.holds = holds;
	command.hold_count = ARRAY_SIZE(holds);
	err = ocl_enqueue(&command, ocl_submit_copy, &copy);
	core_refs_put(&holds[1], 1);
	return err;
}

static cl_int transfer(struct ocl_command command, bool blocking, const struct access *access)
{
	cl_int err = ocl_check_command(&command) ?:
			     ocl_check(&command.call, access->program, OCL_PROGRAM);
	struct ocl_snapshot now;
	char *variable = NULL;

	if (err)
		return err;
	command.blocking = blocking;
	ocl_snapshot_take(&now, access->program);
	err = find(&command.call, now.core, access, &variable) ?:
		      enqueue(command, now.build, variable, access);
	ocl_snapshot_drop(&now);
	return err;
}

cl_int clEnqueueReadGlobalVariableINTEL(cl_command_queue queue, cl_program program,
					const char *name, cl_bool blocking, size_t size,
					size_t offset, void *to, cl_uint wait_count,
					const cl_event *waits, cl_event *event)
{
	return transfer(OCL_COMMAND(COMMAND_READ, queue, wait_count, waits, event), blocking,
			&(struct access){ program, name, size, offset, to });
}

cl_int clEnqueueWriteGlobalVariableINTEL(cl_command_queue queue, cl_program program,
					 const char *name, cl_bool blocking, size_t size,
					 size_t offset, const void *from, cl_uint wait_count,
					 const cl_event *waits, cl_event *event)
{
	return transfer(OCL_COMMAND(COMMAND_WRITE, queue, wait_count, waits, event), blocking,
			&(struct access){ program, name, size, offset, (void *)from });
}
