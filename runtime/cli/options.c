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

#define EXITCODE_OPTION "error-exitcode"

void print_options(void)
{
	puts("Options, and the variables that stand for them:");
	for (const struct core_setting *s = core_setting_table; s->variable; s++) {
		int width;

		if (!s->option)
			continue;
		width = printf("  --%s %s", s->option, s->value);
		printf("%*s%s\n      %s\n", 36 - width, "", s->variable, s->help);
	}
	puts("  --" EXITCODE_OPTION
	     " N\n      exit with N if a timeout was reported (default: off)");
}

/* A path is handed on as an absolute one, since the program may change its directory. */
static int apply(const struct core_setting *setting, const char *text, bool as_option)
{
	struct core_settings parsed = {};
	int status = 0;

	if (core_setting_parse(setting, text, &parsed))
		return complain("bad value '%s' for %s%s: expected %s", text, as_option ? "--" : "",
				as_option ? setting->option : setting->variable, setting->forms);
	if (setenv(setting->variable, parsed.cache_dir ?: parsed.log ?: text, 1))
		status = complain("cannot set %s: %s", setting->variable, strerror(errno));
	free(parsed.cache_dir);
	free(parsed.log);
	return status;
}

static int read_exitcode(const char *text, struct options *options)
{
	char *end;
	long code = strtol(text, &end, 10);

	if (end == text || *end || code < 0 || code > 255)
		return complain("bad value '%s' for --" EXITCODE_OPTION
				": expected a whole number from 1 to 255, or 0 for off",
				text);
	options->error_exitcode = (int)code;
	return 0;
}

/* Whether @word is --@name or --@name=VALUE. */
static bool is_option(const char *word, const char *name)
{
	size_t length = strcspn(word, "=");

	return name && length == strlen(name) + 2 && !strncmp(word, "--", 2) &&
	       !strncmp(word + 2, name, length - 2);
}

/* Reads the option at options->operands, and steps past it. */
static int read_option(struct options *options)
{
	const struct core_setting *setting = core_setting_table;
	const char *word = *options->operands++;
	const char *value = strchr(word, '=');

	if (!strcmp(word, "--help") || !strcmp(word, "-h")) {
		options->help = true;
		return 0;
	}
	while (setting->variable && !is_option(word, setting->option))
		setting++;
	if (!setting->variable && !is_option(word, EXITCODE_OPTION))
		return complain("unknown option '%s'; try 'halter --help'", word);
	/* In "--log --timeout 1s" the value was forgotten: it is not a file named --timeout. */
	if (!value && (!*options->operands || !strncmp(*options->operands, "--", 2)))
		return complain("%s needs a value", word);
	value = value ? value + 1 : *options->operands++;
	return setting->variable ? apply(setting, value, true) : read_exitcode(value, options);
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

int read_options(char **args, struct options *options)
{
	options->operands = args;
	while (*options->operands && **options->operands == '-' && !options->help) {
		if (!strcmp(*options->operands, "--")) {
			options->operands++;
			break;
		}
		if (read_option(options))
			return EXIT_HALTER_FAILED;
	}
	return options->help ? 0 : check_variables();
}
