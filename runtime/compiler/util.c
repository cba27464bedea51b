// SPDX-License-Identifier: MIT
#include "util.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct map_slot {
	const void *key;
	void *value;
};

static void log_line(const char *fmt, va_list args)
{
	fputs("error: ", stderr);
	vfprintf(stderr, fmt, args);
	fputc('\n', stderr);
}

void log_error(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	log_line(fmt, args);
	va_end(args);
}

void die(enum halter_cc_status status, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	log_line(fmt, args);
	va_end(args);
	_exit(status);
}

static void *checked(void *memory)
{
	if (!memory)
		die(HALTER_CC_FAILED, "the compiler is out of memory");
	return memory;
}

void *zalloc(size_t count, size_t size)
{
	return checked(calloc(MAX(count, 1), size));
}

char *format(const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	if (vasprintf(&text, fmt, args) < 0)
		text = NULL;
	va_end(args);
	return checked(text);
}

const char *after_prefix(const char *string, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(string, prefix, length) ? NULL : string + length;
}

struct bytes read_all(int fd)
{
	size_t size = 0, capacity = 0;
	char *data = NULL;
	ssize_t got;

	do {
		if (size + 1 >= capacity) {
			capacity = MAX(2 * capacity, 65536);
			data = checked(realloc(data, capacity));
		}
		got = TEMP_FAILURE_RETRY(read(fd, data + size, capacity - size - 1));
		if (got < 0)
			die(HALTER_CC_FAILED, "cannot read the compiler's input: %m");
		size += got;
	} while (got);
	data[size] = '\0';
	return (struct bytes){ data, size };
}

void write_all(int fd, const void *data, size_t size)
{
	while (size) {
		ssize_t done = TEMP_FAILURE_RETRY(write(fd, data, size));

		if (done < 0)
			die(HALTER_CC_FAILED, "cannot write the compiler's output: %m");
		data = (const char *)data + done;
		size -= done;
	}
}

void list_add(struct list *list, const void *item)
{
	size_t count = list->count;

	/* The room doubles whenever the count reaches a power of two. */
	if (!(count & (count - 1)))
		list->item = checked(realloc(list->item, (2 * count + 2) * sizeof(*list->item)));
	list->item[list->count++] = (void *)item;
	list->item[list->count] = NULL;
}

static struct map_slot *map_find(const struct map *map, const void *key)
{
	size_t i = (uintptr_t)key * 0x9e3779b97f4a7c15 >> 32;

	for (;; i++) {
		struct map_slot *slot = &map->slot[i & (map->capacity - 1)];

		if (!slot->key || slot->key == key)
			return slot;
	}
}

static void map_grow(struct map *map)
{
	struct map old = *map;

	map->capacity = MAX(2 * old.capacity, 64);
	map->slot = zalloc(map->capacity, sizeof(*map->slot));
	for (size_t i = 0; i < old.capacity; i++)
		if (old.slot[i].key)
			*map_find(map, old.slot[i].key) = old.slot[i];
	free(old.slot);
}

void *map_get(const struct map *map, const void *key)
{
	return map->capacity ? map_find(map, key)->value : NULL;
}

void map_put(struct map *map, const void *key, void *value)
{
	struct map_slot *slot;

	if (2 * map->count >= map->capacity)
		map_grow(map);
	slot = map_find(map, key);
	map->count += !slot->key;
	*slot = (struct map_slot){ key, value };
}
