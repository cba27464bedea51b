// SPDX-License-Identifier: MIT
/* Records that make no sense, under a good seal. */
#include "kselftest_harness.h"

#include <glob.h>
#include <inttypes.h>

#include "core/cache.h"
#include "core/program.h"
#include "core/variables.h"
#include "scratch.h"

static int build(void)
{
	static const char source[] = "kernel void k(void) {}";
	struct core_program *program;
	char *log;
	int err;

	err = core_program_build(CORE_PROGRAM_SOURCE, source, strlen(source), NULL, &program, &log);
	if (!err)
		core_program_put(program);
	free(log);
	return err;
}

static struct core_key only_key(void)
{
	struct core_key key;
	glob_t entries;

	if (glob("cache/*/*", 0, NULL, &entries) || entries.gl_pathc != 1 ||
	    sscanf(entries.gl_pathv[0], "cache/%*x/%16" SCNx64 "%16" SCNx64, &key.high, &key.low) !=
		    2)
		abort();
	globfree(&entries);
	return key;
}

TEST(a_program_of_an_unknown_kind_is_refused)
{
	const struct halter_record *kind;
	struct core_blob entry;
	struct core_key key;

	scratch_enter();
	setenv("HALTER_CACHE_DIR", "cache", 1);
	ASSERT_EQ(0, build());
	key = only_key();
	ASSERT_TRUE(core_cache_get(&key, &entry));
	kind = core_record_find(&entry, HALTER_RECORD_KIND, 0);
	*(uint32_t *)core_record_payload(kind) = HALTER_PROGRAM_LIBRARY + 1;
	ASSERT_TRUE(core_cache_put(&key, entry.data, entry.size));
	EXPECT_EQ(-EIO, build());
	free(entry.data);
	scratch_remove();
}

/* Of @size bytes, and the first of the first input. */
static struct core_blob one_variable(uint64_t size)
{
	char payload[sizeof(struct halter_variable_record) + 1] = {};
	struct halter_variable_record variable = { .size = size };
	struct core_blob records = {};

	memcpy(payload, &variable, sizeof(variable));
	if (core_record_append(&records, HALTER_RECORD_VARIABLE, payload, sizeof(payload)))
		abort();
	return records;
}

TEST(a_shared_variable_is_no_larger_than_its_origin)
{
	struct core_blob small = one_variable(8), large = one_variable(9);
	struct core_variables origin, sharer;
	const struct core_variables *origins[] = { &origin };

	ASSERT_EQ(0, core_variables_init(&origin, &small, NULL, 0));
	EXPECT_EQ(0, core_variables_init(&sharer, &small, origins, 1));
	core_variables_fini(&sharer);
	EXPECT_EQ(-EIO, core_variables_init(&sharer, &large, origins, 1));
	core_variables_fini(&sharer);
	core_variables_fini(&origin);
	free(large.data);
	free(small.data);
}

TEST_HARNESS_MAIN
