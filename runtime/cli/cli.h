/* SPDX-License-Identifier: MIT */
/* The halter command. */
#ifndef HALTER_CLI_CLI_H
#define HALTER_CLI_CLI_H

#include <stdbool.h>
#include <stddef.h>

/* As env(1) has them. */
#define EXIT_HALTER_FAILED 125
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

#define MOST_FLAGS 8

/* An option of one command alone. */
struct flag {
	const char *name;
	const char *value; /* how the help writes the value, or NULL if it takes none */
	const char *help;
};

struct options {
	char **operands; /* up to a NULL */
	const char *given[MOST_FLAGS]; /* each flag's value, or its word; NULL if it is absent */
	bool help, version;
	bool names_trace; /* by the option, rather than by its variable */
};

struct command {
	const char *name;
	const char *operands; /* for the help */
	const char *summary;
	const char *details; /* may be NULL */
	bool takes_settings;
	bool takes_program; /* whose own options start at its name */
	struct flag flags[MOST_FLAGS];
	int (*run)(const struct options *options);
};

extern const struct command run_command, info_command, cc_command, top_command, graph_command;

/* Prints one line to standard error, whatever HALTER_LOG says, and returns EXIT_HALTER_FAILED. */
int complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Reads the options in @args, and leaves each setting in the environment. Returns an exit status. */
int read_options(const struct command *command, char **args, struct options *options);
void print_options(const struct command *command);

/*
 * Returns the path of the library, which the caller frees, or NULL after a complaint. From then on
 * this process uses that library's compiler.
 */
char *find_library(void);

/* Points the loaders at Halter alone. Returns an exit status. */
int select_library(void);

/* Complains if the module or the priority asked for cannot be had. Returns an exit status. */
int check_module(void);

/* The same, if the log cannot be written. */
int check_log(void);

/* Reads the start of /proc/@pid/@file, less its last newline. If it cannot, @line is empty. */
bool read_proc(int pid, const char *file, char *line, size_t size);

/* info.c: a line of the account, and under it what to do about it. */
void print_line(const char *name, const char *format, ...) __attribute__((format(printf, 2, 3)));
#define print_remedy(...) print_line("  Remedy:", __VA_ARGS__)

/* diagnose.c. The last returns an exit status, since nothing runs without a compiler. */
void diagnose_module(void);
void diagnose_loaders(const char *library);
void diagnose_cache(void);
int diagnose_compiler(void);

#endif
