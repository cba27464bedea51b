// SPDX-License-Identifier: MIT
#include "records.h"

#include <stdlib.h>
#include <string.h>

#include "core/cache.h"
#include "core/record.h"

/* As in core/compiler.c. */
#define RECORD_LOG 0x100
#define RECORD_HEADERS 0x101

/* @strings is a literal, which follows the structure at @head with all its NULs. */
#define ADD(entry, type, head, strings) \
	add(entry, type, head, sizeof(*(head)), strings, sizeof(strings))
#define ADD_TEXT(entry, type, text) add(entry, type, "", 0, text, sizeof(text))
#define ADD_FIXED(entry, type, head) add(entry, type, head, sizeof(*(head)), "", 0)

static void add(struct core_blob *entry, uint32_t type, const void *head, size_t head_size,
		const char *tail, size_t tail_size)
{
	char payload[128];

	memcpy(mempcpy(payload, head, head_size), tail, tail_size);
	if (core_record_append(entry, type, payload, head_size + tail_size))
		abort();
}

static void add_kernel(struct core_blob *entry)
{
	struct halter_kernel_record kernel = { .local_bytes = 4, .arg_count = 2, .arg_bytes = 16 };
	struct halter_arg_record local = { .kind = HALTER_ARG_LOCAL, .size = 8 };
	struct halter_arg_record value = { .kind = HALTER_ARG_VALUE, .offset = 8, .size = 4 };

	ADD(entry, HALTER_RECORD_KERNEL, &kernel, "k\0");
	ADD(entry, HALTER_RECORD_ARG, &local, "p\0int*");
	ADD(entry, HALTER_RECORD_ARG, &value, "n\0int");
}

static void add_variables(struct core_blob *entry)
{
	struct halter_variable_record shared = { .size = 16, .align = 8, .is_global = true };
	struct halter_variable_record own = { .size = 8, .align = 8, .input = HALTER_NO_INPUT };
	struct halter_contents_record contents = { .variable = 1 };
	struct halter_pointer_record pointer = { .target = 1, .offset = 8, .addend = 4 };

	ADD(entry, HALTER_RECORD_VARIABLE, &shared, "v");
	ADD(entry, HALTER_RECORD_VARIABLE, &own, "w");
	ADD(entry, HALTER_RECORD_CONTENTS, &contents, "bytes");
	ADD_FIXED(entry, HALTER_RECORD_POINTER, &pointer);
}

struct core_blob sample_entry(bool has_header)
{
	uint32_t kind = HALTER_PROGRAM_EXECUTABLE;
	struct core_key headers = {};
	struct core_blob entry = {};
	bool absent = false;

	ADD_TEXT(&entry, HALTER_RECORD_IR, "IR");
	ADD_FIXED(&entry, HALTER_RECORD_KIND, &kind);
	add_kernel(&entry);
	add_variables(&entry);
	ADD_TEXT(&entry, HALTER_RECORD_IMPORT, "f");
	ADD_TEXT(&entry, HALTER_RECORD_EXPORT, "g");
	if (has_header) {
		ADD_TEXT(&entry, HALTER_RECORD_DEPENDENCY, HEADER_PATH);
		core_key_add(&headers, &absent, sizeof(absent));
		core_key_add_text(&headers, HEADER_TEXT);
	}
	ADD_TEXT(&entry, RECORD_LOG, "log");
	ADD_FIXED(&entry, RECORD_HEADERS, &headers);
	return entry;
}
