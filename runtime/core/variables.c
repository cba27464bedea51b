// SPDX-License-Identifier: MIT
#include "core/variables.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/util.h"

static int allocate(struct core_variable *variable, void **address)
{
	uint64_t size = variable->record->size;
	uint64_t align = core_max(variable->record->align, HALTER_KERNEL_ALIGN);

	if (size > PTRDIFF_MAX || align & (align - 1))
		return -EIO;
	variable->memory = core_memory_alloc_aligned(core_max(size, 1), align);
	if (!variable->memory)
		return -ENOMEM;
	*address = memset(variable->memory->address, 0, size);
	return 0;
}

static int place(struct core_variables *variables, const struct halter_record *record,
		 const struct core_variables *const *origins, unsigned int input_count)
{
	const struct halter_variable_record *from = core_record_payload(record);
	size_t number = variables->count;

	if (!core_record_string(record, sizeof(*from), 0))
		return -EIO;
	variables->all[variables->count++].record = from;
	variables->global_bytes += from->is_global ? from->size : 0;
	if (!origins || from->input == HALTER_NO_INPUT)
		return allocate(&variables->all[number], &variables->addresses[number]);
	if (from->input >= input_count || from->input_number >= origins[from->input]->count ||
	    from->size > origins[from->input]->all[from->input_number].record->size)
		return -EIO;
	variables->addresses[number] = origins[from->input]->addresses[from->input_number];
	return 0;
}

static bool holds(const struct core_variables *variables, uint64_t number, uint64_t offset,
		  uint64_t size)
{
	return number < variables->count && offset <= variables->all[number].record->size &&
	       size <= variables->all[number].record->size - offset;
}

static int fill(const struct core_variables *variables, const struct halter_record *record)
{
	const struct halter_contents_record *from = core_record_payload(record);
	size_t size = record->size - sizeof(*from);

	if (record->size < sizeof(*from) || !holds(variables, from->variable, 0, size))
		return -EIO;
	if (variables->all[from->variable].memory)
		memcpy(variables->addresses[from->variable], from->bytes, size);
	return 0;
}

static int point(const struct core_variables *variables, const struct halter_record *record)
{
	const struct halter_pointer_record *from = core_record_payload(record);
	const struct core_variable *variable;
	uintptr_t address;
	char *slot;

	if (record->size < sizeof(*from) || from->target >= variables->count ||
	    !holds(variables, from->variable, from->offset, sizeof(address)))
		return -EIO;
	/* Another program's variable has its value, but for imported addresses that it still lacks. */
	variable = &variables->all[from->variable];
	slot = (char *)variables->addresses[from->variable] + from->offset;
	memcpy(&address, slot, sizeof(address));
	if (!variable->memory &&
	    (address || variable->record->input == variables->all[from->target].record->input))
		return 0;
	address = (uintptr_t)variables->addresses[from->target] + from->addend;
	memcpy(slot, &address, sizeof(address));
	return 0;
}

static int apply(const struct core_variables *variables, const struct core_blob *records,
		 enum halter_record_type type,
		 int (*step)(const struct core_variables *, const struct halter_record *))
{
	const struct halter_record *record = NULL;
	int err = 0;

	while (!err && (record = core_record_next(records, record))) {
		if (record->type == type)
			err = step(variables, record);
	}
	return err;
}

int core_variables_init(struct core_variables *variables, const struct core_blob *records,
			const struct core_variables *const *origins, unsigned int input_count)
{
	size_t count = core_record_count(records, HALTER_RECORD_VARIABLE);
	const struct halter_record *record = NULL;
	int err = 0;

	*variables = (struct core_variables){};
	if (!count)
		return 0;
	variables->all = calloc(count, sizeof(*variables->all));
	variables->addresses = calloc(count, sizeof(*variables->addresses));
	if (!variables->all || !variables->addresses)
		return -ENOMEM;
	while (!err && (record = core_record_next(records, record))) {
		if (record->type == HALTER_RECORD_VARIABLE)
			err = place(variables, record, origins, input_count);
	}
	err = err ?: apply(variables, records, HALTER_RECORD_CONTENTS, fill);
	return err ?: apply(variables, records, HALTER_RECORD_POINTER, point);
}

void core_variables_fini(struct core_variables *variables)
{
	for (size_t i = 0; i < variables->count; i++)
		core_memory_free(variables->all[i].memory);
	free((void *)variables->addresses);
	free(variables->all);
}

void *core_variables_find(const struct core_variables *variables, const char *name, size_t *size)
{
	for (size_t i = 0; i < variables->count; i++) {
		if (!strcmp(variables->all[i].record->name, name)) {
			*size = variables->all[i].record->size;
			return variables->addresses[i];
		}
	}
	return NULL;
}
