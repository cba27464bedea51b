// SPDX-License-Identifier: MIT
/* What an administrator sees and sets: fdinfo, tracepoints, debugfs, parameters and cgroups. */

#include <inttypes.h>
#include <sys/stat.h>

#include "glue.h"

#define DEBUGFS "/sys/kernel/debug/accel/halter/"
#define INSTANCE "/sys/kernel/tracing/instances/halter_test"
#define PARAMETERS "/sys/module/halter/parameters/"
#define CGROUP "/sys/fs/cgroup/halter_test"
#define MIB (1u << 20)

/* The number after "KEY:" in the fdinfo of @fd. */
static uint64_t fdinfo(int fd, const char *key)
{
	const char *line = strstr(text_of("/proc/self/fdinfo/%d", fd), key);

	must(!line || line[strlen(key)] != ':', key, __FILE__, __LINE__);
	return line ? strtoull(line + strlen(key) + 1, NULL, 10) : 0;
}

/* Whether @text holds @format, which has places for @client and the rig's first queue. */
static bool shows(const char *text, unsigned int client, const char *format)
{
	char wanted[160];

	snprintf(wanted, sizeof(wanted), format, client, rig->queues[0].handle);
	return strstr(text, wanted);
}

TEST_F(glue, fdinfo_shows_the_clients_own_time_and_memory)
{
	int other_fd = next_descriptor();
	struct rig *other = rig_join(rig);
	int64_t start = halter_device_now();
	struct halter_device_buffer buffer;
	uint64_t busy;
	uint32_t cus;

	SUBMIT(rig, 0, JOB(1, 1), JOB(2, 1, OPS(WAIT(0))));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	busy = fdinfo(rig_fd, "drm-engine-cpu");
	EXPECT_LT(0, busy);
	rig_report(rig, 0, HALTER_OUTCOME_RAN, 1);
	EXPECT_LT(busy, fdinfo(rig_fd, "drm-engine-cpu"));
	busy = fdinfo(rig_fd, "drm-engine-cpu");
	EXPECT_GE(halter_device_now() - start, busy);
	EXPECT_EQ(busy, fdinfo(rig_fd, "drm-engine-cpu"));

	MUST(halter_device_cu_count(rig->device, 0, &cus));
	EXPECT_EQ(cus, fdinfo(rig_fd, "drm-engine-capacity-cpu"));
	EXPECT_EQ(1, fdinfo(rig_fd, "halter-jobs"));

	MUST(halter_device_buffer_create(rig->device, 8192, &buffer));
	EXPECT_NE(NULL,
		  strstr(text_of("/proc/self/fdinfo/%d", rig_fd), "drm-total-memory:\t8 KiB\n"));
	EXPECT_EQ(8, fdinfo(rig_fd, "drm-resident-memory"));

	EXPECT_EQ(0, fdinfo(other_fd, "drm-engine-cpu"));
	EXPECT_EQ(0, fdinfo(other_fd, "drm-total-memory"));
	rig_close(other);
}

TEST_F(glue, tracepoints_follow_a_job)
{
	unsigned int client = fdinfo(rig_fd, "drm-client-id");
	const char *trace;

	ASSERT_EQ(0, mkdir(INSTANCE, 0700) && errno != EEXIST);
	MUST(write_text("1", INSTANCE "/events/halter/enable"));

	SUBMIT(rig, 0, JOB(1, 1, .limit_ns = MS, .label = "la\nte", OPS(SIGNAL(13))), JOB(2, 1));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	while (rig_await_stop(rig, 0) != HALTER_STOP_DROP)
		nap(MS);
	rig_report(rig, 0, HALTER_OUTCOME_RAN, 0);

	ASSERT_EQ(2, rig_take(rig, 0).cookie);
	SUBMIT(rig, 1, JOB(3, 1));
	MUST(halter_device_executor_retire(rig->device, &rig->executors[1]));
	EXPECT_EQ(HALTER_STOP_YIELD, rig_await_stop(rig, 0));

	trace = text_of(INSTANCE "/trace");
	EXPECT_EQ(0, rmdir(INSTANCE));
	EXPECT_TRUE(
		shows(trace, client,
		      "halter_submit: client=%u queue=%u seqno=1 limit_ns=1000000 label=la?te"));
	EXPECT_TRUE(shows(trace, client,
			  "halter_slice: client=%u queue=%u seqno=1 cu=0 first=0 count=1"));
	EXPECT_TRUE(shows(trace, client, "halter_timeout: client=%u queue=%u seqno=1 "));
	EXPECT_TRUE(shows(trace, client, "halter_preempt: client=%u queue=%u seqno=2 cu=0"));
	EXPECT_NE(NULL, strstr(trace, " index=13 count=1 error=1\n"));
}

