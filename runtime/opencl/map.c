// SPDX-License-Identifier: MIT
/*
 * Maps, unmaps and migrations. On the CPU the host reaches an object at the address that kernels
 * use, so these only take their places in the queue. On a GPU a map and an unmap are copies.
 */
#include <stdlib.h>
#include <string.h>

#include "opencl/address.h"
#include "opencl/buffer.h"
#include "opencl/command.h"
#include "opencl/context.h"
#include "opencl/image.h"
#include "opencl/transfer.h"

#define MAP_WRITES (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)
#define MIGRATION_FLAGS (CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)

static bool conflict(const struct ocl_mapping *a, const struct ocl_mapping *b)
{
	for (int i = 0; i < 3; i++)
		if (a->origin[i] >= b->origin[i] + b->size[i] ||
		    b->origin[i] >= a->origin[i] + a->size[i])
			return false;
	return a->writes && b->writes;
}

static void link_mapping(cl_mem buffer, struct ocl_mapping *mapping)
{
	mapping->next = buffer->mappings;
	buffer->mappings = mapping;
	buffer->map_count++;
}

/* Returns false, and adds nothing, if some of its bytes would be mapped for writing twice. */
static bool add_mapping(cl_mem buffer, struct ocl_mapping *mapping)
{
	const struct ocl_mapping *other;

	pthread_mutex_lock(&buffer->lock);
	other = mapping->writes ? buffer->mappings : NULL;
	while (other && !conflict(mapping, other))
		other = other->next;
	if (!other)
		link_mapping(buffer, mapping);
	pthread_mutex_unlock(&buffer->lock);
	return !other;
}

/*
 * Takes out the latest mapping at @address, or returns NULL. Where there are several, the call
 * cannot say which it means: the one for writing goes first, so that no later map is refused amiss.
 */
static struct ocl_mapping *take_mapping(cl_mem buffer, const void *address)
{
	struct ocl_mapping **found = NULL, *mapping = NULL;

	pthread_mutex_lock(&buffer->lock);
	for (struct ocl_mapping **link = &buffer->mappings; *link; link = &(*link)->next)
		if ((*link)->address == address && (!found || (*link)->writes))
			found = link;
	if (found) {
		mapping = *found;
		*found = mapping->next;
		buffer->map_count--;
	}
	pthread_mutex_unlock(&buffer->lock);
	return mapping;
}

/* Where the host sees the buffer. Returns NULL if memory ran out. */
static char *host_view(cl_mem buffer)
{
	cl_mem root = buffer->parent ?: buffer;
	const struct core_memory *shadow;

	if (buffer->host || buffer->object.context->device->shares_host_memory)
		return buffer->host ?: buffer->address;
	pthread_mutex_lock(&root->lock);
	root->shadow = root->shadow ?: core_memory_alloc(root->size);
	shadow = root->shadow;
	pthread_mutex_unlock(&root->lock);
	return shadow ? (char *)shadow->address + (buffer->address - root->address) : NULL;
}

enum traffic {
	NONE,
	TO_HOST,
	TO_DEVICE,
};

static cl_int enqueue_traffic(struct ocl_command command, cl_mem buffer,
			      const struct ocl_mapping *part, enum traffic traffic)
{
	struct core_ref *const hold = &buffer->object.ref;
	char *const remote = buffer->address + part->origin[0];
	const struct core_copy copy = {
		.to = traffic == TO_HOST ? part->address : remote,
		.from = traffic == TO_HOST ? remote : part->address,
		.size = { part->size[0], 1, 1 },
	};

	command.holds = &hold;
	command.hold_count = 1;
	if (traffic == NONE || command.call.context->device->shares_host_memory)
		return ocl_enqueue_nop(&command, 0);
	return ocl_enqueue(&command, ocl_submit_copy, &copy);
}

static cl_int check_map_flags(const struct ocl_call *call, cl_map_flags flags)
{
	if (flags != CL_MAP_WRITE_INVALIDATE_REGION && flags & ~(CL_MAP_READ | CL_MAP_WRITE))
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "map flags %#lx are unknown or exclude each other", flags);
	return CL_SUCCESS;
}

