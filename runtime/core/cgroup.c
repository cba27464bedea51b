// SPDX-License-Identifier: MIT
#include "core/cgroup.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/util.h"

/* Returns the limit that is set in one group's own directory. */
typedef uint64_t limit_fn(const char *directory, bool unified);

/* Returns the number at @index in a file, or UINT64_MAX: "max" and "-1" mean no limit. */
static uint64_t read_field(const char *directory, const char *name, unsigned int index)
{
	char *path = core_format("%s/%s", directory, name);
	uint64_t value = UINT64_MAX;
	struct core_blob file = {};

	if (path && !core_read_file(path, &file)) {
		char *rest = file.data;

		while (index-- && rest)
			strsep(&rest, " ");
		if (rest && isdigit((unsigned char)*rest))
			value = strtoull(rest, NULL, 10) ?: UINT64_MAX;
	}
	free(file.data);
	free(path);
	return value;
}

static uint64_t cpu_limit(const char *directory, bool unified)
{
	uint64_t quota = read_field(directory, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
	uint64_t period;

	if (quota == UINT64_MAX)
		return UINT64_MAX;
	period = read_field(directory, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
	return period == UINT64_MAX ? UINT64_MAX : core_div_up(quota, period);
}

static uint64_t memory_limit(const char *directory, bool unified)
{
	return read_field(directory, unified ? "memory.max" : "memory.limit_in_bytes", 0);
}

/* A container may see only a part of @group's path, so missing directories are passed over. */
static uint64_t walk_up(const char *root, const char *hierarchy, char *group, limit_fn *limit)
{
	uint64_t tightest = UINT64_MAX;

	for (;;) {
		char *directory = core_format("%s/sys/fs/cgroup/%s%s", root, hierarchy, group);
		char *slash = strrchr(group, '/');

		if (directory)
			tightest = core_min(tightest, limit(directory, !*hierarchy));
		free(directory);
		if (!slash)
			return tightest;
		*slash = '\0';
	}
}

static bool lists(char *controllers, const char *controller)
{
	while (controllers) {
		if (!strcmp(strsep(&controllers, ","), controller))
			return true;
	}
	return false;
}

static uint64_t find_limit(const char *root, const char *controller, limit_fn *limit)
{
	char *path = core_format("%s/proc/self/cgroup", root);
	uint64_t tightest = UINT64_MAX;
	struct core_blob file = {};

	if (path)
		core_read_file(path, &file);
	for (char *rest = file.data; rest;) {
		/* A line is NUMBER:CONTROLLERS:GROUP, with no controllers in version 2. */
		char *line = strsep(&rest, "\n");
		char *controllers;

		strsep(&line, ":");
		controllers = strsep(&line, ":");
		if (!line)
			continue;
		if (!*controllers)
			tightest = core_min(tightest, walk_up(root, "", line, limit));
		else if (lists(controllers, controller))
			tightest = core_min(tightest, walk_up(root, controller, line, limit));
	}
	free(file.data);
	free(path);
	return tightest;
}

uint64_t core_cgroup_cpus(const char *root)
{
	return find_limit(root, "cpu", cpu_limit);
}

uint64_t core_cgroup_memory(const char *root)
{
	return find_limit(root, "memory", memory_limit);
}
