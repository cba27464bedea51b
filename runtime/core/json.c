// SPDX-License-Identifier: MIT
#include "core/json.h"

#include <stdint.h>
#include <string.h>

#define REPLACEMENT 0xfffd

/* Returns how many of the @left bytes make the next character. */
static size_t decode(const unsigned char *text, size_t left, uint32_t *code)
{
	static const uint32_t least[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	const size_t length = *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
	uint32_t value = *text & 0x7f >> length;

	*code = *text < 0x80 ? *text : REPLACEMENT;
	if (*text < 0xc0 || *text >= 0xf8 || length > left)
		return 1;
	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 1;
		value = value << 6 | (text[i] & 0x3f);
	}
	if (value < least[length] || value > 0x10ffff || (value >= 0xd800 && value < 0xe000))
		return 1;
	*code = value;
	return length;
}

void core_json_span(FILE *out, const char *text, size_t length)
{
	fputc('"', out);
	for (size_t at = 0, step; at < length; at += step) {
		uint32_t code;

		step = decode((const unsigned char *)text + at, length - at, &code);
		if (code == '"' || code == '\\')
			fprintf(out, "\\%c", code);
		else if (code < ' ' || (code >= 0x7f && code < 0xa0) || code == REPLACEMENT)
			fprintf(out, "\\u%04x", code);
		else
			fwrite(text + at, 1, step, out);
	}
	fputc('"', out);
}

void core_json_string(FILE *out, const char *text)
{
	core_json_span(out, text, strlen(text));
}
