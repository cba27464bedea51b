// SPDX-License-Identifier: MIT
#include "core/record.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/util.h"

static size_t record_bytes(size_t payload_size)
{
	return sizeof(struct halter_record) + core_align(payload_size, 8);
}

static size_t end_of(const struct core_blob *stream, const struct halter_record *record)
{
	return record ? (const char *)record - stream->data + record_bytes(record->size) : 0;
}

const struct halter_record *core_record_next(const struct core_blob *stream,
					     const struct halter_record *record)
{
	size_t at = end_of(stream, record);

	if (stream->size - at < sizeof(*record))
		return NULL;
	record = (const struct halter_record *)(stream->data + at);
	return end_of(stream, record) <= stream->size ? record : NULL;
}

bool core_records_whole(const struct core_blob *stream)
{
	const struct halter_record *last = NULL;

	while (core_record_next(stream, last))
		last = core_record_next(stream, last);
	return end_of(stream, last) == stream->size;
}

size_t core_record_count(const struct core_blob *stream, uint32_t type)
{
	const struct halter_record *record = NULL;
	size_t count = 0;

	while ((record = core_record_next(stream, record)))
		count += record->type == type;
	return count;
}

const struct halter_record *core_record_find(const struct core_blob *stream, uint32_t type,
					     size_t index)
{
	const struct halter_record *record = NULL;

	while ((record = core_record_next(stream, record)) && (record->type != type || index--))
		;
	return record;
}

const char *core_record_string(const struct halter_record *record, size_t offset,
			       unsigned int index)
{
	const char *payload = core_record_payload(record);

	while (offset < record->size) {
		size_t length = strnlen(payload + offset, record->size - offset);

		if (offset + length < record->size && !index--)
			return payload + offset;
		offset += length + 1;
	}
	return NULL;
}

int core_record_append(struct core_blob *stream, uint32_t type, const void *payload, size_t size)
{
	struct halter_record record = { .type = type, .size = size };
	char *data;

	data = size <= UINT32_MAX ? realloc(stream->data, stream->size + record_bytes(size)) : NULL;
	if (!data)
		return -ENOMEM;
	stream->data = data;
	data += stream->size;
	memset(data, 0, record_bytes(size));
	memcpy(data, &record, sizeof(record));
	memcpy(data + sizeof(record), payload, size);
	stream->size += record_bytes(size);
	return 0;
}
