// SPDX-License-Identifier: MIT
#include "core/text.h"

#include <stdarg.h>
#include <stdlib.h>

#include "core/report.h"

void core_text_begin(struct core_text *text)
{
	*text = (struct core_text){};
	text->stream = open_memstream(&text->data, &text->size);
}

__attribute__((format(printf, 3, 0))) static void
add(struct core_text *text, struct core_text *gist, const char *format, va_list args)
{
	char *plain, *escaped;

	if (vasprintf(&plain, format, args) < 0)
		return;
	escaped = core_escape(plain);
	if (escaped && text->stream)
		fputs(escaped, text->stream);
	if (escaped && gist && gist->stream)
		fputs(escaped, gist->stream);
	free(escaped);
	free(plain);
}

void core_text_add(struct core_text *text, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	add(text, text->gist, format, args);
	va_end(args);
}

void core_text_detail(struct core_text *text, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	add(text, NULL, format, args);
	va_end(args);
}

void core_text_break(struct core_text *text, int indent)
{
	if (text->stream)
		fprintf(text->stream, "\n%*s", indent, "");
}

char *core_text_end(struct core_text *text)
{
	if (text->stream)
		fclose(text->stream);
	return text->data;
}
