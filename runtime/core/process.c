// SPDX-License-Identifier: MIT
/*
 * A plain child would send the application a SIGCHLD, be reaped by its wait(), and vanish with its
 * status where SIGCHLD is ignored. A child cloned with no exit signal does none of that, but only
 * until it calls execve(). So such a child, the keeper, starts the program and waits for it.
 *
 * The keeper shares this process's memory, which spares a copy of the page tables, and holds up the
 * thread that cloned it. That is a thread of our own, so the application's can still take signals.
 */
#include "core/process.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/thread.h"
#include "core/util.h"

#define STACK_BYTES (64 * KIB)
#define STREAM_COUNT 3

/*
 * The C library's clone(), by a name that ThreadSanitizer does not intercept: it would take this for
 * a fork, and stop checking the application. For the same reason, the children make system calls.
 */
int plain_clone(int (*run)(void *data), void *stack, int flags, void *data, ...) __asm__("__clone");

/* A shared mapping, since valgrind and emulators turn these clones into forks. */
struct launch {
	const char *const *argv;
	char **environment;
	int streams[STREAM_COUNT];
	struct itimerval limit;
	pid_t parent;
	int error;
	int status;
	_Alignas(16) char keeper_stack[STACK_BYTES];
	_Alignas(16) char program_stack[STACK_BYTES];
};

CORE_UNSANITIZED static int fail(struct launch *launch)
{
	launch->error = errno;
	return EXIT_FAILURE;
}

/* Makes this process die with its parent, and returns false if that has died already. */
CORE_UNSANITIZED static int follow_parent(struct launch *launch)
{
	pid_t parent = launch->parent;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	launch->parent = getpid();
	return getppid() == parent;
}

CORE_UNSANITIZED static int start_program(void *data)
{
	struct launch *launch = data;
	const uint64_t none = 0;

	if (!follow_parent(launch))
		return EXIT_FAILURE;
	for (int fd = 0; fd < STREAM_COUNT; fd++) {
		if (syscall(SYS_dup3, launch->streams[fd], fd, 0) < 0)
			return fail(launch);
	}
	closefrom(STREAM_COUNT);
	syscall(SYS_rt_sigprocmask, SIG_SETMASK, &none, NULL, sizeof(none));
	setitimer(ITIMER_REAL, &launch->limit, NULL);
	syscall(SYS_execve, launch->argv[0], launch->argv, launch->environment);
	return fail(launch);
}

/* By system call: a sanitizer or a JVM keeps its record of the handlers in the shared memory. */
CORE_UNSANITIZED static void reset_handlers(void)
{
	static const unsigned long default_action[4];

	for (int number = 1; number < NSIG; number++)
		syscall(SYS_rt_sigaction, number, default_action, NULL, sizeof(uint64_t));
}

CORE_UNSANITIZED static int keep(void *data)
{
	struct launch *launch = data;
	pid_t pid;

	if (!follow_parent(launch))
		return EXIT_FAILURE;
	/* A signal to the application's group is for the application to act on. */
	setpgid(0, 0);
	reset_handlers();
	pid = plain_clone(start_program, launch->program_stack + STACK_BYTES,
			  CLONE_VM | CLONE_VFORK | SIGCHLD, launch);
	if (pid < 0)
		return fail(launch);
	/* Valgrind flushes the application's buffered output when any process exits, even this. */
	closefrom(0);
	if (syscall(SYS_wait4, pid, &launch->status, 0, NULL) < 0)
		return fail(launch);
	return EXIT_SUCCESS;
}

static void *run_keeper(void *data)
{
	struct launch *launch = data;
	int status = 0;
	pid_t pid;

	launch->parent = getpid();
	pid = plain_clone(keep, launch->keeper_stack + STACK_BYTES, CLONE_VM | CLONE_VFORK, launch);
	/* qemu-user makes no child without an exit signal. */
	if (pid < 0 && errno == EINVAL)
		pid = plain_clone(keep, launch->keeper_stack + STACK_BYTES,
				  CLONE_VM | CLONE_VFORK | SIGCHLD, launch);
	if (pid < 0) {
		fail(launch);
		return NULL;
	}
	while (waitpid(pid, &status, __WALL) < 0 && errno == EINTR)
		;
	if (WIFSIGNALED(status))
		launch->status = status;
	return NULL;
}

/* What is preloaded into the application, a sanitizer say, is not meant for its tools. */
static char **copy_environment(void)
{
	size_t count = 0;
	char **copy;

	while (environ && environ[count])
		count++;
	copy = calloc(count + 1, sizeof(*copy));
	for (size_t i = 0, kept = 0; copy && i < count; i++) {
		if (strncmp(environ[i], "LD_PRELOAD=", strlen("LD_PRELOAD=")) != 0)
			copy[kept++] = environ[i];
	}
	return copy;
}

static int run(struct launch *launch, struct core_process_result *result)
{
	pthread_t thread;
	int err;

	launch->environment = copy_environment();
	if (!launch->environment)
		return -ENOMEM;
	err = core_thread_start(&thread, "halter-build", run_keeper, launch);
	if (!err)
		pthread_join(thread, NULL);
	free((void *)launch->environment);
	if (err || launch->error)
		return err ?: -launch->error;
	result->status = launch->status;
	err = core_read_fd(launch->streams[STDOUT_FILENO], &result->output);
	if (err)
		return err;
	err = core_read_fd(launch->streams[STDERR_FILENO], &result->errors);
	if (err)
		free(result->output.data);
	return err;
}

/* The streams are files in memory: unlike pipes they never fill, and never raise SIGPIPE. */
int core_process_run(const char *const *argv, const void *input, size_t size, uint64_t limit_ns,
		     struct core_process_result *result)
{
	const uint64_t limit_us = core_div_up(limit_ns, NS_PER_US), us_per_s = NS_PER_S / NS_PER_US;
	struct launch *launch;
	int opened, err;

	launch = mmap(NULL, sizeof(*launch), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		      0);
	if (launch == MAP_FAILED)
		return -ENOMEM;
	launch->argv = argv;
	launch->limit.it_value.tv_sec = (time_t)(limit_us / us_per_s);
	launch->limit.it_value.tv_usec = (suseconds_t)(limit_us % us_per_s);
	for (opened = 0; opened < STREAM_COUNT; opened++) {
		err = core_memory_file("halter-stream", input, opened == STDIN_FILENO ? size : 0);
		if (err < 0)
			goto close_streams;
		launch->streams[opened] = err;
	}
	err = run(launch, result);
close_streams:
	while (opened--)
		close(launch->streams[opened]);
	munmap(launch, sizeof(*launch));
	return err;
}
