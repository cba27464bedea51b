// SPDX-License-Identifier: MIT
/* F8 and F10: a process may fork, and may end, whatever Halter is doing. */
#include <stdatomic.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "fixture.h"
#include "mishap.h"

/* The child leaves without the checks at exit: what its parent's threads held is lost to it. */
static bool in_child(bool (*body)(struct rig *inherited), struct rig *rig)
{
	pid_t child = fork();
	int status;

	if (!child)
		syscall(SYS_exit_group, !body(rig));
	return waitpid(child, &status, 0) == child && !status;
}

static bool start_afresh(struct rig *inherited)
{
	struct rig rig;

	rig_open(&rig, 0);
	return mishap_is_contained(&rig);
}

static bool fork_again(struct rig *inherited)
{
	return start_afresh(inherited) && in_child(start_afresh, NULL);
}

static bool try_the_inherited_queue(struct rig *inherited)
{
	return clEnqueueMarkerWithWaitList(inherited->queue, 0, NULL, NULL) ==
		       CL_OUT_OF_RESOURCES &&
	       rig_heard(inherited, "before a fork") && clFinish(inherited->queue) != CL_SUCCESS &&
	       clReleaseCommandQueue(inherited->queue) == CL_SUCCESS && start_afresh(inherited);
}

TEST_F(cl, f8_a_child_runs_and_the_parents_kernel_goes_on)
{
	cl_event endless = mishap_start_endless(&self->rig);

	EXPECT_TRUE(in_child(fork_again, &self->rig));
	EXPECT_TRUE(in_child(try_the_inherited_queue, &self->rig));
	EXPECT_EQ(CL_RUNNING, event_status(endless));
	CHECK(clCancelCommandHALTER(endless));
	EXPECT_TRUE(mishap_is_contained(&self->rig));
}

/* A sanitizer's own locks may be held at the fork. */
#ifndef __SANITIZE_ADDRESS__
static atomic_bool stop;

static void *keep_busy(void *unused)
{
	while (!stop) {
		struct rig rig;

		rig_open(&rig, 0);
		if (!mishap_is_contained(&rig))
			abort();
		rig_close(&rig);
	}
	return NULL;
}

TEST_F(cl, f8_a_fork_while_other_threads_build_launch_and_fault)
{
	pthread_t threads[2];

	ASSERT_TRUE(mishap_is_contained(&self->rig));
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		ASSERT_EQ(0, pthread_create(&threads[i], NULL, keep_busy, NULL));
	for (int i = 0; i < 30; i++)
		EXPECT_TRUE(in_child(start_afresh, NULL));
	stop = true;
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		pthread_join(threads[i], NULL);
}
#endif

static bool exit_with_work_running(struct rig *unused)
{
	static struct rig rig;

	rig_open(&rig, 0);
	mishap_start_endless(&rig);
	for (int i = 0; i < 100; i++)
		mishap_launch(&rig, mishap_kernel(&rig), NULL);
	exit(EXIT_SUCCESS);
}

static bool release_all_and_exit(struct rig *unused)
{
	static struct rig rig;

	rig_open(&rig, 0);
	CHECK(clReleaseEvent(mishap_start_endless(&rig)));
	CHECK(clReleaseCommandQueue(rig.queue));
	CHECK(clReleaseContext(rig.context));
	exit(EXIT_SUCCESS);
}

TEST(f10_exit_does_not_wait_for_an_endless_kernel)
{
	fflush(stdout);
	EXPECT_TRUE(in_child(exit_with_work_running, NULL));
	EXPECT_TRUE(in_child(release_all_and_exit, NULL));
}

TEST_HARNESS_MAIN
