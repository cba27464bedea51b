// SPDX-License-Identifier: MIT
#include "core/format.h"

#include <math.h>
#include <string.h>

#include "core/arch.h"
#include "core/util.h"

#define ZERO CORE_SWIZZLE_ZERO
#define ONE CORE_SWIZZLE_ONE
#define FLOAT_ONE 0x3f800000

/* OpenCL C's CLK_R and CLK_SNORM_INT8, from which the other names count up. */
#define FIRST_ORDER 0x10b0
#define FIRST_TYPE 0x10d0

enum order {
	ORDER_R,
	ORDER_A,
	ORDER_RG,
	ORDER_RA,
	ORDER_RGB,
	ORDER_RGBA,
	ORDER_BGRA,
	ORDER_ARGB,
	ORDER_INTENSITY,
	ORDER_LUMINANCE,
	ORDER_DEPTH = 13,
	ORDER_SRGBA = 17,
	ORDER_SBGRA,
	ORDER_ABGR,
	ORDER_COUNT,
};

/* The types that an order goes with. */
enum family {
	FAMILY_ANY,
	FAMILY_BYTES,
	FAMILY_REAL,
	FAMILY_PACKED,
	FAMILY_DEPTH,
	FAMILY_SRGB,
};

static const struct {
	uint8_t components; /* 0 if kernels cannot use the order */
	uint8_t swizzle[4];
	enum family family;
} orders[ORDER_COUNT] = {
	[ORDER_R] = { 1, { 0, ZERO, ZERO, ONE }, FAMILY_ANY },
	[ORDER_A] = { 1, { ZERO, ZERO, ZERO, 0 }, FAMILY_ANY },
	[ORDER_RG] = { 2, { 0, 1, ZERO, ONE }, FAMILY_ANY },
	[ORDER_RA] = { 2, { 0, ZERO, ZERO, 1 }, FAMILY_ANY },
	[ORDER_RGB] = { 3, { 2, 1, 0, ONE }, FAMILY_PACKED },
	[ORDER_RGBA] = { 4, { 0, 1, 2, 3 }, FAMILY_ANY },
	[ORDER_BGRA] = { 4, { 2, 1, 0, 3 }, FAMILY_BYTES },
	[ORDER_ARGB] = { 4, { 1, 2, 3, 0 }, FAMILY_BYTES },
	[ORDER_INTENSITY] = { 1, { 0, 0, 0, 0 }, FAMILY_REAL },
	[ORDER_LUMINANCE] = { 1, { 0, 0, 0, ONE }, FAMILY_REAL },
	[ORDER_DEPTH] = { 1, { 0, ZERO, ZERO, ONE }, FAMILY_DEPTH },
	[ORDER_SRGBA] = { 4, { 0, 1, 2, 3 }, FAMILY_SRGB },
	[ORDER_SBGRA] = { 4, { 2, 1, 0, 3 }, FAMILY_SRGB },
	[ORDER_ABGR] = { 4, { 3, 2, 1, 0 }, FAMILY_BYTES },
};

/* In the order of their names. A packed type gives all components, and any other only the first. */
static const struct core_format types[] = {
	{ .encoding = HALTER_SNORM, .bits = { 8 } },
	{ .encoding = HALTER_SNORM, .bits = { 16 } },
	{ .encoding = HALTER_UNORM, .bits = { 8 } },
	{ .encoding = HALTER_UNORM, .bits = { 16 } },
	{ .encoding = HALTER_UNORM, .bits = { 5, 6, 5 } },
	{ .encoding = HALTER_UNORM, .bits = { 5, 5, 5, 1 } },
	{ .encoding = HALTER_UNORM, .bits = { 10, 10, 10, 2 } },
	{ .encoding = HALTER_SINT, .bits = { 8 } },
	{ .encoding = HALTER_SINT, .bits = { 16 } },
	{ .encoding = HALTER_SINT, .bits = { 32 } },
	{ .encoding = HALTER_UINT, .bits = { 8 } },
	{ .encoding = HALTER_UINT, .bits = { 16 } },
	{ .encoding = HALTER_UINT, .bits = { 32 } },
	{ .encoding = HALTER_HALF, .bits = { 16 } },
	{ .encoding = HALTER_FLOAT, .bits = { 32 } },
};

static bool is_integer(enum halter_encoding encoding)
{
	return encoding == HALTER_UINT || encoding == HALTER_SINT;
}

unsigned int core_format_bytes(const struct core_format *format)
{
	return (format->bits[0] + format->bits[1] + format->bits[2] + format->bits[3]) / 8;
}

static bool in_family(const struct core_format *type, enum family family)
{
	const bool packed = type->bits[1];

	switch (family) {
	case FAMILY_BYTES:
		return type->bits[0] == 8;
	case FAMILY_REAL:
		return !packed && !is_integer(type->encoding);
	case FAMILY_PACKED:
		return packed;
	case FAMILY_DEPTH:
		return type->encoding == HALTER_FLOAT ||
		       (type->bits[0] == 16 && type->encoding == HALTER_UNORM);
	case FAMILY_SRGB:
		return type->bits[0] == 8 && type->encoding == HALTER_UNORM;
	default:
		return !packed;
	}
}

