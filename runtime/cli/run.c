// SPDX-License-Identifier: MIT
/*
 * halter run. It becomes the program, which is the surest way to pass on signals and the exit
 * status, unless --error-exitcode needs it to outlive the program.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/cli.h"
#include "core/file.h"
#include "core/gpu/gpu.h"
#include "core/report.h"
#include "core/session.h"
#include "core/settings.h"
#include "core/trace_file.h"
#include "core/util.h"

enum {
	ERROR_EXITCODE
};

static int become(char **program)
{
	int err;

	execvp(*program, program);
	err = errno;
	complain("cannot run '%s': %s", *program, strerror(err));
	return err == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

/* The terminal signals the whole process group, so the program has had the kernel's signals. */
static bool is_for_program(const siginfo_t *signal, pid_t child)
{
	if (signal->si_signo == SIGCHLD)
		return false;
	if (signal->si_code == SI_KERNEL)
		return signal->si_signo == SIGALRM ||
		       (signal->si_signo == SIGHUP && getsid(0) == getpid());
	return signal->si_pid != child;
}

static bool is_terminal_stop(int number)
{
	return number == SIGTSTP || number == SIGTTIN || number == SIGTTOU;
}

/*
 * Whoever stops the program alone will continue it alone, and would leave this process stopped. So
 * it follows only if it was @asked to stop too, or if the program, as an editor does, has suspended
 * itself while it had the terminal. @number is the signal that has stopped the program, or 0.
 */
static bool must_follow(int number, bool asked)
{
	return number && (asked || (number == SIGTSTP && tcgetpgrp(STDIN_FILENO) == getpgrp()));
}

/* Passes on the blocked @signals until the child ends. */
static int relay(pid_t child, const sigset_t *signals)
{
	bool asked = false;
	int stopped_by = 0;

	for (;;) {
		siginfo_t signal;
		int status;

		if (waitpid(child, &status, WNOHANG | WUNTRACED | WCONTINUED) == child) {
			if (WIFEXITED(status) || WIFSIGNALED(status))
				return status;
			stopped_by = WIFSTOPPED(status) ? WSTOPSIG(status) : 0;
		}
		if (must_follow(stopped_by, asked)) {
			raise(SIGSTOP);
			stopped_by = 0;
		}
		if (sigwaitinfo(signals, &signal) < 0)
			continue;
		asked = signal.si_signo != SIGCONT && (asked || is_terminal_stop(signal.si_signo));
		if (is_for_program(&signal, child))
			kill(child, signal.si_signo);
	}
}

/* Returns the program's status as wait() gives it. It gets the signal state that this was given. */
static int supervise(char **program)
{
	struct sigaction on_child;
	pid_t parent = getpid(), child;
	sigset_t all, mask;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, &mask);
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = SIG_DFL }, &on_child);
	child = fork();
	if (child < 0)
		return W_EXITCODE(complain("cannot start a process: %s", strerror(errno)), 0);
	if (child)
		return relay(child, &all);

	/* SIGKILL cannot be relayed. */
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	sigaction(SIGCHLD, &on_child, NULL);
	sigprocmask(SIG_SETMASK, &mask, NULL);
	_exit(getppid() == parent ? become(program) : EXIT_HALTER_FAILED);
}

static int die_of(int number)
{
	sigset_t set;

	/* The program's core is the one that matters. */
	setrlimit(RLIMIT_CORE, &(struct rlimit){});
	sigaction(number, &(struct sigaction){ .sa_handler = SIG_DFL }, NULL);
	sigemptyset(&set);
	sigaddset(&set, number);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
	raise(number);
	return 128 + number;
}

/* Any descendant can reach a file by its name, whatever descriptors it has been left. */
static int create_failure_file(char **path)
{
	const char *const directories[] = { getenv("TMPDIR"), "/tmp", "/dev/shm" };

	for (size_t i = 0; i < CORE_COUNT(directories); i++) {
		int fd;

		if (!directories[i] || *directories[i] != '/')
			continue;
		*path = core_format("%s/halter-XXXXXX", directories[i]);
		fd = *path ? mkostemp(*path, O_CLOEXEC) : -1;
		if (fd >= 0)
			return fd;
		free(*path);
	}
	return -1;
}

