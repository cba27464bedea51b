// SPDX-License-Identifier: MIT
/* halter graph, pointed at this process. cli/watching_test.py has the formats and the errors. */
#include <sched.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "../../runtime/core/window.h"
#include "fixture.h"
#include "steps.h"

#define NOBODY 65534
#define MAX_FD 64

static const char *graph_of(pid_t pid)
{
	static char text[1 << 20];
	char command[64];
	FILE *in;

	snprintf(command, sizeof(command), "halter graph --json %d 2>&1", pid);
	in = popen(command, "r");
	if (!in)
		abort();
	text[fread(text, 1, sizeof(text) - 1, in)] = '\0';
	pclose(in);
	return text;
}

#define EXPECT_IN(text, part) EXPECT_NE(NULL, strstr(text, part)) TH_LOG("%.2000s", text)

static void mark_after(struct rig *rig, cl_event event)
{
	CHECK(clEnqueueMarkerWithWaitList(rig->queue, 1, &event, NULL));
}

/* The descriptor of this process's window, and its address. */
static int find_window(struct sockaddr_un *address, socklen_t *size)
{
	for (int fd = 0; fd < MAX_FD; fd++) {
		*size = sizeof(*address);
		*address = (struct sockaddr_un){};
		if (!getsockname(fd, (struct sockaddr *)address, size) &&
		    strstr(address->sun_path + 1, "halter/graph/"))
			return fd;
	}
	return -1;
}

TEST_F(cl, a_running_kernel_is_named_and_its_waiter_is_not_stuck)
{
	struct rig *rig = &self->rig;
	cl_event endless = step_launch(rig, rig_queue(rig, 0), endless_kernel(rig, 0), NULL);
	const char *graph;

	mark_after(rig, running(endless));
	graph = graph_of(getpid());
	CHECK(clCancelCommandHALTER(endless));
	EXPECT_IN(graph, "\"kernel\": \"endless\", \"state\": \"running\"");
	EXPECT_IN(graph, "enqueued by clEnqueueNDRangeKernel, called from ");
	EXPECT_IN(graph, "\"event\": \"event 0x");
	EXPECT_EQ(NULL, strstr(graph, "\"mark\""));
}

TEST_F(cl, the_root_is_shown_however_many_commands_wait)
{
	cl_event gate = rig_user_event(&self->rig);
	const char *graph;

	mark_after(&self->rig, gate);
	for (int i = 0; i < 2100; i++)
		CHECK(clEnqueueMarkerWithWaitList(self->rig.queue, 0, NULL, NULL));
	graph = graph_of(getpid());
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_IN(graph, "\"partial\": true");
	EXPECT_IN(graph, "\"type\": \"event\", \"mark\": \"root\", \"name\": \"user event 0x");
	EXPECT_IN(graph, "Cause: the host has not set its status");
}

static void *wait_for(void *event)
{
	final_status(event);
	return NULL;
}

TEST(the_host_is_shown_waiting_for_an_event_with_no_command)
{
	const char *graph = "";
	pthread_t thread;
	struct rig rig;
	cl_event gate;

	setenv("HALTER_GRACE", "10ms", 1);
	setenv("HALTER_LOG", "off", 1);
	rig_open(&rig, 0);
	gate = rig_user_event(&rig);
	ASSERT_EQ(0, pthread_create(&thread, NULL, wait_for, gate));
	rig_await(&rig, "halter: stall:");
	while (!strstr(graph, "error") && !strstr(graph, "\"host\""))
		graph = graph_of(getpid());
	EXPECT_IN(graph, "waits in clWaitForEvents");
	EXPECT_IN(graph, "\"mark\": \"root\"");
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	pthread_join(thread, NULL);
	EXPECT_IN(graph_of(getpid()), "\"nodes\": []");
	rig_close(&rig);
}

static bool child_has_its_own(void)
{
	static struct rig rig;

	if (!strstr(graph_of(getpid()), "does not use Halter"))
		return false;
	rig_open(&rig, 0);
	mark_after(&rig, rig_user_event(&rig));
	return strstr(graph_of(getpid()), "\"root\"");
}

static bool gets_nothing(const struct sockaddr_un *address, socklen_t size)
{
	int fd = socket(AF_UNIX, SOCK_STREAM, 0);
	char byte = CORE_WINDOW_JSON;

	if (connect(fd, (const struct sockaddr *)address, size))
		return false;
	send(fd, &byte, 1, MSG_NOSIGNAL);
	return recv(fd, &byte, 1, 0) <= 0;
}

static bool succeeds(pid_t child)
{
	int status;

	return waitpid(child, &status, 0) == child && !status;
}

TEST_F(cl, a_forked_child_has_its_own_graph)
{
	pid_t child = fork();

	if (!child)
		_exit(!child_has_its_own());
	EXPECT_TRUE(succeeds(child));
	EXPECT_IN(graph_of(getpid()), "\"nodes\": []");
}

TEST(it_can_be_turned_off)
{
	struct sockaddr_un address;
	socklen_t size;
	struct rig rig;

	setenv("HALTER_GRAPH", "off", 1);
	rig_open(&rig, 0);
	EXPECT_EQ(-1, find_window(&address, &size));
	rig_close(&rig);
}

TEST_F(cl, another_user_gets_nothing)
{
	struct sockaddr_un address;
	socklen_t size;
	pid_t child;

	if (geteuid())
		SKIP(return, "it needs root, to be another user");
	ASSERT_GE(find_window(&address, &size), 0);
	child = fork();
	if (!child)
		_exit(setuid(NOBODY) || !gets_nothing(&address, size));
	EXPECT_TRUE(succeeds(child));
}

/* There, it cannot tell its own user from any other. */
TEST(a_process_with_no_id_in_its_namespace_answers_nobody)
{
	struct sockaddr_un address;
	socklen_t size;
	struct rig rig;

	if (unshare(CLONE_NEWUSER))
		SKIP(return, "there are no user namespaces");
	setenv("HALTER_DEVICE", "embedded", 1);
	rig_open(&rig, 0);
	ASSERT_GE(find_window(&address, &size), 0);
	EXPECT_TRUE(gets_nothing(&address, size));
	rig_close(&rig);
}

TEST_HARNESS_MAIN
