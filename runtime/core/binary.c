// SPDX-License-Identifier: MIT
#include "core/binary.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "core/util.h"

static size_t section_bytes(size_t size)
{
	return sizeof(struct core_binary_section) + core_align(size, CORE_BINARY_ALIGN);
}

/* Returns its end. */
static char *put_section(char *at, uint32_t type, uint32_t flags, const void *payload, size_t size)
{
	struct core_binary_section section = { .type = type, .flags = flags, .size = size };

	memcpy(mempcpy(at, &section, sizeof(section)), payload, size);
	return at + section_bytes(size);
}

int core_binary_pack(const struct core_binary *parts, struct core_blob *binary)
{
	struct core_binary_header header = { .version = CORE_BINARY_VERSION };
	size_t body_size = section_bytes(parts->ir_size) +
			   (parts->kind ? section_bytes(sizeof(parts->kind)) : 0) +
			   (parts->gpu_size ? section_bytes(parts->gpu_size) : 0);
	char *data = calloc(1, sizeof(header) + body_size);
	char *body, *at;

	if (!data)
		return -ENOMEM;
	body = data + sizeof(header);
	at = put_section(body, CORE_SECTION_IR, 0, parts->ir, parts->ir_size);
	if (parts->kind)
		at = put_section(at, CORE_SECTION_KIND, 0, &parts->kind, sizeof(parts->kind));
	if (parts->gpu_size)
		put_section(at, CORE_SECTION_GPU, CORE_SECTION_OPTIONAL, parts->gpu,
			    parts->gpu_size);
	memcpy(header.magic, CORE_BINARY_MAGIC, sizeof(header.magic));
	header.size = sizeof(header) + body_size;
	header.checksum = XXH3_64bits(body, body_size);
	memcpy(data, &header, sizeof(header));
	*binary = (struct core_blob){ .data = data, .size = header.size };
	return 0;
}

static const char *check_header(const char *binary, size_t size)
{
	struct core_binary_header header;

	if (size < sizeof(header.magic) ||
	    memcmp(binary, CORE_BINARY_MAGIC, sizeof(header.magic)) != 0)
		return "it is not a Halter program binary";
	if (size < sizeof(header))
		return "it is cut short";
	memcpy(&header, binary, sizeof(header));
	if (header.version != CORE_BINARY_VERSION || header.reserved)
		return "its format is of a version that this Halter does not read";
	if (header.size > size)
		return "it is cut short";
	if (header.size < size)
		return "it is longer than its header says";
	if (header.checksum != XXH3_64bits(binary + sizeof(header), size - sizeof(header)))
		return "it is damaged: its checksum is wrong";
	return NULL;
}

static bool read_section(const struct core_binary_section *section, const char *payload,
			 struct core_binary *parts)
{
	if (section->flags)
		return false;
	if (section->type == CORE_SECTION_IR) {
		parts->ir = payload;
		parts->ir_size = section->size;
		return true;
	}
	if (section->type != CORE_SECTION_KIND || section->size != sizeof(parts->kind))
		return false;
	memcpy(&parts->kind, payload, sizeof(parts->kind));
	return parts->kind <= HALTER_PROGRAM_LIBRARY;
}

const char *core_binary_unpack(const void *binary, size_t size, struct core_binary *parts)
{
	const char *fault = check_header(binary, size);
	size_t at = sizeof(struct core_binary_header);
	struct core_binary_section section;
	unsigned int ir_count = 0;

	if (fault)
		return fault;
	*parts = (struct core_binary){};
	for (; at < size; at += core_align(section.size, CORE_BINARY_ALIGN)) {
		if (size - at < sizeof(section))
			return "a section runs past its end";
		memcpy(&section, (const char *)binary + at, sizeof(section));
		at += sizeof(section);
		if (section.size > (size - at) / CORE_BINARY_ALIGN * CORE_BINARY_ALIGN)
			return "a section runs past its end";
		if (section.type == CORE_SECTION_GPU) {
			parts->gpu = (const char *)binary + at;
			parts->gpu_size = section.size;
		}
		if (section.flags == CORE_SECTION_OPTIONAL && section.type != CORE_SECTION_IR)
			continue;
		if (!read_section(&section, (const char *)binary + at, parts))
			return "it has a section that this Halter does not read";
		ir_count += section.type == CORE_SECTION_IR;
	}
	return ir_count == 1 ? NULL : "it does not hold exactly one program";
}
