// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "core/report.h"
#include "core/util.h"

static const struct command *const commands[] = { &run_command, &info_command, &cc_command,
						  &top_command, &graph_command };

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

static int print_version(void)
{
	puts("halter " HALTER_VERSION);
	return 0;
}

static int print_commands(void)
{
	puts("Usage: halter COMMAND [OPTION]... [OPERAND]...");
	puts("       halter --help | --version\n");
	puts("Halter is a compute device whose kernels always halt.\n");
	for (size_t i = 0; i < CORE_COUNT(commands); i++)
		printf("  %-7s%s\n", commands[i]->name, commands[i]->summary);
	puts("\n'halter COMMAND --help' lists a command's options.");
	return 0;
}

static int print_help(const struct command *command)
{
	printf("Usage: halter %s [OPTION]...%s%s\n", command->name, *command->operands ? " " : "",
	       command->operands);
	printf("%s.\n\n", command->summary);
	print_options(command);
	if (command->details)
		printf("\n%s", command->details);
	return 0;
}

static int start(const struct command *command, char **args)
{
	struct options options = {};

	if (read_options(command, args, &options))
		return EXIT_HALTER_FAILED;
	if (options.help)
		return print_help(command);
	return options.version ? print_version() : command->run(&options);
}

static int dispatch(char **args)
{
	if (!*args)
		return complain("no command; try 'halter --help'");
	if (!strcmp(*args, "--help") || !strcmp(*args, "-h"))
		return print_commands();
	if (!strcmp(*args, "--version"))
		return print_version();
	for (size_t i = 0; i < CORE_COUNT(commands); i++) {
		if (!strcmp(*args, commands[i]->name))
			return start(commands[i], args + 1);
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
