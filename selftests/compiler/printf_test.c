// SPDX-License-Identifier: MIT
/* printf() in kernels. */
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <sys/socket.h>

#define QUEUE_PROPERTIES LIMITED
#include "fixture.h"

#define PIPE_BYTES 4096

struct capture {
	int ends[2], old;
};

static void capture_start(struct capture *capture)
{
	fflush(stdout);
	capture->old = dup(STDOUT_FILENO);
	if (pipe(capture->ends) || fcntl(capture->ends[1], F_SETPIPE_SZ, PIPE_BYTES) < 0)
		abort();
	dup2(capture->ends[1], STDOUT_FILENO);
	close(capture->ends[1]);
}

static void capture_end(struct capture *capture)
{
	dup2(capture->old, STDOUT_FILENO);
	close(capture->old);
}

static const char *output_of(struct rig *rig, const char *source, size_t items)
{
	cl_kernel kernel = rig_kernel(rig, source, "k", "-w");
	static char text[PIPE_BYTES];
	struct capture capture;
	ssize_t size;

	capture_start(&capture);
	rig_run(rig, kernel, items, items);
	capture_end(&capture);
	size = read(capture.ends[0], text, sizeof(text) - 1);
	text[size > 0 ? size : 0] = '\0';
	close(capture.ends[0]);
	return text;
}

TEST_F(cl, conversions)
{
	EXPECT_STREQ("-1 4294967295 ff -8589934592 A|+1.50 |1e-07 0x1p+1 [  ab] 100%\n"
		     "1,2,3 0xff,0x01 -1.0,0.5,2.0,4.0 65535,1\n",
		     output_of(&self->rig,
			       "kernel void k() {"
			       "printf(\"%d %u %hhx %ld %c|%-+6.2f|%g %a [%4.2s] 100%%\\n\","
			       "-1, -1, -1, -1L << 33, 'A', 1.5f, 1e-7, 2.0f, \"abc\");"
			       "printf(\"%v3hld %#04v2hhx %.1v4hlf %v2hu\\n\", (int3)(1, 2, 3),"
			       "(char2)(-1, 1), (float4)(-1, .5f, 2, 4), (short2)(-1, 1)); }",
			       1));
}

TEST_F(cl, each_work_item_that_calls_prints)
{
	EXPECT_STREQ("xxx1 6 11 16 ",
		     output_of(&self->rig,
			       "__attribute__((intel_reqd_sub_group_size(32))) kernel void k() {"
			       "int i = get_local_id(0); if (i < 3) printf(\"x\");"
			       "if (i % 5 == 1) printf(\"%d \", i); }",
			       20));
}

TEST_F(cl, a_format_that_does_not_fit_fails)
{
	EXPECT_STREQ(
		"-1 -1 -1 -1 -1 -1",
		output_of(&self->rig,
			  "kernel void k() { int n; printf(\"%d %d %d %d %d %d\","
			  "printf(\"%s\", 1), printf(\"%d\"), printf(\"%n\", &n), printf(\"%\"),"
			  "printf(\"%v4d\", (int2)0), printf(\"%2000000000d\", 1)); }",
			  1));
}

/* Standard output becomes @ends[1], and nothing reads @ends[0] until the kernel has ended. */
static bool stops_and_holds_up_no_other(struct rig *rig, const int ends[2])
{
	cl_kernel kernel = rig_kernel(rig, "kernel void k() { for (;;) printf(\"%3000d\\n\", 1); }",
				      "k", NULL);
	int fd, old = dup(STDOUT_FILENO), sink = open("/dev/null", O_WRONLY);
	cl_command_queue other = rig_queue(rig, 0);
	cl_event *event = rig_event(rig);
	char text[PIPE_BYTES];
	cl_int status;

	CHECK(__ti_set_kernel_timeout_ms(kernel, 20));
	fflush(stdout);
	dup2(ends[1], STDOUT_FILENO);
	close(ends[1]);
	CHECK(clEnqueueTask(rig->queue, kernel, 0, NULL, event));
	CHECK(clCreateEventFdHALTER(*event, &fd));
	poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, -1);
	CHECK(clEnqueueMarkerWithWaitList(other, 0, NULL, NULL));
	CHECK(clFinish(other));

	dup2(sink, STDOUT_FILENO);
	while (read(ends[0], text, sizeof(text)) > 0)
		;
	status = final_status(*event);
	dup2(old, STDOUT_FILENO);
	return status == CL_ERROR_KERNEL_TIMEOUT_TI;
}

TEST_F(cl, a_full_pipe_does_not_keep_a_kernel_from_stopping)
{
	int ends[2];

	ASSERT_EQ(0, pipe(ends));
	EXPECT_TRUE(stops_and_holds_up_no_other(&self->rig, ends));
}

TEST_F(cl, nor_does_a_socket)
{
	int ends[2];

	ASSERT_EQ(0, socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
	EXPECT_TRUE(stops_and_holds_up_no_other(&self->rig, ends));
}

TEST_F(cl, nor_does_a_terminal)
{
	int ends[2];

	ASSERT_EQ(0, openpty(&ends[0], &ends[1], NULL, NULL, NULL));
	EXPECT_TRUE(stops_and_holds_up_no_other(&self->rig, ends));
}

TEST_HARNESS_MAIN
