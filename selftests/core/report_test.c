// SPDX-License-Identifier: MIT
#include "kselftest_harness.h"

#include <fcntl.h>

#include "core/device.h"
#include "core/diagnosis.h"
#include "core/report.h"
#include "core/site.h"
#include "core/text.h"
#include "core/util.h"
#include "scratch.h"

static unsigned int heard;

static void hear(struct core_listener *listener, const char *text)
{
	heard += !strcmp(text, "halter: timeout: same");
}

FIXTURE(report){};

FIXTURE_SETUP(report)
{
	scratch_enter();
	setenv("HALTER_LOG", "log", 1);
}

FIXTURE_TEARDOWN(report)
{
	scratch_remove();
}

TEST_F(report, control_characters_are_escaped)
{
	core_report(NULL, CORE_REPORT_ERROR, "%s", "a\nb\033[2J\177 \302\233 caf\303\251 \302");
	EXPECT_STREQ("halter: error: a\\x0ab\\x1b[2J\\x7f \\xc2\\x9b caf\303\251 \302\n",
		     scratch_read("log"));
}

__attribute__((noinline)) static void describe_caller(char *text, size_t size, uint64_t spent_ns)
{
	core_describe_source(text, size, __builtin_return_address(0), &spent_ns);
}

TEST_F(report, a_site_is_an_offset_once_the_time_for_lines_is_up)
{
	char text[512];

	setenv("HALTER_GRACE", "10m", 1);
	describe_caller(text, sizeof(text), 5 * NS_PER_S);
	EXPECT_NE(NULL, strstr(text, "report_test+0x"));
}

TEST_F(report, a_name_cannot_forge_a_line)
{
	struct core_text text;
	char *message;

	core_text_begin(&text);
	core_text_add(&text, "kernel '%s'", "k\nhalter: stall:");
	core_text_break(&text, 2);
	core_text_add(&text, "next");
	message = core_text_end(&text);
	free(core_report_lines(CORE_REPORT_DEADLOCK, NULL, message));
	free(message);
	EXPECT_STREQ("halter: deadlock: kernel 'k\\x0ahalter: stall:'\n  next\n",
		     scratch_read("log"));
}

TEST_F(report, repeats_of_a_key_are_counted_under_the_first_headline)
{
	EXPECT_FALSE(core_report_repeat("key"));
	free(core_report_lines(CORE_REPORT_REUSE, "key", "first\n  detail"));
	free(core_report_lines(CORE_REPORT_REUSE, "key", "second"));
	EXPECT_TRUE(core_report_repeat("key"));
	EXPECT_STREQ("halter: reuse: first\n  detail\n", scratch_read("log"));

	for (int i = 0; i < 1000; i++)
		core_report(NULL, CORE_REPORT_ERROR, "%d", i);
	EXPECT_NE(NULL, strstr(scratch_read("log"),
			       "\nhalter: repeated 2 more times: reuse: first\nhalter: "));
}

TEST_F(report, repeats_reach_the_listener_and_are_counted_in_the_log)
{
	struct core_listener listener = { .notify = hear };

	for (int i = 0; i < 3; i++)
		core_report(&listener, CORE_REPORT_TIMEOUT, "same");
	EXPECT_EQ(3, heard);
	EXPECT_STREQ("halter: timeout: same\n", scratch_read("log"));

	/* The count is not lost when other texts take its place. */
	for (int i = 0; i < 1000; i++)
		core_report(NULL, CORE_REPORT_ERROR, "%d", i);
	EXPECT_NE(NULL,
		  strstr(scratch_read("log"), "\nhalter: repeated 2 more times: timeout: same\n"));
}

static void signal_fence(struct core_session *session, const struct halter_device_pool *pool)
{
	halter_device_fence_set(session->device, pool->handle, 0, HALTER_FENCE_OP_SIGNAL);
}

TEST_F(report, a_finding_that_was_passed_over_is_never_put_in_words)
{
	struct halter_device_pool pool;
	struct core_session *session;

	ASSERT_NE(NULL, core_device_get());
	ASSERT_EQ(0, core_session_start(&session));
	ASSERT_EQ(0, halter_device_pool_create(session->device, 1, &pool));
	signal_fence(session, &pool);
	pthread_mutex_lock(&session->log_lock);
	signal_fence(session, &pool);
	session->findings_logged++; /* as after a read that failed */
	signal_fence(session, &pool);
	core_findings_log(session);
	pthread_mutex_unlock(&session->log_lock);
	EXPECT_NE(NULL, strstr(scratch_read("log"), "run again\nhalter: reuse: "));
	halter_device_pool_destroy(session->device, &pool);
}

TEST_F(report, an_unwritable_log_loses_nothing)
{
	int saved = dup(STDERR_FILENO), fd = open("stderr", O_WRONLY | O_CREAT, 0600);

	setenv("HALTER_LOG", "absent/log", 1);
	dup2(fd, STDERR_FILENO);
	core_report(NULL, CORE_REPORT_TIMEOUT, "text");
	dup2(saved, STDERR_FILENO);
	EXPECT_NE(NULL, strstr(scratch_read("stderr"), "halter: timeout: text\n"));
	EXPECT_NE(NULL, strstr(scratch_read("stderr"), "absent/log: No such file"));
}

TEST_F(report, a_closed_pipe_is_survived)
{
	int saved = dup(STDERR_FILENO), ends[2];
	sigset_t pending;

	unsetenv("HALTER_LOG");
	signal(SIGPIPE, SIG_DFL);
	ASSERT_EQ(0, pipe(ends));
	close(ends[0]);
	dup2(ends[1], STDERR_FILENO);
	core_report(NULL, CORE_REPORT_ERROR, "text");
	dup2(saved, STDERR_FILENO);
	sigpending(&pending);
	EXPECT_FALSE(sigismember(&pending, SIGPIPE));
}

TEST_HARNESS_MAIN
