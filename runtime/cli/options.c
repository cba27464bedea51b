// SPDX-License-Identifier: MIT
/*
 * An option is checked and then handed on as its variable, so the library has one source of
 * settings. There are no abbreviations, which a later option would break.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "core/settings.h"

static void print_option(const char *name, const char *value, const char *variable,
			 const char *help)
{
	int width = printf("  --%s%s%s", name, value ? " " : "", value ?: "");

	if (variable)
		printf("%*s%s", 36 - width, "", variable);
	printf("\n      %s\n", help);
}

void print_options(const struct command *command)
{
	puts(command->takes_settings ? "Options, and the variables that stand for them:" :
				       "Options:");
	for (const struct core_setting *s = core_setting_table; s->variable; s++) {
		if (s->option && command->takes_settings)
			print_option(s->option, s->value, s->variable, s->help);
	}
	for (const struct flag *f = command->flags; f < command->flags + MOST_FLAGS && f->name; f++)
		print_option(f->name, f->value, NULL, f->help);
	print_option("help", NULL, NULL, "print this text");
	print_option("version", NULL, NULL, "print Halter's version");
}

/* A path is handed on as an absolute one, since the program may change its directory. */
static int apply(const struct core_setting *setting, const char *text, bool as_option)
{
	struct core_settings parsed = {};
	int status = 0;

	if (core_setting_parse(setting, text, &parsed))
		return complain("bad value '%s' for %s%s: expected %s", text, as_option ? "--" : "",
				as_option ? setting->option : setting->variable, setting->forms);
	if (setenv(setting->variable, parsed.cache_dir ?: parsed.log ?: parsed.trace ?: text, 1))
		status = complain("cannot set %s: %s", setting->variable, strerror(errno));
	free(parsed.cache_dir);
	free(parsed.log);
	free(parsed.trace);
	return status;
}

/* Whether @word is --@name or --@name=VALUE. */
static bool is_option(const char *word, const char *name)
{
	size_t length = strcspn(word, "=");

	return name && length == strlen(name) + 2 && !strncmp(word, "--", 2) &&
	       !strncmp(word + 2, name, length - 2);
}

static int take_value(const char *word, char ***rest, const char **value)
{
	*value = strchr(word, '=');
	if (*value) {
		++*value;
		return 0;
	}
	/* In "--log --timeout 1s" the value was forgotten: it is not a file named --timeout. */
	if (!**rest || !strncmp(**rest, "--", 2))
		return complain("%s needs a value", word);
	*value = *(*rest)++;
	return 0;
}

static int read_flag(const struct flag *flag, const char *word, char ***rest, const char **given)
{
	if (flag->value)
		return take_value(word, rest, given);
	*given = word;
	return strchr(word, '=') ? complain("--%s takes no value", flag->name) : 0;
}

/* Reads the option at *@rest, and steps past it. */
static int read_option(const struct command *command, char ***rest, struct options *options)
{
	const char *word = *(*rest)++, *value;

	options->help = !strcmp(word, "--help") || !strcmp(word, "-h");
	options->version = !strcmp(word, "--version");
	if (options->help || options->version)
		return 0;
	options->names_trace |= is_option(word, "trace");
	for (unsigned int i = 0; i < MOST_FLAGS; i++) {
		if (is_option(word, command->flags[i].name))
			return read_flag(&command->flags[i], word, rest, &options->given[i]);
	}
	for (const struct core_setting *s = core_setting_table; s->variable; s++) {
		if (command->takes_settings && is_option(word, s->option))
			return take_value(word, rest, &value) ?: apply(s, value, true);
	}
	return complain("unknown option '%s'; try 'halter %s --help'", word, command->name);
}

static int check_variables(void)
{
	int status = 0;

	for (const struct core_setting *s = core_setting_table; s->variable; s++) {
		const char *text = getenv(s->variable);

		if (text && *text && apply(s, text, false))
			status = EXIT_HALTER_FAILED;
	}
	return status;
}

/* The operands are moved to the start of @args. */
int read_options(const struct command *command, char **args, struct options *options)
{
	char **operand = options->operands = args;
	bool only_operands = false;

	while (*args && !options->help && !options->version) {
		if (only_operands || **args != '-' || (!(*args)[1] && !command->takes_program)) {
			*operand++ = *args++;
			only_operands |= command->takes_program;
		} else if (!strcmp(*args, "--")) {
			only_operands = true;
			args++;
		} else if (read_option(command, &args, options)) {
			return EXIT_HALTER_FAILED;
		}
	}
	*operand = NULL;
	return options->help || options->version ? 0 : check_variables();
}
