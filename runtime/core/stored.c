// SPDX-License-Identifier: MIT
/* The section is a stream of records, of which the first has the version of the others. */
#include "core/stored.h"

#include <stdlib.h>
#include <string.h>

#include "core/record.h"

#define RECORD_VERSION 0x200

static const uint32_t version = HALTER_GPU_ABI_VERSION;

/* Appends to @to those records of @from that are stored. */
static int copy_stored(const struct core_blob *from, struct core_blob *to)
{
	const struct halter_record *record = NULL;
	int err = 0;

	while (!err && (record = core_record_next(from, record))) {
		if (record->type == HALTER_RECORD_KERNEL || record->type == HALTER_RECORD_ARG ||
		    record->type == HALTER_RECORD_EXPORT || record->type == HALTER_RECORD_PTX)
			err = core_record_append(to, record->type, core_record_payload(record),
						 record->size);
	}
	return err;
}

int core_stored_pack(struct core_binary parts, const struct core_blob *records,
		     struct core_blob *binary)
{
	struct core_blob section = {};
	int err = 0;

	if (core_record_find(records, HALTER_RECORD_PTX, 0))
		err = core_record_append(&section, RECORD_VERSION, &version, sizeof(version)) ?:
			      copy_stored(records, &section);
	parts.gpu = section.data;
	parts.gpu_size = section.size;
	err = err ?: core_binary_pack(&parts, binary);
	free(section.data);
	return err;
}

static bool is_current(const struct core_blob *section)
{
	const struct halter_record *first = core_record_next(section, NULL);

	return first && first->type == RECORD_VERSION && first->size == sizeof(version) &&
	       !memcmp(core_record_payload(first), &version, sizeof(version)) &&
	       core_records_whole(section);
}

/* A binary may lie at any address, and records may not. */
static bool unpack(const struct core_binary *parts, struct core_blob *records)
{
	struct core_blob section = { malloc(parts->gpu_size), parts->gpu_size };
	bool is_whole;

	if (!section.data)
		return false;
	memcpy(section.data, parts->gpu, section.size);
	is_whole =
		is_current(&section) && !copy_stored(&section, records) &&
		!core_record_append(records, HALTER_RECORD_IR, parts->ir, parts->ir_size) &&
		!core_record_append(records, HALTER_RECORD_KIND, &parts->kind, sizeof(parts->kind));
	free(section.data);
	return is_whole;
}

bool core_stored_recall(const struct core_recipe *recipe, struct core_blob *records)
{
	const struct core_input *input = recipe->inputs;
	struct core_binary parts;

	if (!recipe->for_gpu || recipe->input_count != 1 || input->format != CORE_PROGRAM_BINARY ||
	    (recipe->goal != CORE_GOAL_EXECUTABLE && recipe->goal != CORE_GOAL_EITHER) ||
	    core_binary_unpack(input->data, input->size, &parts) || !parts.gpu_size)
		return false;
	*records = (struct core_blob){};
	if (unpack(&parts, records))
		return true;
	free(records->data);
	return false;
}
