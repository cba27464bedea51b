// SPDX-License-Identifier: MIT
/*
 * The headers that an application gives as text. They never touch a disk: an overlay of clang's has
 * them appear in a directory that does not exist.
 */
#include "program.h"

#include <string.h>
#include <unistd.h>

#include "tool.h"

void embed_header(struct options *options, const char *name, struct bytes text)
{
	/* Of two with one name, the first counts. */
	for (unsigned int i = 0; i < options->header_names.count; i++)
		if (!strcmp(options->header_names.item[i], name))
			return;
	list_add(&options->header_names, name);
	list_add(&options->header_paths, scratch_new(prepare_text(text, NULL)).path);
}

/* For a YAML string in double quotes. */
static const char *escape(const char *name)
{
	char *text = zalloc(strlen(name) + 1, sizeof("\\x00")), *end = text;

	for (; *name; name++) {
		if ((unsigned char)*name < ' ' || *name == '"' || *name == '\\')
			end = stpcpy(end, format("\\x%02x", *name));
		else
			*end++ = *name;
	}
	return text;
}

void add_header_args(const struct options *options, struct list *argv)
{
	struct scratch overlay;
	const char *text = "{version: 0, use-external-names: false, roots: [\n";

	if (!options->header_names.count)
		return;
	overlay = scratch_new((struct bytes){ text, strlen(text) });
	lseek(overlay.fd, 0, SEEK_END);
	for (unsigned int i = 0; i < options->header_names.count; i++) {
		const char *name = options->header_names.item[i];

		text = format("{type: file, name: \"%s%s\", external-contents: \"%s\"},\n",
			      *name == '/' ? "" : EMBEDDED_DIRECTORY "/", escape(name),
			      (const char *)options->header_paths.item[i]);
		write_all(overlay.fd, text, strlen(text));
	}
	write_all(overlay.fd, "]}", 2);
	list_add(argv, "-ivfsoverlay");
	list_add(argv, overlay.path);
	list_add(argv, "-I" EMBEDDED_DIRECTORY);
}
