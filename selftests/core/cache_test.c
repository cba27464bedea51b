// SPDX-License-Identifier: MIT
#include "kselftest_harness.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "core/cache.h"
#include "core/util.h"
#include "scratch.h"

/* These all fall in the first shard. */
static const struct core_key a = { .high = 1 }, b = { .high = 2 }, c = { .high = 3 };

#define PATH_A "cache/0/00000000000000010000000000000000"
#define PATH_B "cache/0/00000000000000020000000000000000"

static bool holds(const struct core_key *key, const char *text)
{
	struct core_blob blob = {};
	bool same = core_cache_get(key, &blob) && blob.size == strlen(text) &&
		    !memcmp(blob.data, text, blob.size);

	free(blob.data);
	return same;
}

static bool misses(const struct core_key *key)
{
	struct core_blob blob = {};
	bool hit = core_cache_get(key, &blob);

	free(blob.data);
	return !hit;
}

FIXTURE(cache){};

FIXTURE_SETUP(cache)
{
	scratch_enter();
	setenv("HALTER_CACHE_DIR", "cache", 1);
	ASSERT_TRUE(core_cache_put(&a, "first", 5));
}

FIXTURE_TEARDOWN(cache)
{
	scratch_remove();
}

TEST_F(cache, entries_are_kept_apart_and_replaced)
{
	EXPECT_TRUE(misses(&b));
	ASSERT_TRUE(core_cache_put(&b, "second", 6));
	EXPECT_TRUE(holds(&a, "first"));
	ASSERT_TRUE(core_cache_put(&a, "third", 5));
	EXPECT_TRUE(holds(&a, "third"));
	EXPECT_TRUE(holds(&b, "second"));
}

TEST_F(cache, a_cut_entry_is_a_miss)
{
	struct stat status;

	ASSERT_EQ(0, stat(PATH_A, &status));
	while (status.st_size--) {
		ASSERT_EQ(0, truncate(PATH_A, status.st_size));
		EXPECT_TRUE(misses(&a));
	}
}

TEST_F(cache, a_damaged_or_misnamed_entry_is_a_miss)
{
	int fd = open(PATH_A, O_WRONLY);

	ASSERT_EQ(0, link(PATH_A, PATH_B));
	EXPECT_TRUE(misses(&b));
	ASSERT_EQ(1, write(fd, "F", 1));
	EXPECT_TRUE(misses(&a));
	close(fd);
}

TEST_F(cache, a_failed_write_keeps_the_old_entry)
{
	struct rlimit limit;
	bool written;

	getrlimit(RLIMIT_FSIZE, &limit);
	ASSERT_EQ(0, setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 10, limit.rlim_max }));
	written = core_cache_put(&a, "second", 6);
	setrlimit(RLIMIT_FSIZE, &limit);
	EXPECT_FALSE(written);
	EXPECT_TRUE(holds(&a, "first"));
	EXPECT_EQ(0, unlink(PATH_A));
	EXPECT_EQ(0, rmdir("cache/0"));
}

static int age(const char *path, time_t when)
{
	return utimensat(AT_FDCWD, path, (struct timespec[]){ { when, 0 }, { when, 0 } }, 0);
}

TEST_F(cache, the_least_recently_used_makes_room)
{
	scratch_write("cache/0/notes", "the user's");
	scratch_write(PATH_B, "");
	ASSERT_EQ(0, truncate(PATH_B, CORE_CACHE_BYTES / CORE_CACHE_SHARDS - CORE_PAGE));
	ASSERT_EQ(0, age("cache/0/notes", 1) || age(PATH_A, 2) || age(PATH_B, 3));
	ASSERT_TRUE(holds(&a, "first"));

	ASSERT_TRUE(core_cache_put(&c, "third", 5));
	EXPECT_NE(0, access(PATH_B, F_OK));
	EXPECT_TRUE(holds(&a, "first"));
	EXPECT_STREQ("the user's", scratch_read("cache/0/notes"));
}

TEST(keys_tell_the_parts_apart)
{
	struct core_key one = {}, other = {};

	core_key_add_text(&one, "ab");
	core_key_add_text(&one, "c");
	core_key_add_text(&other, "a");
	core_key_add_text(&other, "bc");
	EXPECT_NE(one.low, other.low);
}

TEST(the_default_place_follows_xdg)
{
	char *directory;

	unsetenv("HALTER_CACHE_DIR");
	setenv("HOME", "/home/user", 1);
	setenv("XDG_CACHE_HOME", "/cache", 1);
	directory = core_cache_directory();
	EXPECT_STREQ("/cache/halter", directory);
	free(directory);
	setenv("XDG_CACHE_HOME", "relative", 1);
	directory = core_cache_directory();
	EXPECT_STREQ("/home/user/.cache/halter", directory);
	free(directory);
	unsetenv("HOME");
	EXPECT_FALSE(core_cache_put(&a, "first", 5));
	EXPECT_TRUE(misses(&a));
}

TEST_HARNESS_MAIN
