/* SPDX-License-Identifier: MIT */
/* Whole files, and paths. */
#ifndef HALTER_CORE_FILE_H
#define HALTER_CORE_FILE_H

#include <stddef.h>

/* Bytes from malloc(). */
struct core_blob {
	char *data;
	size_t size;
};

/* Both read all of a regular file, and put a NUL after it that the size does not count. */
int core_read_fd(int fd, struct core_blob *blob);
int core_read_file(const char *path, struct core_blob *blob);

int core_write_all(int fd, const void *data, size_t size);

/* Returns the descriptor, above the standard three, of an anonymous file that holds @data. */
int core_memory_file(const char *name, const void *data, size_t size);

/* As asprintf(), but returns the text, or NULL. */
char *core_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The directory of the library or program that holds this code, or NULL. */
const char *core_own_directory(void);

#endif
