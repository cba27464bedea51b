// SPDX-License-Identifier: MIT
#include "kselftest_harness.h"

#include "core/cgroup.h"
#include "core/cpu.h"
#include "core/settings.h"
#include "core/util.h"
#include "native.h"
#include "scratch.h"

static int parse(const char *variable, const char *text, struct core_settings *settings)
{
	const struct core_setting *setting = core_setting_table;

	while (strcmp(setting->variable, variable) != 0)
		setting++;
	return core_setting_parse(setting, text, settings);
}

TEST(durations)
{
	static const struct {
		const char *text;
		uint64_t ns;
	} cases[] = {
		{ "250", 250000000 },
		{ "250ms", 250000000 },
		{ "7us", 7000 },
		{ "1.5 s", 1500000000 },
		{ " 2M ", 120000000000 },
		{ "0.1m", 6000000000 },
		{ ".5", 500000 },
		{ "3.S", 3000000000 },
		{ "010", 10000000 },
		{ "0", 0 },
		{ "None", 0 },
		{ "0.0000000000000000000000001us", 1 },
		{ "1.0000000001s", 1000000001 },
		{ "9223372036.854775807s", INT64_MAX },
	};

	for (size_t i = 0; i < CORE_COUNT(cases); i++) {
		struct core_settings settings = { .timeout_ns = 99 };

		EXPECT_EQ(0, parse("HALTER_TIMEOUT", cases[i].text, &settings));
		EXPECT_EQ(cases[i].ns, settings.timeout_ns);
	}
}

TEST(bad_durations_change_nothing)
{
	static const char *const cases[] = {
		"",    "ms",   ".",	"-1",  "1h",  "1 s s",	     "1,5s",
		"1e3", "0x10", "1.2.3", "inf", "1 0", "9223372037s", "18446744073709551616",
	};

	for (size_t i = 0; i < CORE_COUNT(cases); i++) {
		struct core_settings settings = { .timeout_ns = 99 };

		EXPECT_EQ(-EINVAL, parse("HALTER_TIMEOUT", cases[i], &settings));
		EXPECT_EQ(99, settings.timeout_ns);
	}
}

TEST(durations_are_written_exactly)
{
	static const char *const cases[] = { "0.001 us", "999 us", "1 ms",
					     "10.05 ms", "90 s",   "1.000000001 s" };

	for (size_t i = 0; i < CORE_COUNT(cases); i++) {
		struct core_settings settings = {};
		char text[32];

		ASSERT_EQ(0, parse("HALTER_TIMEOUT", cases[i], &settings));
		core_format_duration(text, sizeof(text), settings.timeout_ns);
		EXPECT_STREQ(cases[i], text);
	}
}

TEST(words_in_any_case)
{
	struct core_settings settings = {};

	EXPECT_EQ(0, parse("HALTER_DEVICE", "EmBedded", &settings));
	EXPECT_EQ(CORE_DEVICE_EMBEDDED, settings.device);
	EXPECT_EQ(0, parse("HALTER_DEVICE_TYPE", "GPU", &settings));
	EXPECT_EQ(CORE_TYPE_GPU, settings.type);
	EXPECT_EQ(0, parse("HALTER_DEADLOCK", "Refuse", &settings));
	EXPECT_EQ(CORE_DEADLOCK_REFUSE, settings.deadlock);
	EXPECT_EQ(-EINVAL, parse("HALTER_DEVICE", "embed", &settings));
	EXPECT_EQ(-EINVAL, parse("HALTER_DEVICE", "modules", &settings));
}

TEST(units)
{
	static const char *const bad[] = { "0", "-1", "1025", "2x", "1.5", "4294967297" };
	struct core_settings settings = {};

	EXPECT_EQ(0, parse("HALTER_UNITS", "1024", &settings));
	for (size_t i = 0; i < CORE_COUNT(bad); i++)
		EXPECT_EQ(-EINVAL, parse("HALTER_UNITS", bad[i], &settings));
	EXPECT_EQ(1024, settings.units);
}

TEST(environment)
{
	setenv("HALTER_TIMEOUT", "", 1);
	setenv("HALTER_LOG", "OFF", 1);
	setenv("HALTER_CACHE_DIR", "a b", 1);
	setenv("HALTER_ISA", native_isas[0], 1);
	ASSERT_EQ(0, chdir("/dev"));
	EXPECT_EQ(0, core_settings_check());
	EXPECT_EQ(0, core_settings()->timeout_ns);
	EXPECT_STREQ(CORE_LOG_OFF, core_settings()->log);
	EXPECT_STREQ("/dev/a b", core_settings()->cache_dir);
	EXPECT_EQ(1, core_cpu_isa());
}

TEST(bad_variable_is_named_and_leaves_no_device)
{
	scratch_enter();
	setenv("HALTER_LOG", "log", 1);
	setenv("HALTER_UNITS", "many", 1);
	EXPECT_EQ(NULL, core_device_get());
	EXPECT_STREQ(
		"halter: error: bad value 'many' for HALTER_UNITS: expected a whole number from 1 to 1024\n",
		scratch_read("log"));
	scratch_remove();
}

TEST(instruction_set_is_the_cpus)
{
	unsetenv("HALTER_ISA");
	EXPECT_STREQ(native_isas[native_level() - 1], core_isa_names[core_cpu_isa()]);
}

TEST(cgroup_2_takes_the_tightest_ancestor)
{
	const char *root = scratch_enter();

	EXPECT_EQ(UINT64_MAX, core_cgroup_cpus(root));
	scratch_write("proc/self/cgroup", "0::/a/b/c\n");
	scratch_write("sys/fs/cgroup/a/b/c/cpu.max", "max 100000\n");
	scratch_write("sys/fs/cgroup/a/b/c/memory.max", "max\n");
	EXPECT_EQ(UINT64_MAX, core_cgroup_cpus(root));
	EXPECT_EQ(UINT64_MAX, core_cgroup_memory(root));
	scratch_write("sys/fs/cgroup/a/b/cpu.max", "800000 100000\n");
	scratch_write("sys/fs/cgroup/a/cpu.max", "125000 50000\n");
	scratch_write("sys/fs/cgroup/memory.max", "4096000\n");
	EXPECT_EQ(3, core_cgroup_cpus(root));
	EXPECT_EQ(4096000, core_cgroup_memory(root));
	scratch_remove();
}

TEST(cgroup_1_in_a_container)
{
	const char *root = scratch_enter();

	scratch_write("proc/self/cgroup", "3:cpuset:/x\n2:cpuacct,cpu:/docker/1\n");
	scratch_write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
	scratch_write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
	EXPECT_EQ(UINT64_MAX, core_cgroup_cpus(root));
	scratch_write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "10000\n");
	EXPECT_EQ(1, core_cgroup_cpus(root));
	scratch_remove();
}

TEST_HARNESS_MAIN
