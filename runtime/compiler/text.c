// SPDX-License-Identifier: MIT
/* Source as editors save it. clang copes with line ends, and with any bytes in comments. */
#include "program.h"

#include <string.h>

#define UTF8_MARK "\xef\xbb\xbf"
#define DOS_END '\x1a'

/* By its byte-order mark, or by ASCII with NULs between, which any of its strings may have. */
static bool is_wide(struct bytes source)
{
	const char *text = source.data;

	if (source.size >= 2 && (!memcmp(text, "\xff\xfe", 2) || !memcmp(text, "\xfe\xff", 2)))
		return true;
	for (size_t at = 0; at + 4 < source.size; at++) {
		if (!text[at] && text[at + 1] && !text[at + 2] && !text[at + 4])
			return true;
	}
	return false;
}

static char *put_line_directive(char *out, const char *path)
{
	out = stpcpy(out, "#line 1 \"");
	for (; *path; path++) {
		if ((unsigned char)*path < ' ' || strchr("\"\\?", *path))
			out = stpcpy(out, format("\\%03o", *path));
		else
			*out++ = *path;
	}
	return stpcpy(out, "\"\n");
}

enum place {
	IN_CODE,
	IN_STRING,
	IN_ESCAPE,
};

/* Comments are not told from code, so a stray quote counts only to the end of its line. */
static enum place place_after(enum place place, char c)
{
	if (place == IN_ESCAPE)
		return IN_STRING;
	if (c == '\n' || c == '\r')
		return IN_CODE;
	if (c == '"')
		return place == IN_CODE ? IN_STRING : IN_CODE;
	return c == '\\' && place == IN_STRING ? IN_ESCAPE : place;
}

/*
 * Programs join files, and put their definitions in front. So a mark may stand anywhere, though in
 * a string it is data, and DOS's end of file may start any line.
 */
struct bytes prepare_text(struct bytes source, const char *path)
{
	const size_t mark = strlen(UTF8_MARK);
	char *text = zalloc(source.size + (path ? 4 * strlen(path) + 16 : 1), 1), *out = text;
	enum place place = IN_CODE;

	if (is_wide(source))
		die(HALTER_CC_BAD_PROGRAM, "the source is in UTF-16 or UTF-32; save it as UTF-8");
	if (path && *path)
		out = put_line_directive(out, path);
	for (size_t at = 0; at < source.size;) {
		bool is_line_start = out == text || out[-1] == '\n' || out[-1] == '\r';

		place = place_after(place, source.data[at]);
		if (source.size - at >= mark && !memcmp(source.data + at, UTF8_MARK, mark) &&
		    place == IN_CODE)
			at += mark;
		else if (source.data[at] == DOS_END && (is_line_start || at + 1 == source.size))
			at++;
		else
			*out++ = source.data[at++];
	}
	return (struct bytes){ text, out - text };
}
