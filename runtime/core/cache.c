// SPDX-License-Identifier: MIT
/*
 * An entry is a file named for its key, which appears whole, by rename(), and never changes. It
 * ends with a hash of its key and contents, so one that is cut short, damaged or misnamed is found
 * out. Nothing is locked: racing writers make the same entry, and the last one wins.
 */
#include "core/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

#include "core/settings.h"
#include "core/util.h"

#define SHARD_BYTES (CORE_CACHE_BYTES / CORE_CACHE_SHARDS)
#define KEY_DIGITS 32
#define SOURCE_SUFFIX ".cl"
#define PARTIAL_SUFFIX ".halter-XXXXXX"

/* An entry's time is that of its last use, to within this. */
#define USE_SECONDS 3600

struct entry {
	char name[KEY_DIGITS + sizeof(SOURCE_SUFFIX PARTIAL_SUFFIX)];
	time_t used;
	uint64_t bytes;
};

void core_key_add(struct core_key *key, const void *data, size_t size)
{
	XXH128_hash_t part = XXH3_128bits(data, size);
	uint64_t both[] = { key->high, key->low, part.high64, part.low64 };
	XXH128_hash_t sum = XXH3_128bits(both, sizeof(both));

	key->high = sum.high64;
	key->low = sum.low64;
}

void core_key_add_text(struct core_key *key, const char *text)
{
	core_key_add(key, text, strlen(text));
}

char *core_cache_directory(void)
{
	const char *chosen = core_settings()->cache_dir;
	const char *base = secure_getenv("XDG_CACHE_HOME");
	const char *home = secure_getenv("HOME");

	if (chosen)
		return strdup(chosen);
	if (base && *base == '/')
		return core_format("%s/halter", base);
	return home && *home == '/' ? core_format("%s/.cache/halter", home) : NULL;
}

char *core_cache_path(const struct core_key *key)
{
	char *directory = core_cache_directory();
	char *path;

	if (!directory)
		return NULL;
	path = core_format("%s/%" PRIx64 "/%016" PRIx64 "%016" PRIx64, directory,
			   key->low % CORE_CACHE_SHARDS, key->high, key->low);
	free(directory);
	return path;
}

static struct core_key seal_of(const struct core_key *key, const void *data, size_t size)
{
	struct core_key seal = *key;

	core_key_add(&seal, data, size);
	return seal;
}

/* Checks the seal and takes it off. */
static bool unseal(const struct core_key *key, struct core_blob *blob)
{
	struct core_key seal;

	if (blob->size < sizeof(seal))
		return false;
	blob->size -= sizeof(seal);
	seal = seal_of(key, blob->data, blob->size);
	return !memcmp(&seal, blob->data + blob->size, sizeof(seal));
}

static void mark_used(const char *path)
{
	struct stat status;

	if (!stat(path, &status) && status.st_mtime < time(NULL) - USE_SECONDS)
		utimensat(AT_FDCWD, path, NULL, 0);
}

bool core_cache_get(const struct core_key *key, struct core_blob *blob)
{
	char *path = core_cache_path(key);
	struct core_blob file = {};
	bool hit = path && !core_read_file(path, &file) && unseal(key, &file);

	if (hit) {
		mark_used(path);
		*blob = file;
	} else {
		free(file.data);
	}
	free(path);
	return hit;
}

/* The directory is the user's choice and may hold other files, which are never removed. */
static int is_entry(const struct dirent *file)
{
	const char *name = file->d_name;

	if (strspn(name, "0123456789abcdef") != KEY_DIGITS)
		return false;
	name += KEY_DIGITS;
	if (!strncmp(name, SOURCE_SUFFIX, strlen(SOURCE_SUFFIX)))
		name += strlen(SOURCE_SUFFIX);
	return !*name || (strlen(name) == strlen(PARTIAL_SUFFIX) &&
			  !strncmp(name, PARTIAL_SUFFIX, strcspn(PARTIAL_SUFFIX, "X")));
}

