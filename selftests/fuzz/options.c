// SPDX-License-Identifier: MIT
/* An input is an application's build options. */
#include <stdlib.h>
#include <string.h>

#include "compiler.h"
#include "compiler/options.h"
#include "fuzz.h"

/* Apart from the compiler's own list, so that a word joins that only on purpose. */
static const char *const allowed[] = {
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
	"-cl-no-signed-zeros",
	"-cl-unsafe-math-optimizations",
	"-cl-finite-math-only",
	"-cl-fast-relaxed-math",
};

/*
 * clang's driver gives a value to its front end as a word of its own. There, one that starts with @
 * names a file of further options.
 */
static bool may_reach_clang(const char *word)
{
	if (after_prefix(word, "-D") || after_prefix(word, "-U"))
		return word[2] && word[2] != '@';
	if (after_prefix(word, "-I"))
		return word[2] && !strchr("-=$@", word[2]);
	for (size_t i = 0; i < ARRAY_SIZE(allowed); i++) {
		if (!strcmp(word, allowed[i]))
			return true;
	}
	return false;
}

static void check_words(const struct options *options)
{
	unsigned int dir_count = 0;

	for (unsigned int i = 0; i < options->clang_args.count; i++) {
		const char *word = options->clang_args.item[i];

		assert(may_reach_clang(word));
		if (!after_prefix(word, "-I"))
			continue;
		assert(dir_count < options->include_dirs.count);
		assert(!strcmp(word + 2, options->include_dirs.item[dir_count]));
		dir_count++;
	}
	assert(dir_count == options->include_dirs.count);
}

static char *quote(const struct list *words)
{
	size_t room = 1;
	char *text, *out;

	for (unsigned int i = 0; i < words->count; i++)
		room += 2 * strlen(words->item[i]) + strlen("\"\" ");
	text = zalloc(room, 1);
	out = text;
	for (unsigned int i = 0; i < words->count; i++) {
		*out++ = '"';
		for (const char *in = words->item[i]; *in; in++) {
			if (*in == '"' || *in == '\\')
				*out++ = '\\';
			*out++ = *in;
		}
		out = stpcpy(out, "\" ");
	}
	return text;
}

struct attempt {
	char *text;
	bool accepted;
};

/* What reaches clang, quoted, is options that mean the same. */
static void parse_twice(void *argument)
{
	struct attempt *attempt = argument;
	struct options first = options_parse(attempt->text), second;

	attempt->accepted = true;
	check_words(&first);
	second = options_parse(quote(&first.clang_args));
	assert(second.has_features == first.has_features);
	assert(second.clang_args.count == first.clang_args.count);
	for (unsigned int i = 0; i < first.clang_args.count; i++)
		assert(!strcmp(second.clang_args.item[i], first.clang_args.item[i]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct attempt attempt = { .text = copy_text(data, size) };
	enum halter_cc_status status = compiler_run(parse_twice, &attempt);

	assert(status == (attempt.accepted ? HALTER_CC_OK : HALTER_CC_BAD_OPTIONS));
	free(attempt.text);
	return 0;
}

void write_seeds(void)
{
	static const char *const texts[] = {
		"-DN=4 -D M -UX -I include -I=there",
		"-D'TEXT=\"a b\"' -I \"some where\" -Ia\\ b",
		"-g -cl-opt-disable -cl-kernel-arg-info -cl-strict-aliasing",
	};

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		seed(texts[i], strlen(texts[i]));
	for (size_t i = 0; i < ARRAY_SIZE(allowed); i++)
		seed(allowed[i], strlen(allowed[i]));
}
