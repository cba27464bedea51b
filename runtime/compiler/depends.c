// SPDX-License-Identifier: MIT
/*
 * The headers that were read are not all that a build depends on: a new file earlier in the search
 * path would hide one of them. clang does not say where it looked in vain, so each header's name is
 * tried in every directory that could have been searched.
 */
#include "records.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "program.h"

/* Every build reads this, and it is a part of the compiler. */
#define CLANG_HEADER "/include/opencl-c-base.h"

static bool add_unique(struct list *strings, const char *string)
{
	for (unsigned int i = 0; i < strings->count; i++)
		if (!strcmp(strings->item[i], string))
			return false;
	list_add(strings, string);
	return true;
}

/* The prerequisites of a make rule. */
static struct list parse_rule(struct bytes rule)
{
	const char *in = strchrnul(rule.data, ':');
	char *word = zalloc(rule.size + 1, 1), *out = word;
	struct list files = {};

	while (*in++) {
		if ((*in == '\\' && in[1] && strchr(" #", in[1])) || (*in == '$' && in[1] == '$')) {
			*out++ = *++in;
		} else if (*in && !strchr("\n ", *in) && !(*in == '\\' && in[1] == '\n')) {
			*out++ = *in;
		} else if (out != word) {
			if (!strstr(word, CLANG_HEADER) && !after_prefix(word, EMBEDDED_DIRECTORY))
				add_unique(&files, word);
			word = ++out;
		}
	}
	return files;
}

/* A directory as it starts the paths in the rule: empty for the current one, or ending in '/'. */
static const char *as_prefix(const char *dir)
{
	const char *prefix = format("%s%s", dir, dir[strlen(dir) - 1] == '/' ? "" : "/");

	while (after_prefix(prefix, "./"))
		prefix += 1 + strspn(prefix + 1, "/");
	return prefix;
}

static struct list search_path(const struct options *options, const struct list *headers)
{
	struct list dirs = {};

	list_add(&dirs, "");
	for (unsigned int i = 0; i < options->include_dirs.count; i++)
		add_unique(&dirs, as_prefix(options->include_dirs.item[i]));
	for (unsigned int i = 0; i < headers->count; i++) {
		const char *path = headers->item[i], *slash = strrchr(path, '/');

		if (slash)
			add_unique(&dirs, format("%.*s", (int)(slash + 1 - path), path));
	}
	return dirs;
}

static void record_path(const char *path)
{
	record_write(HALTER_RECORD_DEPENDENCY, NULL, 0, (const char *[]){ path, NULL });
}

static void record_absent(const struct list *dirs, const char *name)
{
	for (unsigned int i = 0; i < dirs->count; i++) {
		const char *path = format("%s%s", (const char *)dirs->item[i], name);

		if (access(path, F_OK))
			record_path(path);
	}
}

static bool is_unrepeatable(struct bytes text)
{
	static const char *const words[] = { "__DATE__", "__TIME__", "__TIMESTAMP__",
					     "__has_include", "__has_embed" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (memmem(text.data, text.size, words[i], strlen(words[i])))
			return true;
	return false;
}

static bool header_is_unrepeatable(const char *path)
{
	int fd = open(path, O_RDONLY);
	bool result;

	if (fd < 0)
		return true;
	result = is_unrepeatable(read_all(fd));
	close(fd);
	return result;
}

void record_dependencies(struct bytes source, const struct options *options, struct bytes rule)
{
	struct list headers = parse_rule(rule), dirs = search_path(options, &headers), names = {};
	bool unrepeatable = is_unrepeatable(source) ||
			    is_unrepeatable((struct bytes){ options->text, strlen(options->text) });

	for (unsigned int i = 0; i < options->header_paths.count; i++)
		unrepeatable |= header_is_unrepeatable(options->header_paths.item[i]);
	for (unsigned int i = 0; i < headers.count; i++) {
		record_path(headers.item[i]);
		unrepeatable |= header_is_unrepeatable(headers.item[i]);
		for (unsigned int d = 0; d < dirs.count; d++) {
			const char *name = after_prefix(headers.item[i], dirs.item[d]);

			if (name && *name != '/' && add_unique(&names, name))
				record_absent(&dirs, name);
		}
	}
	if (unrepeatable)
		record_write(HALTER_RECORD_UNCACHEABLE, NULL, 0, NULL);
}
