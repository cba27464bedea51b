// SPDX-License-Identifier: MIT
#include "scratch.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/file.h"

static char directory[PATH_MAX];

const char *scratch_enter(void)
{
	snprintf(directory, sizeof(directory), "%s/core-XXXXXX", getenv("TMPDIR") ?: "/tmp");
	if (!mkdtemp(directory) || chdir(directory) || !getcwd(directory, sizeof(directory)))
		abort();
	return directory;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *where)
{
	return remove(path);
}

void scratch_remove(void)
{
	if (nftw(directory, remove_one, 8, FTW_DEPTH | FTW_PHYS))
		abort();
}

void scratch_write(const char *path, const char *text)
{
	char parent[PATH_MAX];
	FILE *file;

	for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		snprintf(parent, sizeof(parent), "%.*s", (int)(slash - path), path);
		mkdir(parent, 0700);
	}
	file = fopen(path, "w");
	if (!file || fputs(text, file) < 0 || fclose(file))
		abort();
}

const char *scratch_read(const char *path)
{
	static struct core_blob file;

	free(file.data);
	file.data = NULL;
	return core_read_file(path, &file) ? "" : file.data;
}