bool core_format_from_names(unsigned int order, unsigned int type, struct core_format *format)
{
	order -= FIRST_ORDER;
	type -= FIRST_TYPE;
	if (order >= ORDER_COUNT || type >= CORE_COUNT(types) || !orders[order].components ||
	    !in_family(&types[type], orders[order].family))
		return false;

	*format = types[type];
	memcpy(format->swizzle, orders[order].swizzle, sizeof(format->swizzle));
	if (orders[order].family != FAMILY_PACKED)
		memset(format->bits, format->bits[0], orders[order].components);
	if (orders[order].family == FAMILY_SRGB)
		format->encoding = HALTER_SRGB;
	format->is_depth = order == ORDER_DEPTH;
	return true;
}

static unsigned int count_components(const struct core_format *format)
{
	return strnlen((const char *)format->bits, sizeof(format->bits));
}

/* A swizzle that has no name goes by the plain order of as many components. */
static enum order order_of(const struct core_format *format)
{
	static const enum order plain[] = { ORDER_R, ORDER_RG, ORDER_RGB, ORDER_RGBA };
	const unsigned int count = count_components(format);

	if (format->is_depth)
		return ORDER_DEPTH;
	for (enum order order = 0; order < ORDER_COUNT; order++)
		if ((orders[order].components == count || orders[order].family == FAMILY_PACKED) &&
		    (orders[order].family == FAMILY_SRGB) == (format->encoding == HALTER_SRGB) &&
		    !memcmp(orders[order].swizzle, format->swizzle, sizeof(format->swizzle)))
			return order;
	return plain[count - 1];
}

/* Returns the name, or 0 if there is none. */
static int type_of(const struct core_format *format)
{
	const enum halter_encoding encoding =
		format->encoding == HALTER_SRGB ? HALTER_UNORM : format->encoding;

	for (unsigned int i = 0; i < CORE_COUNT(types); i++)
		if (types[i].encoding == encoding &&
		    !memcmp(types[i].bits, format->bits, types[i].bits[1] ? 4 : 1))
			return FIRST_TYPE + (int)i;
	return 0;
}

static struct halter_channel describe_channel(const struct core_format *format, unsigned int index)
{
	const unsigned int source = format->swizzle[index];
	struct halter_channel channel = {};
	unsigned int offset = 0;

	if (source == ONE)
		channel.absent = is_integer(format->encoding) ? 1 : FLOAT_ONE;
	if (source >= count_components(format))
		return channel;

	for (unsigned int i = 0; i < source; i++)
		offset += format->bits[i];
	channel.word = offset / 32;
	channel.shift = offset % 32;
	channel.mask = UINT32_MAX >> (32 - format->bits[source]);
	channel.write_mask = memchr(format->swizzle, (int)source, index) ? 0 : channel.mask;
	return channel;
}

void core_format_describe(const struct core_format *format, struct halter_image *image)
{
	image->pixel_bytes = core_format_bytes(format);
	image->encoding = format->encoding;
	image->order = FIRST_ORDER + (int)order_of(format);
	image->type = type_of(format);
	for (unsigned int i = 0; i < 4; i++)
		image->channels[i] = describe_channel(format, i);
}

static int32_t quantise(float value, float least, uint32_t greatest)
{
	return isnan(value) ? 0 :
			      (int32_t)roundevenf(fminf(fmaxf(value, least), 1) * (float)greatest);
}

static uint32_t to_half(float value)
{
	const uint32_t sign = signbit(value) ? 0x8000 : 0;
	const double size = fmin(fabsf(value), 0x1p16);
	const int exponent = size < 0x1p-14 ? -14 : ilogb(size);

	if (isnan(value))
		return sign | 0x7e00;
	/* The leading 1 of the significand, and any carry, add to the exponent. */
	return sign | (((exponent + 14) << 10) + (uint32_t)roundeven(ldexp(size, 10 - exponent)));
}

static float to_srgb(double value)
{
	return (float)(value > 0.0031308 ? 1.055 * pow(value, 1 / 2.4) - 0.055 : 12.92 * value);
}

static uint32_t encode(enum halter_encoding encoding, uint32_t bits, uint32_t mask, bool is_alpha)
{
	const int32_t greatest = (int32_t)(mask >> 1), integer = (int32_t)bits;
	float real;

	memcpy(&real, &bits, sizeof(real));
	switch (encoding) {
	case HALTER_UINT:
		return core_min(bits, mask);
	case HALTER_SINT:
		return integer > greatest ? greatest : integer < ~greatest ? ~greatest : integer;
	case HALTER_UNORM:
		return quantise(real, 0, mask);
	case HALTER_SNORM:
		return quantise(real, -1, greatest);
	case HALTER_HALF:
		return to_half(real);
	case HALTER_SRGB:
		return quantise(is_alpha ? real : to_srgb(real), 0, mask);
	default:
		return bits;
	}
}

void core_format_pack(const struct halter_image *image, const void *colour, void *pixel)
{
	const unsigned long mode = core_float_mode_reset();
	uint32_t values[4], words[4] = {};

	memcpy(values, colour, sizeof(values));
	for (unsigned int i = 0; i < 4; i++) {
		const struct halter_channel *channel = &image->channels[i];
		const uint32_t bits = encode(image->encoding, values[i], channel->mask, i == 3);

		words[channel->word] |= (bits & channel->write_mask) << channel->shift;
	}
	memcpy(pixel, words, image->pixel_bytes);
	core_float_mode_restore(mode);
}
