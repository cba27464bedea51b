// SPDX-License-Identifier: MIT
/* The C library converts each element, by a specification that is checked and made anew for it. */
#include "core/conversion.h"

#include <locale.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "core/util.h"

#define DIGITS "0123456789"
#define MAX_FLAGS 8

struct specification {
	char flags[MAX_FLAGS + 1];
	int width, precision;
	unsigned int count; /* of a vector's elements, or 1 */
	unsigned int bits; /* of an integer */
	char conversion;
};

struct output {
	char *text;
	size_t size;
};

/* Any number that is too large gives one that is just too large. */
static int take_number(const char **format)
{
	uint64_t number = 0;

	for (; **format && strchr(DIGITS, **format); ++*format)
		number = core_min(10 * number + (**format - '0'), CORE_CONVERSION_BYTES);
	return (int)number;
}

static bool take(const char **format, const char *word)
{
	bool found = !strncmp(*format, word, strlen(word));

	*format += found ? strlen(word) : 0;
	return found;
}

/* *@format starts after the '%'. */
static bool parse(const char **format, struct specification *spec)
{
	size_t flags = strspn(*format, "-+ #0");

	*spec = (struct specification){ .bits = 32 };
	memcpy(spec->flags, *format, core_min(flags, MAX_FLAGS));
	*format += flags;
	spec->width = take_number(format);
	spec->precision = take(format, ".") ? take_number(format) : -1;
	spec->count = take(format, "v") ? take_number(format) : 1;
	if (take(format, "hh"))
		spec->bits = 8;
	else if (take(format, "ll") || take(format, "l") || take(format, "z"))
		spec->bits = 64;
	else if (!take(format, "hl") && take(format, "h"))
		spec->bits = 16;
	spec->conversion = **format;
	*format += !!spec->conversion;
	return spec->conversion;
}

static enum halter_print_kind kind_of(char conversion)
{
	if (strchr("diouxXc", conversion))
		return HALTER_PRINT_INTEGER;
	if (strchr("aAeEfFgG", conversion))
		return HALTER_PRINT_REAL;
	return strchr("sp", conversion) ? HALTER_PRINT_POINTER : HALTER_PRINT_END;
}

static int convert(char *to, size_t room, const struct specification *spec, uint64_t word)
{
	const unsigned int unused_bits = 64 - spec->bits;
	const bool is_number = strchr("diouxX", spec->conversion);
	char format[MAX_FLAGS + sizeof("%*.*llx")];
	union {
		uint64_t word;
		double real;
		const void *pointer;
	} value = { word };

	snprintf(format, sizeof(format), "%%%s*.*%s%c", spec->flags, is_number ? "ll" : "",
		 spec->conversion);
	if (spec->conversion == 'c')
		return snprintf(to, room, format, spec->width, -1, (int)word);
	if (kind_of(spec->conversion) == HALTER_PRINT_REAL)
		return snprintf(to, room, format, spec->width, spec->precision, value.real);
	if (!is_number)
		return snprintf(to, room, format, spec->width, spec->precision, value.pointer);
	word <<= unused_bits;
	word = strchr("di", spec->conversion) ? (uint64_t)((int64_t)word >> unused_bits) :
						word >> unused_bits;
	return snprintf(to, room, format, spec->width, spec->precision, (long long)word);
}

static bool put(struct output *out, char character)
{
	out->text[out->size++] = character;
	return out->size < CORE_CONVERSION_BYTES;
}

static bool put_argument(struct output *out, const struct specification *spec,
			 const struct halter_print_arg *arg, const uint64_t *words)
{
	/* "%p" of a literal 0, and "%lx" of an address, are harmless and common. */
	bool fits = arg->kind == kind_of(spec->conversion) ||
		    (arg->kind != HALTER_PRINT_REAL && strchr("pdiouxX", spec->conversion));

	if (arg->kind == HALTER_PRINT_END || !fits || arg->count != spec->count)
		return false;
	for (unsigned int i = 0; i < arg->count; i++) {
		int size;

		if (i && !put(out, ','))
			return false;
		size = convert(out->text + out->size, CORE_CONVERSION_BYTES - out->size, spec,
			       words[i]);
		if (size < 0 || out->size + size >= CORE_CONVERSION_BYTES)
			return false;
		out->size += size;
	}
	return true;
}

static bool put_all(struct output *out, const char *format, const struct halter_print_arg *args,
		    const uint64_t *words)
{
	while (*format) {
		struct specification spec;

		if (!take(&format, "%") || *format == '%') {
			if (!put(out, *format++))
				return false;
			continue;
		}
		if (!parse(&format, &spec) || !put_argument(out, &spec, args, words))
			return false;
		words += args++->count;
	}
	return true;
}

/* The application's locale would change the decimal point. Asking for "C" allocates nothing. */
int core_convert(char text[CORE_CONVERSION_BYTES], const char *format,
		 const struct halter_print_arg *args, const uint64_t *words)
{
	locale_t plain = newlocale(LC_ALL_MASK, "C", NULL), old = uselocale(plain);
	struct output out = { .text = text };
	bool done = put_all(&out, format, args, words);

	uselocale(old);
	if (plain)
		freelocale(plain);
	return done ? (int)out.size : -1;
}