static int by_use(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return (a->used > b->used) - (a->used < b->used);
}

/* Returns the number of entries, which the caller frees. */
static size_t list_entries(DIR *shard, struct entry **entries)
{
	size_t count = 0, room = 0;
	struct stat status;

	for (struct dirent *file = readdir(shard); file; file = readdir(shard)) {
		struct entry *entry;

		if (!is_entry(file) ||
		    fstatat(dirfd(shard), file->d_name, &status, AT_SYMLINK_NOFOLLOW))
			continue;
		if (count == room) {
			room = 2 * room + 64;
			entry = reallocarray(*entries, room, sizeof(*entry));
			if (!entry)
				break;
			*entries = entry;
		}
		entry = &(*entries)[count++];
		memcpy(entry->name, file->d_name, strlen(file->d_name) + 1);
		entry->used = status.st_mtime;
		entry->bytes = core_align(status.st_size, CORE_PAGE);
	}
	return count;
}

/* Removes the entries that were used longest ago until @bytes more fit. */
static void make_room(const char *directory, uint64_t bytes)
{
	DIR *shard = opendir(directory);
	struct entry *entries = NULL;
	size_t count;

	if (!shard)
		return;
	count = list_entries(shard, &entries);
	for (size_t i = 0; i < count; i++)
		bytes += entries[i].bytes;
	if (count && bytes > SHARD_BYTES)
		qsort(entries, count, sizeof(*entries), by_use);
	for (size_t i = 0; i < count && bytes > SHARD_BYTES; i++) {
		unlinkat(dirfd(shard), entries[i].name, 0);
		bytes -= entries[i].bytes;
	}
	free(entries);
	closedir(shard);
}

/* Makes the directories above @path, and room in the last of them. */
static void prepare_shard(char *path, uint64_t bytes)
{
	char *last = strrchr(path, '/');

	for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		mkdir(path, 0700);
		if (slash == last)
			make_room(path, bytes);
		*slash = '/';
	}
}

static bool write_entry(const char *path, const void *data, size_t size,
			const struct core_key *seal)
{
	char *partial = core_format("%s" PARTIAL_SUFFIX, path);
	int fd = partial ? mkostemp(partial, O_CLOEXEC) : -1;
	bool written = false;

	if (fd >= 0) {
		written = !core_write_all(fd, data, size) &&
			  (!seal || !core_write_all(fd, seal, sizeof(*seal)));
		written = !close(fd) && written && !rename(partial, path);
		if (!written)
			unlink(partial);
	}
	free(partial);
	return written;
}

/* @seal may be NULL. */
static bool put(char *path, const void *data, size_t size, const struct core_key *seal)
{
	uint64_t bytes = core_align(size + sizeof(*seal), CORE_PAGE);

	if (!path || bytes > SHARD_BYTES)
		return false;
	prepare_shard(path, bytes);
	return write_entry(path, data, size, seal);
}

bool core_cache_put(const struct core_key *key, const void *data, size_t size)
{
	struct core_key seal = seal_of(key, data, size);
	char *path = core_cache_path(key);
	bool written = put(path, data, size, &seal);

	free(path);
	return written;
}

static bool holds(const char *path, const void *data, size_t size)
{
	struct core_blob file = {};
	bool same = path && !core_read_file(path, &file) && file.size == size &&
		    !memcmp(file.data, data, size);

	free(file.data);
	return same;
}

/* A debugger complains of a source that is newer than its code, so one that is there stays. */
char *core_cache_put_source(const void *text, size_t size)
{
	struct core_key key = {};
	char *stem, *path;

	core_key_add(&key, text, size);
	stem = core_cache_path(&key);
	path = stem ? core_format("%s" SOURCE_SUFFIX, stem) : NULL;
	free(stem);
	if (holds(path, text, size) || put(path, text, size, NULL))
		return path;
	free(path);
	return NULL;
}
