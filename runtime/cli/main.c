// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "core/report.h"
#include "core/util.h"

static const struct {
	const char *name;
	int (*run)(const struct options *options);
} commands[] = {
	{ "run", command_run },
	{ "info", command_info },
};

int complain(const char *format, ...)
{
	char *message, *escaped = NULL;
	va_list args;

	va_start(args, format);
	if (vasprintf(&message, format, args) >= 0) {
		escaped = core_escape(message);
		free(message);
	}
	va_end(args);
	fprintf(stderr, "halter: error: %s\n", escaped ?: "out of memory");
	free(escaped);
	return EXIT_HALTER_FAILED;
}

static int print_help(void)
{
	puts("Usage: halter run [OPTION]... [--] PROGRAM [ARGUMENT]...");
	puts("       halter info [OPTION]...");
	puts("       halter --help | --version\n");
	puts("Halter is a compute device whose kernels always halt.\n");
	puts("  run   runs an OpenCL program on Halter alone");
	puts("  info  says which device is in use, and why\n");
	print_options();
	puts("\nA duration takes us, ms, s or m; a bare number is milliseconds.");
	puts("The exit status of run is the program's; or 125 if halter itself fails, 126 if the");
	puts("program cannot be run, and 127 if it is not found.");
	return 0;
}

static int dispatch(char **args)
{
	struct options options = {};

	if (!*args)
		return complain("no command; try 'halter --help'");
	if (!strcmp(*args, "--help") || !strcmp(*args, "-h"))
		return print_help();
	if (!strcmp(*args, "--version")) {
		puts("halter " HALTER_VERSION);
		return 0;
	}
	for (size_t i = 0; i < CORE_COUNT(commands); i++) {
		if (strcmp(*args, commands[i].name) != 0)
			continue;
		if (read_options(args + 1, &options))
			return EXIT_HALTER_FAILED;
		return options.help ? print_help() : commands[i].run(&options);
	}
	return complain("unknown command '%s'; try 'halter --help'", *args);
}

int main(int argc, char **argv)
{
	int status = dispatch(argv + (argc > 0));

	if (fflush(stdout) || ferror(stdout))
		return complain("cannot write to standard output: %s", strerror(errno));
	return status;
}
