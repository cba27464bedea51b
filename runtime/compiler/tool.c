// SPDX-License-Identifier: MIT
#include "tool.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXIT_NOT_RUN 127
#define TOO_DEEP " (as it does on a program that nests too deeply, or is too large)"

struct scratch scratch_new(struct bytes contents)
{
	int fd = memfd_create("halter-cc", 0);

	if (fd < 0)
		die(HALTER_CC_FAILED, "cannot make a scratch file: %m");
	write_all(fd, contents.data, contents.size);
	lseek(fd, 0, SEEK_SET);
	return (struct scratch){ fd, format("/proc/self/fd/%d", fd) };
}

struct bytes scratch_read(struct scratch file)
{
	lseek(file.fd, 0, SEEK_SET);
	return read_all(file.fd);
}

static _Noreturn void become_tool(char *const *argv, const int fds[3], pid_t parent)
{
	/* CPATH and its like would change the result behind the cache's back. */
	char *const environment[] = { "LLVM_DISABLE_SYMBOLIZATION=1", NULL };

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() == parent && dup2(fds[0], STDIN_FILENO) >= 0 &&
	    dup2(fds[1], STDOUT_FILENO) >= 0 && dup2(fds[2], STDERR_FILENO) >= 0)
		execve(argv[0], argv, environment);
	log_error("cannot run %s: %m", argv[0]);
	_exit(EXIT_NOT_RUN);
}

/* LLVM's backtrace of a crash tells the user nothing. Returns whether there was one. */
static bool pass_on(struct bytes messages)
{
	static const char plea[] = "PLEASE submit a bug report";
	const char *end = memmem(messages.data, messages.size, plea, strlen(plea));

	write_all(STDERR_FILENO, messages.data,
		  end ? (size_t)(end - messages.data) : messages.size);
	return end;
}

static struct bytes run(const struct list *argv, struct bytes input, bool may_crash)
{
	struct scratch in = scratch_new(input), out = scratch_new((struct bytes){});
	struct scratch errors = scratch_new((struct bytes){});
	const char *name = argv->item[0];
	pid_t parent = getpid(), child;
	int status;

	signal(SIGCHLD, SIG_DFL);
	child = fork();
	if (!child)
		become_tool((char *const *)argv->item, (int[]){ in.fd, out.fd, errors.fd }, parent);
	if (child < 0 || waitpid(child, &status, 0) < 0)
		die(HALTER_CC_FAILED, "cannot run %s: %m", name);
	if (pass_on(scratch_read(errors)) && status && !may_crash)
		die(HALTER_CC_FAILED, "%s crashed" TOO_DEEP, name);
	if (WIFSIGNALED(status) && !may_crash)
		die(HALTER_CC_FAILED, "%s crashed: %s" TOO_DEEP, name, strsignal(WTERMSIG(status)));
	if (WEXITSTATUS(status) == EXIT_NOT_RUN)
		_exit(HALTER_CC_FAILED);
	return status ? (struct bytes){} : scratch_read(out);
}

struct bytes tool_run(const struct list *argv, struct bytes input)
{
	return run(argv, input, false);
}

struct bytes tool_try(const struct list *argv, struct bytes input)
{
	return run(argv, input, true);
}
