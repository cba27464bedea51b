// SPDX-License-Identifier: MIT
/* The names of random kernels, which model_print.c declares and model_run.c sets. */
#include "model_forms.h"

#include <ctype.h>
#include <stddef.h>
#include <string.h>

#define AT(member) offsetof(struct item, member)

/* One that is listed twice is chosen twice as often. */
const struct name names[] = {
	{ "n", BOUND, AT(n), NULL },
	{ "w", BOUND, AT(w), NULL },
	{ "few", BOUND, AT(few), NULL },
	{ "edge", BOUND, AT(edge), NULL },
	{ "items", BOUND, AT(items), NULL },
	{ "width", BOUND, AT(width), NULL },
	{ "group", BOUND | GROUPED, AT(group), NULL },
	{ "size", BOUND | GROUPED, AT(size), NULL },
	{ "u", BOUND | VARIABLE | LOCAL, AT(u), NULL },
	{ "g0", BOUND | VARIABLE | COUNTER, AT(g[0]), NULL },
	{ "g1", BOUND | VARIABLE | COUNTER, AT(g[1]), NULL },
	{ "g2", BOUND | VARIABLE | COUNTER, AT(g[2]), NULL },
	{ "g3", BOUND | VARIABLE | COUNTER, AT(g[3]), NULL },
	{ "gx", ID | VARIES, AT(gx), "edge" },
	{ "gx", ID | VARIES, AT(gx), "edge" },
	{ "gx", ID | VARIES, AT(gx), "edge" },
	{ "gy", ID | VARIES, AT(gy), "few" },
	{ "gz", VARIABLE | VARIES, AT(gz), NULL },
	{ "x", ID | VARIES, AT(x), "w" },
	{ "x", ID | VARIES, AT(x), "w" },
	{ "y", ID | VARIES, AT(y), "few" },
	{ "item", ID | VARIES, AT(item), "n" },
	{ "item", ID | VARIES, AT(item), "n" },
	{ "lx", ID | VARIES | GROUPED, AT(lx), "few" },
	{ "lx", ID | VARIES | GROUPED, AT(lx), "w" },
	{ "ly", ID | VARIES | GROUPED, AT(ly), NULL },
	{ "mine", ID | VARIES | GROUPED, AT(mine), "w" },
	{ "v0", VARIABLE | VARIES, AT(v[0]), "n" },
	{ "v1", VARIABLE | VARIES, AT(v[1]), NULL },
	{ "v2", VARIABLE | VARIES, AT(v[2]), NULL },
	{ "k0", ID | VARIABLE | COUNTER | VARIES, AT(k[0]), NULL },
	{ "k1", ID | VARIABLE | COUNTER | VARIES, AT(k[1]), NULL },
	{ "k2", ID | VARIABLE | COUNTER | VARIES, AT(k[2]), NULL },
	{ "k3", ID | VARIABLE | COUNTER | VARIES, AT(k[3]), NULL },
	{ "id", VARIES, 0, NULL },
	{ "array", VARIES, 0, NULL },
	{ "quad", VARIES, 0, NULL },
	{ "wide", VARIES, 0, NULL },
	{ "real", VARIES, 0, NULL },
	{ "small", VARIES, 0, NULL },
	{ "flag", VARIES, 0, NULL },
	{ "tile", LOCAL, 0, NULL },
	{ "board", LOCAL, 0, NULL },
};

const unsigned int name_count = ARRAY_SIZE(names);

const struct name *find_name(const char *text, size_t length)
{
	for (const struct name *name = names; name < names + name_count; name++)
		if (strlen(name->text) == length && !memcmp(name->text, text, length))
			return name;
	return NULL;
}

unsigned int text_traits(const char *text)
{
	unsigned int traits = 0;

	while (*text) {
		const struct name *name;
		size_t length = 0;

		while (isalnum(text[length]) || text[length] == '_')
			length++;
		name = find_name(text, length);
		traits |= name ? name->traits : 0;
		text += length ?: 1;
	}
	return traits;
}
