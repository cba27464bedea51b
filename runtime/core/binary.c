// SPDX-License-Identifier: MIT
#include "core/binary.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "core/util.h"

int core_binary_pack(const void *ir, size_t ir_size, struct core_blob *binary)
{
	struct core_binary_section section = { .type = CORE_SECTION_IR, .size = ir_size };
	struct core_binary_header header = { .version = CORE_BINARY_VERSION };
	size_t body_size = sizeof(section) + core_align(ir_size, CORE_BINARY_ALIGN);
	char *data = calloc(1, sizeof(header) + body_size);
	char *body;

	if (!data)
		return -ENOMEM;
	body = data + sizeof(header);
	memcpy(body, &section, sizeof(section));
	memcpy(body + sizeof(section), ir, ir_size);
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

const char *core_binary_unpack(const void *binary, size_t size, const void **ir, size_t *ir_size)
{
	const char *fault = check_header(binary, size);
	size_t at = sizeof(struct core_binary_header);
	struct core_binary_section section;
	unsigned int ir_count = 0;

	if (fault)
		return fault;
	for (; at < size; at += core_align(section.size, CORE_BINARY_ALIGN)) {
		if (size - at < sizeof(section))
			return "a section runs past its end";
		memcpy(&section, (const char *)binary + at, sizeof(section));
		at += sizeof(section);
		if (section.size > (size - at) / CORE_BINARY_ALIGN * CORE_BINARY_ALIGN)
			return "a section runs past its end";
		if (section.flags == CORE_SECTION_OPTIONAL && section.type != CORE_SECTION_IR)
			continue;
		if (section.flags || section.type != CORE_SECTION_IR)
			return "it has a section that this Halter does not read";
		*ir = (const char *)binary + at;
		*ir_size = section.size;
		ir_count++;
	}
	return ir_count == 1 ? NULL : "it does not hold exactly one program";
}
