// SPDX-License-Identifier: MIT
/* The cache's keys follow the programs and libraries behind halter-cc. A stand-in ages them. */
#include "kselftest_harness.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>

#include "core/program.h"
#include "core/util.h"
#include "scratch.h"

static const char *upgraded;
static bool is_elsewhere;

int stat(const char *file, struct stat *buf)
{
	if (fstatat(AT_FDCWD, file, buf, 0))
		return -1;
	if (upgraded && strstr(file, upgraded))
		buf->st_mtime++;
	if (is_elsewhere) {
		buf->st_dev++;
		buf->st_ino++;
		buf->st_ctime++;
	}
	return 0;
}

/* Builds the same program each time, and returns how many entries the cache then has. */
static size_t build(void)
{
	static const char source[] = "kernel void k(void) {}";
	struct core_program *program;
	glob_t entries;
	size_t count;
	char *log;

	if (core_program_build(CORE_PROGRAM_SOURCE, source, strlen(source), NULL, &program, &log) ||
	    glob("cache/*/*", 0, NULL, &entries))
		abort();
	count = entries.gl_pathc;
	globfree(&entries);
	core_program_put(program);
	free(log);
	return count;
}

TEST(an_upgrade_of_any_part_misses_and_another_machine_hits)
{
	static const char *const parts[] = { "/libLLVM", "/libclang-cpp", "/clang", "ld.bfd" };

	scratch_enter();
	setenv("HALTER_CACHE_DIR", "cache", 1);
	EXPECT_EQ(1, build());
	is_elsewhere = true;
	EXPECT_EQ(1, build());
	for (size_t i = 0; i < CORE_COUNT(parts); i++) {
		upgraded = parts[i];
		EXPECT_EQ(2 + i, build());
	}
	scratch_remove();
}

TEST_HARNESS_MAIN
