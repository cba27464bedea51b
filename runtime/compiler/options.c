// SPDX-License-Identifier: MIT
/*
 * Only the options that OpenCL defines reach clang, whose own could load a plugin or write a file.
 * A value is always joined to its option, so that clang cannot take it for another option.
 */
#include "options.h"

#include <ctype.h>
#include <string.h>

static const char *const for_clang[] = {
	"-w",
	"-Werror",
	"-cl-std=CL1.0",
	"-cl-std=CL1.1",
	"-cl-std=CL1.2",
	"-cl-std=CL2.0",
	"-cl-std=CL3.0",
	"-cl-single-precision-constant",
	"-cl-fp32-correctly-rounded-divide-sqrt",
	"-cl-uniform-work-group-size",
	"-cl-mad-enable",
};

/* The linker takes these too, though by then they can change nothing. */
static const char *const relaxations[] = {
	"-cl-no-signed-zeros",
	"-cl-unsafe-math-optimizations",
	"-cl-finite-math-only",
	"-cl-fast-relaxed-math",
};

/* Permissions that change nothing here. The specification has both spellings of zeros. */
static const char *const ignored[] = {
	"-cl-denorms-are-zero",
	"-cl-no-signed-zeroes",
	"-cl-no-subgroup-ifp",
};

static bool is_among(const char *word, const char *const *set, size_t count)
{
	while (count--)
		if (!strcmp(word, set[count]))
			return true;
	return false;
}

static bool is_escape(const char *in, char quote)
{
	if (*in != '\\' || quote == '\'')
		return false;
	return in[1] == '"' || in[1] == '\\' || (!quote && (in[1] == ' ' || in[1] == '\''));
}

/* Cuts the next word out of the text in place, with quotes and escapes as a shell has them. */
static char *next_word(char **cursor)
{
	char *in = *cursor, *word, *out;
	char quote = 0;

	while (isspace((unsigned char)*in))
		in++;
	if (!*in)
		return NULL;
	for (word = in, out = in; *in && (quote || !isspace((unsigned char)*in)); in++) {
		if (is_escape(in, quote))
			*out++ = *++in;
		else if (*in == quote)
			quote = 0;
		else if (!quote && (*in == '"' || *in == '\''))
			quote = *in;
		else
			*out++ = *in;
	}
	if (quote)
		die(HALTER_CC_BAD_OPTIONS, "a %c in the build options is never closed", quote);
	*cursor = *in ? in + 1 : in;
	*out = '\0';
	return word;
}

static void add_valued(struct options *options, const char *word, char **cursor)
{
	const char *value = word[2] ? word + 2 : next_word(cursor);

	if (!value || !*value)
		die(HALTER_CC_BAD_OPTIONS, "the build option '%s' needs a value", word);
	/* clang hands values on as words of their own, where this names a file of more options. */
	if (*value == '@' && word[1] != 'I')
		die(HALTER_CC_BAD_OPTIONS, "'%s' is not the name of a macro", value);
	if (word[1] == 'I') {
		/* clang gives a meaning of its own to these at the start of a directory. */
		if (strchr("-=$@", *value))
			value = format("./%s", value);
		list_add(&options->include_dirs, value);
	}
	list_add(&options->clang_args, format("-%c%s", word[1], value));
}

static void add_for_clang(struct options *options, const char *word)
{
	list_add(&options->clang_args, word);
	if (after_prefix(word, "-cl-std="))
		options->has_features = !after_prefix(word, "-cl-std=CL1.");
}

struct options options_parse(const char *text)
{
	struct options options = { .text = text };
	char *cursor = format("%s", text), *word;

	while ((word = next_word(&cursor))) {
		if (word[0] == '-' && word[1] && strchr("DUI", word[1]))
			add_valued(&options, word, &cursor);
		else if (is_among(word, for_clang, ARRAY_SIZE(for_clang)) ||
			 is_among(word, relaxations, ARRAY_SIZE(relaxations)))
			add_for_clang(&options, word);
		else if (!strcmp(word, "-cl-kernel-arg-info"))
			options.arg_info = true;
		else if (!strcmp(word, "-cl-opt-disable"))
			options.unoptimised = true;
		else if (!strcmp(word, "-g"))
			options.lines = true;
		else if (after_prefix(word, "-cl-std="))
			die(HALTER_CC_BAD_OPTIONS,
			    "'%s' is not supported; use CL1.0, CL1.1, CL1.2, CL2.0 or CL3.0", word);
		else if (!strcmp(word, "-create-library") || !strcmp(word, "-enable-link-options"))
			die(HALTER_CC_BAD_OPTIONS, "%s is only for linking", word);
		else if (strcmp(word, "-cl-strict-aliasing") != 0 &&
			 !is_among(word, ignored, ARRAY_SIZE(ignored)))
			die(HALTER_CC_BAD_OPTIONS, "unknown build option '%s'", word);
	}
	return options;
}

struct options options_parse_link(const char *text)
{
	struct options options = { .text = text };
	char *cursor = format("%s", text), *word;
	bool defers = false;

	while ((word = next_word(&cursor))) {
		if (!strcmp(word, "-create-library"))
			options.library = true;
		else if (!strcmp(word, "-enable-link-options"))
			defers = true;
		else if (!is_among(word, relaxations, ARRAY_SIZE(relaxations)) &&
			 !is_among(word, ignored, ARRAY_SIZE(ignored)))
			die(HALTER_CC_BAD_OPTIONS, "unknown link option '%s'", word);
	}
	if (defers && !options.library)
		die(HALTER_CC_BAD_OPTIONS, "-enable-link-options needs -create-library");
	return options;
}