TEST_F(glue, debugfs_shows_leases_and_waits_to_root_alone)
{
	unsigned int client = fdinfo(rig_fd, "drm-client-id");
	struct stat cus, graph;
	const char *text;

	SUBMIT(rig, 0, JOB(1, 1, .label = "a\n\"b", OPS(SIGNAL(2))));
	SUBMIT(rig, 1, JOB(2, 1, .label = "next", OPS(WAIT(2))));
	ASSERT_EQ(1, rig_take(rig, 1).cookie);

	EXPECT_TRUE(shows(text_of(DEBUGFS "cus"), client,
			  "job %u:%u:1 \"a\\x0a\\x22b\" first 0 count 1"));
	text = text_of(DEBUGFS "graph");
	EXPECT_TRUE(shows(text, client, "job %u:%u:1 \"a\\x0a\\x22b\" active done 0/1 error 0\n"));
	EXPECT_TRUE(shows(text, client, ":2 of job %u:%u:1 "));
	EXPECT_NE(NULL, strstr(text, "\"next\" waiting"));

	MUST(stat(DEBUGFS "cus", &cus));
	MUST(stat(DEBUGFS "graph", &graph));
	EXPECT_EQ(0, (cus.st_mode | graph.st_mode) & 0077);
}

static uint64_t get_parameter(const char *name)
{
	return strtoull(text_of(PARAMETERS "%s", name), NULL, 10);
}

static void set_parameter(const char *name, uint64_t value)
{
	char text[32];

	snprintf(text, sizeof(text), "%" PRIu64, value);
	MUST(write_text(text, PARAMETERS "%s", name));
}

TEST_F(glue, parameters_set_the_caps_of_new_clients)
{
	const char *const names[] = { "max_queues", "max_jobs", "max_fences", "max_memory_mb" };

	for (uint32_t i = 0; i < COUNT(names); i++) {
		uint64_t unit = i == HALTER_RESOURCE_MEMORY ? MIB : 1, old, cap, used;
		uint64_t setting = get_parameter(names[i]);
		struct rig *other;

		MUST(halter_device_cap(rig->device, i, &old, &used));
		set_parameter(names[i], old / unit + 1);
		other = rig_join(rig);
		set_parameter(names[i], setting);

		MUST(halter_device_cap(other->device, i, &cap, &used));
		EXPECT_EQ(old + unit, cap);
		rig_close(other);
	}
}

/* The cgroup's charge has grown by most of what the client's has, since the last call. */
static bool cgroup_kept_up(struct rig *own)
{
	static int64_t last_cgroup, last_client;
	int64_t cgroup = strtoll(text_of(CGROUP "/memory.current"), NULL, 10);
	int64_t client = rig_used(own, HALTER_RESOURCE_MEMORY);
	bool kept_up = 4 * (cgroup - last_cgroup) >= 3 * (client - last_client);

	last_cgroup = cgroup;
	last_client = client;
	return kept_up;
}

static void allocate_in_cgroup(void)
{
	static struct drm_halter_job jobs[16384];
	struct halter_device_buffer buffer;
	struct halter_device_pool pool;
	struct rig *own;

	for (size_t i = 0; i < COUNT(jobs); i++)
		jobs[i].units = 1;
	MUST(write_text("0", CGROUP "/cgroup.procs"));
	own = rig_open(HALTER_DEVICE_MODULE);
	cgroup_kept_up(own);

	MUST(halter_device_pool_create(own->device, HALTER_MAX_POOL_FENCES, &pool));
	MUST(!cgroup_kept_up(own));
	MUST(rig_submit(own, 0, HALTER_ARRAY(jobs, COUNT(jobs)), 0));
	MUST(!cgroup_kept_up(own));
	MUST(halter_device_buffer_create(own->device, 8 * MIB, &buffer));
	MUST(!cgroup_kept_up(own));
	_exit(0);
}

TEST_F(glue, memory_is_charged_to_the_cgroup)
{
	pid_t child;

	ASSERT_EQ(0, write_text("+memory", "/sys/fs/cgroup/cgroup.subtree_control"));
	ASSERT_EQ(0, mkdir(CGROUP, 0700) && errno != EEXIST);
	child = fork();
	if (!child)
		allocate_in_cgroup();
	EXPECT_TRUE(exits_cleanly(child));
	EXPECT_EQ(0, rmdir(CGROUP));
}

TEST_HARNESS_MAIN