static cl_int map(const struct ocl_command *command, cl_mem object, cl_map_flags flags,
		  const struct ocl_mapping *part)
{
	cl_int err = check_map_flags(&command->call, flags);
	struct ocl_mapping *mapping;

	if (!err)
		err = ocl_check_host_access(&command->call, object, flags & CL_MAP_READ,
					    flags & MAP_WRITES);
	if (err)
		return err;
	mapping = malloc(sizeof(*mapping));
	if (!mapping)
		return ocl_no_memory(&command->call);
	*mapping = *part;
	mapping->writes = flags & MAP_WRITES;
	mapping->only_reads = flags == CL_MAP_READ;
	if (!add_mapping(object, mapping)) {
		free(mapping);
		return ocl_refuse(
			&command->call, CL_INVALID_OPERATION,
			"some of the bytes from offset %td on are mapped for writing already",
			(char *)part->address - host_view(object));
	}
	err = enqueue_traffic(*command, object, part,
			      flags == CL_MAP_WRITE_INVALIDATE_REGION ? NONE : TO_HOST);
	if (err)
		free(take_mapping(object, part->address));
	return err;
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
			 cl_map_flags flags, size_t offset, size_t size, cl_uint wait_count,
			 const cl_event *waits, cl_event *event, cl_int *status)
{
	struct ocl_command command =
		OCL_COMMAND(CL_COMMAND_MAP_BUFFER, queue, wait_count, waits, event);
	struct ocl_mapping part = { .origin = { offset }, .size = { size, 1, 1 } };
	cl_int err = ocl_check_command(&command) ?: ocl_check_buffer(&command.call, buffer);

	if (!err && !size)
		err = ocl_refuse(&command.call, CL_INVALID_VALUE, "the range is empty");
	if (!err)
		err = ocl_check_range(&command.call, buffer, offset, size);
	if (!err && !host_view(buffer))
		err = ocl_refuse(&command.call, CL_MAP_FAILURE,
				 "the host has no room for the buffer");
	if (!err) {
		command.blocking = blocking;
		part.address = host_view(buffer) + offset;
		err = map(&command, buffer, flags, &part);
	}
	ocl_set_status(status, err);
	return err ? NULL : part.address;
}

static cl_int give_pitches(const struct ocl_call *call, const struct ocl_image *image,
			   size_t *row_pitch, size_t *slice_pitch)
{
	if (!row_pitch || (!slice_pitch && image->slice_pitch))
		return ocl_refuse(call, CL_INVALID_VALUE, "the place for a pitch is NULL");
	*row_pitch = image->row_pitch;
	if (slice_pitch)
		*slice_pitch = image->slice_pitch;
	return CL_SUCCESS;
}

void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
			const size_t *origin, const size_t *region, size_t *row_pitch,
			size_t *slice_pitch, cl_uint wait_count, const cl_event *waits,
			cl_event *event, cl_int *status)
{
	struct ocl_command command =
		OCL_COMMAND(CL_COMMAND_MAP_IMAGE, queue, wait_count, waits, event);
	struct core_image_span span = {};
	cl_int err = ocl_check_command(&command);

	if (!err)
		err = ocl_locate_pixels(&command.call, image, origin, region, &span);
	if (!err)
		err = give_pitches(&command.call, image->image, row_pitch, slice_pitch);
	if (!err) {
		struct ocl_mapping part = { .address = span.start };

		memcpy(part.origin, origin, sizeof(part.origin));
		memcpy(part.size, region, sizeof(part.size));
		command.blocking = blocking;
		err = map(&command, image, flags, &part);
	}
	ocl_set_status(status, err);
	return err ? NULL : span.start;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *address,
			       cl_uint wait_count, const cl_event *waits, cl_event *event)
{
	struct ocl_command command =
		OCL_COMMAND(CL_COMMAND_UNMAP_MEM_OBJECT, queue, wait_count, waits, event);
	cl_int err = ocl_check_command(&command) ?: ocl_check(&command.call, buffer, OCL_BUFFER);
	struct ocl_mapping *mapping;

	if (err)
		return err;
	mapping = take_mapping(buffer, address);
	if (!mapping)
		return ocl_refuse(&command.call, CL_INVALID_VALUE,
				  "the pointer is not that of a mapping of this buffer");
	err = enqueue_traffic(command, buffer, mapping, mapping->only_reads ? NONE : TO_DEVICE);
	if (!err) {
		free(mapping);
		return CL_SUCCESS;
	}
	pthread_mutex_lock(&buffer->lock);
	link_mapping(buffer, mapping);
	pthread_mutex_unlock(&buffer->lock);
	return err;
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *address,
		       size_t size, cl_uint wait_count, const cl_event *waits, cl_event *event)
{
	struct ocl_command command =
		OCL_COMMAND(CL_COMMAND_SVM_MAP, queue, wait_count, waits, event);
	cl_int err = ocl_check_command(&command) ?: check_map_flags(&command.call, flags);

	if (err)
		return err;
	if (!size)
		return ocl_refuse(&command.call, CL_INVALID_VALUE, "the range is empty");
	command.blocking = blocking;
	return ocl_check_bytes(&command.call, address, size) ?: ocl_enqueue_nop(&command, 0);
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void *address, cl_uint wait_count,
			 const cl_event *waits, cl_event *event)
{
	struct ocl_command command =
		OCL_COMMAND(CL_COMMAND_SVM_UNMAP, queue, wait_count, waits, event);
	cl_int err = ocl_check_command(&command) ?: ocl_check_bytes(&command.call, address, 0);

	return err ?: ocl_enqueue_nop(&command, 0);
}

