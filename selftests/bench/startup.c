// SPDX-License-Identifier: MIT
/*
 * The first result with a cold and a warm cache: startup CLLATENCY
 *
 * Runs "CLLATENCY first" with every implementation's cache in one new directory. The first run is
 * cold, and the best of the next few is warm. One more, which is traced and so not timed, gives the
 * memory: the greatest sum of the resident peaks of the program and the helpers that it has running.
 * getrusage() would not do, since it gives a child the peak of its parent, and never a sum.
 */
#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure.h"

#define FOLLOW_ALL                                                                             \
	(PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC | \
	 PTRACE_O_TRACEEXIT)

static char cache[PATH_MAX];

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	return remove(path);
}

static void remove_cache(void)
{
	nftw(cache, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void use_empty_cache(void)
{
	static const char *const variables[] = { "HALTER_CACHE_DIR", "POCL_CACHE_DIR",
						 "XDG_CACHE_HOME", "HOME" };

	snprintf(cache, sizeof(cache), "%s/startup-XXXXXX", getenv("TMPDIR") ?: P_tmpdir);
	require(mkdtemp(cache), "cannot make a directory");
	atexit(remove_cache);
	for (size_t i = 0; i < ARRAY_SIZE(variables); i++)
		setenv(variables[i], cache, 1);
}

/* The number after @label on the first line that starts with it, or 0. Closes @file. */
static double read_figure(FILE *file, const char *label)
{
	double figure = 0;
	char line[256];

	while (fgets(line, sizeof(line), file))
		if (!figure && !strncmp(line, label, strlen(label)))
			figure = strtod(line + strlen(label), NULL);
	fclose(file);
	return figure;
}

static FILE *new_file(void)
{
	FILE *file = tmpfile();

	if (file)
		return file;
	perror("tmpfile");
	exit(EXIT_SETUP);
}

static pid_t start(const char *program, bool traced, FILE *output)
{
	pid_t child = fork();

	require(child >= 0, "cannot fork");
	if (child)
		return child;
	dup2(fileno(output), STDOUT_FILENO);
	if (!traced || !ptrace(PTRACE_TRACEME, 0, NULL, NULL))
		execl(program, program, "first", NULL);
	perror(traced ? "ptrace" : program);
	_exit(EXIT_SETUP);
}

static double first_result_ms(const char *program)
{
	FILE *output = new_file();
	int status = -1;
	double ms;

	waitpid(start(program, false, output), &status, 0);
	require(!fseek(output, 0, SEEK_SET), "cannot read the output");
	ms = read_figure(output, "first_result ");
	require(!status && ms > 0, "there was no first result");
	return ms;
}

/* The processes that have memory of their own, since they have called exec. */
struct programs {
	pid_t pids[256];
	size_t count;
};

static void note_program(struct programs *programs, pid_t pid)
{
	for (size_t i = 0; i < programs->count; i++)
		if (programs->pids[i] == pid)
			return;
	require(programs->count < ARRAY_SIZE(programs->pids), "too many helpers");
	programs->pids[programs->count++] = pid;
}

static double sum_of_peaks_kib(const struct programs *programs)
{
	double sum = 0;
	char path[64];
	FILE *file;

	for (size_t i = 0; i < programs->count; i++) {
		snprintf(path, sizeof(path), "/proc/%d/status", programs->pids[i]);
		file = fopen(path, "r");
		if (file)
			sum += read_figure(file, "VmHWM:");
	}
	return sum;
}

/* A peak only grows until its process ends, so it is enough to look whenever a thread exits. */
static double peak_mib(const char *program)
{
	FILE *output = new_file();
	pid_t root = start(program, true, output), pid;
	struct programs programs = { .pids = { root }, .count = 1 };
	double peak = 0;
	int status = 0;

	waitpid(root, &status, 0);
	require(WIFSTOPPED(status), "cannot trace the program");
	ptrace(PTRACE_SETOPTIONS, root, NULL, (long)FOLLOW_ALL);
	ptrace(PTRACE_CONT, root, NULL, NULL);
	while ((pid = waitpid(-1, &status, __WALL)) > 0 && (pid != root || WIFSTOPPED(status))) {
		long sig = WSTOPSIG(status);

		if (!WIFSTOPPED(status))
			continue;
		if (status >> 16 == PTRACE_EVENT_EXEC)
			note_program(&programs, pid);
		if (status >> 16 == PTRACE_EVENT_EXIT)
			peak = fmax(peak, sum_of_peaks_kib(&programs));
		/* Tracing itself causes these two. */
		ptrace(PTRACE_CONT, pid, NULL, sig == SIGTRAP || sig == SIGSTOP ? 0 : sig);
	}
	fclose(output);
	require(!status && peak > 0, "the traced run failed");
	return peak / 1024;
}

int main(int argc, char **argv)
{
	double warm = INFINITY;

	if (argc != 2) {
		fputs("usage: startup CLLATENCY\n", stderr);
		return EXIT_SETUP;
	}
	use_empty_cache();
	report("first", "cold", first_result_ms(argv[1]), "ms");
	for (int i = 0; i < SIZE(3, 1); i++)
		warm = fmin(warm, first_result_ms(argv[1]));
	report("first", "warm", warm, "ms");
	report("first", "warm_memory", peak_mib(argv[1]), "MiB");
	return EXIT_SUCCESS;
}
