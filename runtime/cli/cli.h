/* SPDX-License-Identifier: MIT */
/* The halter command. */
#ifndef HALTER_CLI_CLI_H
#define HALTER_CLI_CLI_H

#include <stdbool.h>

/* As env(1) has them. */
#define EXIT_HALTER_FAILED 125
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

struct options {
	char **operands; /* what follows the options, up to a NULL */
	int error_exitcode; /* 0: off */
	bool help;
};

/* Prints one line to standard error, whatever HALTER_LOG says, and returns EXIT_HALTER_FAILED. */
int complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Reads the options in @args, and leaves each setting in the environment. Returns an exit status. */
int read_options(char **args, struct options *options);
void print_options(void);

/* Returns the path of the library, which the caller frees, or NULL after a complaint. */
char *find_library(void);

/* Points the loaders at Halter alone. Returns an exit status. */
int select_library(void);

/* Complains if the module or the priority asked for cannot be had. Returns an exit status. */
int check_module(void);

int command_run(const struct options *options);
int command_info(const struct options *options);

#endif
