// SPDX-License-Identifier: MIT
/* Containers often forbid io_uring. Everything that waits must work without it. */
#include "fixture.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "steps.h"

/* Has @action answer io_uring's calls, in every thread of this process. */
static bool forbid_io_uring(uint32_t action)
{
	struct sock_filter filter[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_io_uring_setup, 3, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_io_uring_enter, 2, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_io_uring_register, 1, 0),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
		BPF_STMT(BPF_RET | BPF_K, action),
	};
	struct sock_fprog program = { .len = ARRAY_SIZE(filter), .filter = filter };

	return !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
	       !syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &program);
}

static void expect_all_waits_work(struct __test_metadata *_metadata, struct rig *rig)
{
	cl_event gate = rig_user_event(rig);
	cl_event event = step_store(rig, rig->queue, cell_new(rig), 1, gate);
	struct pollfd entry = { .events = POLLIN };
	struct notice notice;

	notice_ask(&notice, event, CL_COMPLETE);
	CHECK(clCreateEventFdHALTER(event, &entry.fd));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_EQ(1, poll(&entry, 1, -1));
	EXPECT_EQ(CL_COMPLETE, notice_wait(&notice));
	close(entry.fd);

	event = step_launch(rig, rig->queue, endless_kernel(rig, 1), NULL);
	rig_await(rig, "halter: timeout:");
	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, final_status(event));
	EXPECT_TRUE(rig_heard(rig, "endless"));
}

TEST(forbidden_from_the_start)
{
	struct rig rig;

	ASSERT_TRUE(forbid_io_uring(SECCOMP_RET_ERRNO | EPERM));
	ASSERT_TRUE(syscall(SYS_io_uring_setup, 1, NULL) < 0 && errno == EPERM);
	rig_open(&rig, LIMITED);
	expect_all_waits_work(_metadata, &rig);
	rig_close(&rig);
}

TEST(fatal_after_use)
{
	struct rig rig;

	rig_open(&rig, LIMITED);
	expect_all_waits_work(_metadata, &rig);
	/* The callback thread must be asleep: it cannot see a filter that comes as it enters. */
	sleep_ms(200);
	ASSERT_TRUE(forbid_io_uring(SECCOMP_RET_KILL_PROCESS));
	expect_all_waits_work(_metadata, &rig);
	expect_all_waits_work(_metadata, &rig);
	rig_close(&rig);
}

TEST_HARNESS_MAIN
