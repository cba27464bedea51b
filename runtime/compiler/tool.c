// SPDX-License-Identifier: MIT
#include "tool.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXIT_NOT_RUN 127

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

static _Noreturn void become_tool(char *const *argv, int input, int output, pid_t parent)
{
	/* CPATH and its like would change the result behind the cache's back. */
	char *const environment[] = { NULL };

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	setrlimit(RLIMIT_CORE, &(struct rlimit){});
	if (getppid() == parent && dup2(input, STDIN_FILENO) >= 0 &&
	    dup2(output, STDOUT_FILENO) >= 0)
		execve(argv[0], argv, environment);
	log_error("cannot run %s: %m", argv[0]);
	_exit(EXIT_NOT_RUN);
}

static struct bytes run(const struct list *argv, struct bytes input, bool may_crash)
{
	struct scratch in = scratch_new(input), out = scratch_new((struct bytes){});
	const char *name = argv->item[0];
	pid_t parent = getpid(), child;
	int status;

	signal(SIGCHLD, SIG_DFL);
	child = fork();
	if (!child)
		become_tool((char *const *)argv->item, in.fd, out.fd, parent);
	if (child < 0 || waitpid(child, &status, 0) < 0)
		die(HALTER_CC_FAILED, "cannot run %s: %m", name);
	if (WIFSIGNALED(status) && !may_crash)
		die(HALTER_CC_FAILED, "%s crashed: %s", name, strsignal(WTERMSIG(status)));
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
