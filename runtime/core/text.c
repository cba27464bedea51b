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

void core_text_add(struct core_text *text, const char *format, ...)
{
	char *plain, *escaped;
	va_list args;
	int length;

	va_start(args, format);
	length = vasprintf(&plain, format, args);
	va_end(args);
	if (length < 0)
		return;
	escaped = core_escape(plain);
	if (escaped && text->stream)
		fputs(escaped, text->stream);
	free(escaped);
	free(plain);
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
