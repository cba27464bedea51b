// SPDX-License-Identifier: MIT
/* With FUZZ_WRITE_SEEDS naming a directory, a fuzzer only writes its seeds there. */
#include "fuzz.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);

static const char *seed_directory;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	seed_directory = getenv("FUZZ_WRITE_SEEDS");
	if (!seed_directory)
		return 0;
	write_seeds();
	exit(EXIT_SUCCESS);
}

void seed(const void *data, size_t size)
{
	static unsigned int count;
	char path[PATH_MAX];
	FILE *file;

	snprintf(path, sizeof(path), "%s/%u", seed_directory, count++);
	file = fopen(path, "w");
	if (!file || fwrite(data, 1, size, file) != size || fclose(file)) {
		perror(path);
		exit(EXIT_FAILURE);
	}
}

void *copy_bytes(const void *data, size_t size)
{
	void *copy = malloc(size);

	assert(copy);
	return memcpy(copy, data, size);
}

char *copy_text(const void *data, size_t size)
{
	char *text = strndup(data, size);

	assert(text);
	return text;
}

void touch_text(const char *text)
{
	volatile size_t length = strlen(text);

	(void)length;
}
