/* SPDX-License-Identifier: MIT */
/* Streams of struct halter_record: what halter-cc answers, and what the cache keeps of it. */
#ifndef HALTER_CORE_RECORD_H
#define HALTER_CORE_RECORD_H

#include <stdbool.h>

#include "compiler/abi.h"
#include "core/file.h"

/*
 * Returns the record after @record, or with NULL the first. Returns NULL at the end, and in place
 * of a record that is not whole.
 */
const struct halter_record *core_record_next(const struct core_blob *stream,
					     const struct halter_record *record);

/* Whether @stream is nothing but whole records. */
bool core_records_whole(const struct core_blob *stream);

size_t core_record_count(const struct core_blob *stream, uint32_t type);

/* The record at @index of those of @type, or NULL. */
const struct halter_record *core_record_find(const struct core_blob *stream, uint32_t type,
					     size_t index);

static inline const void *core_record_payload(const struct halter_record *record)
{
	return record + 1;
}

/* Returns the string at @index of those from @offset in the payload, or NULL if it is not whole. */
const char *core_record_string(const struct halter_record *record, size_t offset,
			       unsigned int index);

int core_record_append(struct core_blob *stream, uint32_t type, const void *payload, size_t size);

#endif
