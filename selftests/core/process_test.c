// SPDX-License-Identifier: MIT
#include "kselftest_harness.h"

#include "core/process.h"
#include "core/util.h"

static struct core_process_result result;
static volatile sig_atomic_t child_signals;

static int run_script(const char *script, const void *input, size_t size)
{
	free(result.output.data);
	free(result.errors.data);
	return core_process_run((const char *[]){ "/bin/sh", "-c", script, NULL }, input, size, 0,
				&result);
}

TEST(streams_and_status)
{
	static char input[MIB];

	memset(input, 'x', sizeof(input));
	ASSERT_EQ(0, run_script("cat; echo problem >&2; exit 3", input, sizeof(input)));
	EXPECT_EQ(W_EXITCODE(3, 0), result.status);
	ASSERT_EQ(sizeof(input), result.output.size);
	EXPECT_EQ(0, memcmp(input, result.output.data, sizeof(input)));
	EXPECT_STREQ("problem\n", result.errors.data);
}

TEST(a_missing_program_is_an_error)
{
	EXPECT_EQ(-ENOENT,
		  core_process_run((const char *[]){ "/absent", NULL }, "", 0, 0, &result));
}

TEST(a_program_is_ended_at_its_limit)
{
	const char *const argv[] = { "/bin/sleep", "infinity", NULL };

	signal(SIGALRM, SIG_IGN);
	ASSERT_EQ(0, core_process_run(argv, "", 0, 1, &result));
	EXPECT_EQ(W_EXITCODE(0, SIGALRM), result.status);
}

static void count_signal(int number)
{
	child_signals++;
}

TEST(the_application_sees_no_child)
{
	signal(SIGCHLD, count_signal);
	ASSERT_EQ(0, run_script("exit 0", "", 0));
	EXPECT_EQ(0, child_signals);
	EXPECT_EQ(-1, waitpid(-1, NULL, WNOHANG | __WALL));
	EXPECT_TRUE(signal(SIGCHLD, SIG_DFL) == count_signal);
}

TEST(ignored_signals_change_nothing)
{
	signal(SIGCHLD, SIG_IGN);
	signal(SIGTERM, SIG_IGN);
	ASSERT_EQ(0, run_script("kill -TERM $$", "", 0));
	EXPECT_EQ(W_EXITCODE(0, SIGTERM), result.status);
}

TEST(no_descriptor_leaks_in_and_none_is_needed)
{
	ASSERT_EQ(9, dup2(STDERR_FILENO, 9));
	close(STDIN_FILENO);
	ASSERT_EQ(0, run_script("cat; test ! -e /proc/self/fd/9", "text", 4));
	EXPECT_EQ(0, result.status);
	EXPECT_STREQ("text", result.output.data);
}

TEST_HARNESS_MAIN
