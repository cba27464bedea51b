/* SPDX-License-Identifier: MIT */
/* The program cache. Whatever goes wrong with it is a miss. */
#ifndef HALTER_CORE_CACHE_H
#define HALTER_CORE_CACHE_H

#include <stdbool.h>
#include <stdint.h>

#include "core/file.h"

/* Entries are spread over this many directories, and each is kept within its share. */
#define CORE_CACHE_SHARDS 16
#define CORE_CACHE_BYTES (512ull << 20)

/* A hash of a sequence of byte strings. All zeros is that of the empty sequence. */
struct core_key {
	uint64_t high, low;
};

void core_key_add(struct core_key *key, const void *data, size_t size);
void core_key_add_text(struct core_key *key, const char *text);

/* Both return a path that the caller frees, or NULL if there is no place for a cache. */
char *core_cache_directory(void);
char *core_cache_path(const struct core_key *key);

/* The caller frees the blob. */
bool core_cache_get(const struct core_key *key, struct core_blob *blob);

/* The entry's file starts with @data, so a shared object can be loaded from its path. */
bool core_cache_put(const struct core_key *key, const void *data, size_t size);

/* Keeps a source as it is, for people to read. Returns its path, which the caller frees, or NULL. */
char *core_cache_put_source(const void *text, size_t size);

#endif