static cl_int migrate(const struct ocl_command *command, cl_mem_migration_flags flags)
{
	if (flags & ~MIGRATION_FLAGS)
		return ocl_refuse(&command->call, CL_INVALID_VALUE,
				  "migration flags %#lx are unknown", flags);
	return ocl_enqueue_nop(command, 0);
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem *buffers,
				  cl_mem_migration_flags flags, cl_uint wait_count,
				  const cl_event *waits, cl_event *event)
{
	struct ocl_command command =
		OCL_COMMAND(CL_COMMAND_MIGRATE_MEM_OBJECTS, queue, wait_count, waits, event);
	cl_int err = ocl_check_command(&command);

	if (err)
		return err;
	if (!count || !buffers)
		return ocl_refuse(&command.call, CL_INVALID_VALUE,
				  "the buffer list is NULL or empty");
	for (cl_uint i = 0; i < count && !err; i++)
		err = ocl_check(&command.call, buffers[i], OCL_BUFFER);
	return err ?: migrate(&command, flags);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void **addresses,
			      const size_t *sizes, cl_mem_migration_flags flags, cl_uint wait_count,
			      const cl_event *waits, cl_event *event)
{
	struct ocl_command command =
		OCL_COMMAND(CL_COMMAND_SVM_MIGRATE_MEM, queue, wait_count, waits, event);
	cl_int err = ocl_check_command(&command);

	if (err)
		return err;
	if (!count || !addresses)
		return ocl_refuse(&command.call, CL_INVALID_VALUE,
				  "the pointer list is NULL or empty");
	for (cl_uint i = 0; i < count && !err; i++)
		err = ocl_check_bytes(&command.call, addresses[i], sizes ? sizes[i] : 0);
	return err ?: migrate(&command, flags);
}

cl_int clEnqueueMigrateMemINTEL(cl_command_queue queue, const void *address, size_t size,
				cl_mem_migration_flags flags, cl_uint wait_count,
				const cl_event *waits, cl_event *event)
{
	struct ocl_command command =
		OCL_COMMAND(CL_COMMAND_MIGRATEMEM_INTEL, queue, wait_count, waits, event);
	cl_int err = ocl_check_command(&command) ?: ocl_check_bytes(&command.call, address, size);

	return err ?: migrate(&command, flags);
}

/* The extension defines no advice. */
cl_int clEnqueueMemAdviseINTEL(cl_command_queue queue, const void *address, size_t size,
			       cl_mem_advice_intel advice, cl_uint wait_count,
			       const cl_event *waits, cl_event *event)
{
	struct ocl_command command =
		OCL_COMMAND(CL_COMMAND_MEMADVISE_INTEL, queue, wait_count, waits, event);
	cl_int err = ocl_check_command(&command) ?: ocl_check_bytes(&command.call, address, size);

	if (!err && advice)
		return ocl_refuse(&command.call, CL_INVALID_VALUE, "there is no advice %#x",
				  advice);
	return err ?: ocl_enqueue_nop(&command, 0);
}
