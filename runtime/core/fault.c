// SPDX-License-Identifier: MIT
/*
 * A launch keeps only the addresses of its buffers, and their sizes are looked up here, so that a
 * kernel that does not fault pays nothing for the report.
 */
#include "core/fault.h"

#include <inttypes.h>
#include <string.h>

#include "core/allocation.h"
#include "core/group.h"
#include "core/job.h"
#include "core/site.h"
#include "core/util.h"

/* No process has memory below this. */
#define NULL_BYTES (64 * KIB)

static const char *const deeds[] = {
	[CORE_TRAP_READ] = "read from",
	[CORE_TRAP_WRITE] = "wrote to",
	[CORE_TRAP_ADDRESS] = "used an address that is misaligned, or beyond any memory,",
	[CORE_TRAP_STACK] = "overflowed its stack",
	[CORE_TRAP_INSTRUCTION] = "ran into a trap",
	[CORE_TRAP_ARITHMETIC] = "raised an arithmetic exception",
};

/* Memory that the kernel was given. */
struct region {
	uintptr_t start;
	size_t size; /* 0 if it is not known */
	const struct core_arg *arg; /* or else it has a name */
	const char *name;
};

/* From @address to the end of the buffer that it lies in; or 0 if Halter did not allocate that. */
static size_t bytes_from(const char *address)
{
	return core_allocation_bytes_from(address) ?: core_memory_bytes_from(address);
}

static bool find_region(const struct core_launch *launch, const struct core_fault *fault,
			const struct core_arg *arg, struct region *region)
{
	union {
		const char *address;
		uint64_t offset;
	} value;

	if (arg->kind != HALTER_ARG_GLOBAL && arg->kind != HALTER_ARG_CONSTANT &&
	    arg->kind != HALTER_ARG_LOCAL)
		return false;
	memcpy(&value, (const char *)launch->dispatch.args + arg->offset, sizeof(value));
	if (arg->kind == HALTER_ARG_LOCAL)
		*region = (struct region){ (uintptr_t)fault->local + value.offset, 0, arg, NULL };
	else
		*region = (struct region){ value.offset, bytes_from(value.address), arg, NULL };
	return true;
}

static uintptr_t distance(uintptr_t address, const struct region *region)
{
	if (address < region->start)
		return region->start - address;
	return address - core_min(address, region->start + region->size);
}

static void keep_nearer(uintptr_t address, struct region region, struct region *nearest)
{
	if ((!nearest->arg && !nearest->name) ||
	    distance(address, &region) < distance(address, nearest))
		*nearest = region;
}

static void say_region(struct core_text *text, const struct core_kernel *kernel,
		       const struct region *region)
{
	if (!region->arg)
		core_text_add(text, "%s", region->name);
	else if (*region->arg->name)
		core_text_add(text, "argument %td '%s'", region->arg - kernel->args,
			      region->arg->name);
	else
		core_text_add(text, "argument %td", region->arg - kernel->args);

	if (!region->start)
		core_text_add(text, ", which is NULL");
	else if (region->size)
		core_text_detail(text, " (%zu bytes at %#" PRIxPTR ")", region->size,
				 region->start);
	else
		core_text_detail(text, " (at %#" PRIxPTR ")", region->start);
}

static void say_distance(struct core_text *text, uintptr_t address, const struct region *region)
{
	const char *side = region->size ? "past the end of" : "after the start of";

	if (address - region->start < region->size) {
		core_text_add(text, ", within ");
		return;
	}
	core_text_add(text, ", ");
	core_text_detail(text, "%" PRIuPTR " bytes ", distance(address, region));
	core_text_add(text, "%s ", address < region->start ? "before" : side);
}

/* The nearest argument, after the group's own memory if that is nearer still. */
static void say_place(struct core_text *text, const struct core_launch *launch,
		      const struct core_fault *fault)
{
	const struct core_kernel *kernel = launch->kernel;
	const uintptr_t address = (uintptr_t)fault->trap.address;
	const struct region own[] = {
		{ (uintptr_t)fault->local, kernel->local_bytes, NULL, "its local variables" },
		{ (uintptr_t)fault->private, launch->private_bytes, NULL, "its private arrays" },
	};
	struct region region, arg = {}, nearest;

	for (uint32_t i = 0; i < kernel->arg_count; i++) {
		if (find_region(launch, fault, &kernel->args[i], &region))
			keep_nearer(address, region, &arg);
	}
	nearest = arg;
	for (size_t i = 0; i < CORE_COUNT(own) && address >= NULL_BYTES; i++) {
		if (own[i].size)
			keep_nearer(address, own[i], &nearest);
	}
	if (address < NULL_BYTES)
		core_text_add(text, ", through a null pointer");
	if (nearest.name) {
		say_distance(text, address, &nearest);
		say_region(text, kernel, &nearest);
	}
	if (!arg.arg)
		return;
	if (nearest.name || address < NULL_BYTES)
		core_text_add(text, "; the nearest is ");
	else
		say_distance(text, address, &arg);
	say_region(text, kernel, &arg);
}

/* A sub-group in a strip may have work-items of several groups. */
static void say_group(struct core_text *text, const struct core_launch *launch,
		      const struct core_fault *fault)
{
	const struct halter_dispatch *range = &launch->dispatch;
	uint64_t strips = core_strips_in_row(range), row = fault->strip / strips;
	uint64_t start = fault->strip % strips * range->joined, size = range->enqueued_size[0];
	uint64_t first = start + fault->item / size;
	uint64_t last = start + (fault->item + launch->code->width - 1) / size;

	last = core_min(last, core_min(start + range->joined, range->group_count[0]) - 1);
	core_text_detail(text, " in work-group (%" PRIu64, first);
	if (last > first)
		core_text_detail(text, " to %" PRIu64, last);
	core_text_detail(text, ", %" PRIu64 ", %" PRIu64 ")", row % range->group_count[1],
			 row / range->group_count[1]);
}

static void say_line(struct core_text *text, const char *code)
{
	char line[512];

	if (core_describe_line(line, sizeof(line), code, &text->source_ns))
		core_text_add(text, "; at %s", line);
}

void core_fault_describe(struct core_text *text, const struct core_launch *launch,
			 const struct core_fault *fault)
{
	const struct core_trap *trap = &fault->trap;
	bool is_access = trap->kind == CORE_TRAP_READ || trap->kind == CORE_TRAP_WRITE;

	core_text_add(text, "kernel '%s' %s", launch->kernel->name, deeds[trap->kind]);
	if (is_access)
		core_text_detail(text, " 0x%" PRIxPTR, (uintptr_t)trap->address);
	say_group(text, launch, fault);
	if (is_access)
		say_place(text, launch, fault);
	if (launch->code->has_lines)
		say_line(text, trap->code);
}