static int run_watched(char **program, int error_exitcode)
{
	struct stat failures = {};
	int fd, status;
	char *path;

	fd = create_failure_file(&path);
	if (fd < 0)
		return complain("--error-exitcode needs a writable TMPDIR: %s", strerror(errno));
	if (setenv(CORE_FAILURE_VARIABLE, path, 1))
		status = W_EXITCODE(complain("out of memory"), 0);
	else
		status = supervise(program);
	fstat(fd, &failures);
	close(fd);
	unlink(path);
	free(path);
	if (WIFSIGNALED(status))
		return die_of(WTERMSIG(status));
	return failures.st_size ? error_exitcode : WEXITSTATUS(status);
}

/* To the program, a module that is absent or refuses would only be a platform with no device. */
int check_module(void)
{
	const struct core_settings *settings = core_settings();
	char reason[HALTER_DEVICE_REASON_SIZE];
	struct halter_device *device;

	if (settings->device != CORE_DEVICE_MODULE && settings->priority != CORE_PRIORITY_HIGH)
		return 0;
	if (core_open_client(1, &device, reason))
		return complain("no device: %s", reason);
	halter_device_close(device);
	return 0;
}

/* So would a missing GPU. A child looks, since the driver starts threads and does not survive a fork. */
static int check_gpu(void)
{
	struct sigaction on_child;
	int status = 0;
	pid_t child;

	if (core_settings()->engine != CORE_ENGINE_GPU)
		return 0;
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = SIG_DFL }, &on_child);
	child = fork();
	if (!child)
		_exit(core_gpu_count() ? 0 : complain(CORE_NO_GPU "%s", core_gpu_absence()));
	if (child < 0 || waitpid(child, &status, 0) < 0)
		status = complain("cannot look for a GPU: %s", strerror(errno));
	else if (WIFSIGNALED(status))
		complain(CORE_NO_GPU "NVIDIA's driver died of signal %d", WTERMSIG(status));
	sigaction(SIGCHLD, &on_child, NULL);
	return status;
}

int check_log(void)
{
	const char *log = core_settings()->log;
	struct stat status;
	int fd;

	/* The reader of a named pipe would take the close for the end. */
	if (!log || !strcmp(log, CORE_LOG_OFF) || (!stat(log, &status) && S_ISFIFO(status.st_mode)))
		return 0;
	fd = open(log, O_WRONLY | O_APPEND | O_CREAT | O_NOCTTY | O_CLOEXEC, 0666);
	if (fd < 0)
		return complain("cannot write to the log, %s: %s", log, strerror(errno));
	close(fd);
	return 0;
}

/* Only the option empties the file: the variable may be that of an outer halter run. */
static int prepare_trace(const struct options *options)
{
	const char *trace = core_settings()->trace;
	int fd;

	if (!trace)
		return 0;
	fd = core_trace_file_open(trace, options->names_trace);
	if (fd < 0)
		return complain("cannot write the trace, %s: %s", trace, core_trace_file_error(fd));
	close(fd);
	return 0;
}

static int run(const struct options *options)
{
	const char *text = options->given[ERROR_EXITCODE] ?: "0";
	char *end;
	long code = strtol(text, &end, 10);

	if (end == text || *end || code < 0 || code > 255)
		return complain("bad value '%s' for --error-exitcode: expected %s", text,
				"a whole number from 1 to 255, or 0 for off");
	if (!*options->operands)
		return complain("no program to run; try 'halter run --help'");
	if (check_module() || check_gpu() || check_log() || select_library() ||
	    prepare_trace(options))
		return EXIT_HALTER_FAILED;
	return code ? run_watched(options->operands, (int)code) : become(options->operands);
}

const struct command run_command = {
	.name = "run",
	.operands = "[--] PROGRAM [ARGUMENT]...",
	.summary = "Run an OpenCL, Level Zero or SYCL program on Halter alone",
	.details = "A duration takes us, ms, s or m; a bare number is milliseconds.\n"
		   "The exit status is the program's; or 125 if halter itself fails, 126 if the\n"
		   "program cannot be run, and 127 if it is not found.\n",
	.takes_settings = true,
	.takes_program = true,
	.flags = {
		[ERROR_EXITCODE] = { "error-exitcode", "N",
				     "exit with N after a timeout, a fault or a deadlock (default: off)" },
	},
	.run = run,
};
