// SPDX-License-Identifier: MIT

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/rseq.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base.h"
#include "fault.h"

#define FAIL_NTH "/proc/thread-self/fail-nth"

static bool available;
static __thread int control = -1;

/*
 * The kernel writes to a thread's rseq area on the way back to user space, and kills the process if
 * it cannot: as when a fork has made the page copy-on-write, and the copy's allocation is failed.
 * Threads and children inherit the lack of an area.
 */
static void give_up_rseq(void)
{
	void *area = (char *)__builtin_thread_pointer() + __rseq_offset;

	if (__rseq_size)
		MUST(syscall(SYS_rseq, area, sizeof(struct rseq), RSEQ_FLAG_UNREGISTER, RSEQ_SIG));
}

bool fault_init(void)
{
	static const char *const switches[] = {
		"failslab/verbose",
		"failslab/ignore-gfp-wait",
		"fail_page_alloc/verbose",
		"fail_page_alloc/ignore-gfp-wait",
		"fail_page_alloc/ignore-gfp-highmem",
		"fail_page_alloc/min-order",
		"fail_usercopy/verbose",
	};

	available = !access(FAIL_NTH, W_OK);
	if (!available)
		return false;

	give_up_rseq();
	for (size_t i = 0; i < COUNT(switches); i++) {
		char path[96];
		int fd;

		snprintf(path, sizeof(path), "/sys/kernel/debug/%s", switches[i]);
		fd = MUST(open(path, O_WRONLY));
		MUST(write(fd, "0", 1));
		close(fd);
	}
	return true;
}

/* A fault in the writing of a signal's frame would kill the process. */
static void block_signals(int how)
{
	sigset_t all;

	sigfillset(&all);
	pthread_sigmask(how, &all, NULL);
}

/* A process may have no descriptor left for it. */
void fault_arm(unsigned int nth)
{
	char text[16];

	control = available ? open(FAIL_NTH, O_RDWR) : -1;
	if (control < 0)
		return;

	block_signals(SIG_BLOCK);
	MUST(write(control, text, snprintf(text, sizeof(text), "%u", nth)));
}

/* A fault that is still to come may hit these very calls, and is then spent. */
bool fault_disarm(void)
{
	char left = 0;
	bool came;

	if (control < 0)
		return false;

	came = pread(control, &left, 1, 0) == 1 && left == '0';
	while (!came && write(control, "0", 1) != 1)
		;
	close(control);
	control = -1;
	block_signals(SIG_UNBLOCK);
	return came;
}
