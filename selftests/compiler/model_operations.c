// SPDX-License-Identifier: MIT
/* The expressions of random kernels. Signed arithmetic wraps, as Halter promises. */
#include "model_forms.h"

#include <math.h>

#define CLAMP(x, low, high) LEAST(MOST(x, low), high)
#define WORD(index) it->in[(index) % INPUT_WORDS]
#define PAIR(index) (WORD(index) | (uint64_t)WORD((index) + 1) << 32)
#define BYTE(index) ((uint8_t)(WORD((index) / 4) >> (index) % 4 * 8))
#define SHORT(index) ((uint16_t)(WORD((index) / 2) >> (index) % 2 * 16))

static uint32_t float_bits(float real)
{
	union {
		float real;
		uint32_t bits;
	} both = { real };

	return both.bits;
}

#define ARITHMETIC(X)                                                                           \
	X(add, "A + B", a + b)                                                                  \
	X(subtract, "A - B", a - b)                                                             \
	X(multiply, "A * B", (a * b))                                                           \
	X(and, "A & B", (a & b))                                                                \
	X(or, "A | B", a | b)                                                                   \
	X(xor, "A ^ B", a ^ b)                                                                  \
	X(left, "A << B", a << b % 32)                                                          \
	X(right, "A >> B", a >> b % 32)                                                         \
	X(right_signed, "(int)A >> B", SIGNED(a) >> b % 32)                                     \
	X(divide, "B ? A / B : 7", b ? a / b : 7)                                               \
	X(remainder, "B ? A % B : 7", b ? a % b : 7)                                            \
	X(divide_long, "B ? (long)(int)A / (int)B : 0", b ? (int64_t)SIGNED(a) / SIGNED(b) : 0) \
	X(divide_signed, "(int)A / (int)(B << 1 | 2)", SIGNED(a) / SIGNED(b << 1 | 2))          \
	X(remainder_signed, "(int)A % (int)(B % 99 + 1)", SIGNED(a) % SIGNED(b % 99 + 1))       \
	X(divide_constant, "(int)A / 7 + B / 10", SIGNED(a) / 7 + b / 10)                       \
	X(both, "A % 3 && B % 2", a % 3 && b % 2)                                               \
	X(high, "mul_hi(A, B)", ((uint64_t)a * b) >> 32)                                        \
	X(high_signed, "mul_hi((int)A, (int)B)", ((int64_t)SIGNED(a) * SIGNED(b)) >> 32)        \
	X(rotate, "rotate(A, B)", a << b % 32 | a >> -b % 32)                                   \
	X(select, "select(A, w, B & 1)", b & 1 ? it->w : a)                                     \
	X(count, "popcount(A) + clz(B)", __builtin_popcount(a) + (b ? __builtin_clz(b) : 32))   \
	X(saturate, "add_sat((uchar)A, (uchar)B)", LEAST((a & 255) + (b & 255), 255))           \
	X(long_sum, "((long)(int)A + B) >> 9", ((int64_t)SIGNED(a) + b) >> 9)                   \
	X(long_id, "(id + A) >> 5", (it->id + a) >> 5)                                          \
	X(swap_bytes, "as_uint(as_uchar4(A).s3210)", __builtin_bswap32(a))                      \
	X(pair, "as_ulong((uint2)(A, B)) >> 7", ((uint64_t)b << 32 | a) >> 7)                   \
	X(product, "(float)(A & 255) * (B & 255) + 0.5f", (a & 255) * (b & 255))                \
	X(lesser, "(int)fmin((float)(short)A, (float)(char)B)", LEAST((int16_t)a, (int8_t)b))   \
	X(greater, "as_uint(fmax((float)A, (float)(int)B))",                                    \
	  float_bits(MOST((float)a, (float)SIGNED(b))))                                         \
	X(nearest, "convert_int_rte((short)A * 0.25f)", lrint((int16_t)a * 0.25))               \
	X(floor, "(int)floor((short)A * 0.125f)", (int16_t)a >> 3)                              \
	X(pixel, "convert_uchar_sat((float)(short)A - (uchar)B)",                               \
	  CLAMP((int16_t)a - (uint8_t)b, 0, 255))                                               \
	X(precise, "(long)((double)(int)A * (uchar)B) >> 4",                                    \
	  ((int64_t)SIGNED(a) * (b & 255)) >> 4)                                                \
	X(others, "quad.s1 + (wide >> 30) + small + flag + (int)real + A",                      \
	  it->quad[1] + (it->wide >> 30) + it->small + it->flag + SIGNED(it->real) + a)

/* These keep, bend or break the stride of A. B is uniform. */
#define INDICES(X)                                                                 \
	X(plus, "A + B", a + b)                                                    \
	X(plus_signed, "(int)A + (int)B", a + b)                                   \
	X(minus, "(int)A - (int)B", a - b)                                         \
	X(before, "(int)A - 1", a - 1)                                             \
	X(after, "(int)A + 1", a + 1)                                              \
	X(from_edge, "A - edge", a - it->edge)                                     \
	X(reversed, "B - A", b - a)                                                \
	X(not, "~A", ~a)                                                           \
	X(twice, "A * 2 + 1", a * 2 + 1)                                           \
	X(thrice, "(int)A * 3", a * 3)                                             \
	X(fourfold, "A << 2 | (B & 3)", a << 2 | (b & 3))                          \
	X(column, "(int)A * (int)w + (int)B", a * it->w + b)                       \
	X(row, "(int)y * (int)w + (int)A", it->y * it->w + a)                      \
	X(halved, "A >> 1", a >> 1)                                                \
	X(coarse, "(int)A >> 5", SIGNED(a) >> 5)                                   \
	X(partner, "A ^ (B & 31)", a ^ (b & 31))                                   \
	X(masked, "A & 63", a & 63)                                                \
	X(wrapped, "A % w", a % it->w)                                             \
	X(wrapped_signed, "(int)A % (int)w", SIGNED(a) % SIGNED(it->w))            \
	X(quotient, "(int)A / (int)width", SIGNED(a) / SIGNED(it->width))          \
	X(least, "min(A, B)", LEAST(a, b))                                         \
	X(most, "max((int)A, (int)B)", MOST(SIGNED(a), SIGNED(b)))                 \
	X(clamped, "clamp((int)A, 0, (int)w)", CLAMP(SIGNED(a), 0, SIGNED(it->w))) \
	X(mirrored, "abs((int)A)", SIGNED(a) < 0 ? -a : a)                         \
	X(as_char, "(char)A", (int8_t)a)                                           \
	X(as_ushort, "(ushort)A", (uint16_t)a)

#define COMPARISONS(X)                                                                           \
	X(below, "A < B", a < b)                                                                 \
	X(less, "(int)A < (int)B", SIGNED(a) < SIGNED(b))                                        \
	X(not_less, "(int)A >= (int)B", SIGNED(a) >= SIGNED(b))                                  \
	X(not_more, "(int)A <= (int)B", SIGNED(a) <= SIGNED(b))                                  \
	X(above, "A > B", a > b)                                                                 \
	X(equal, "A == B", a == b)                                                               \
	X(unequal, "A != B", a != b)                                                             \
	X(zero, "A == 0", a == 0)                                                                \
	X(less_long, "(long)(int)A < (long)B", (int64_t)SIGNED(a) < b)                           \
	X(id_below, "id < edge", it->id < it->edge)                                              \
	X(inside, "(int)A > 0 && (int)A < (int)B", SIGNED(a) > 0 && SIGNED(a) < SIGNED(b))       \
	X(outside, "(int)x >= (int)w || (int)y >= (int)few", it->x >= it->w || it->y >= it->few) \
	X(odd, "A & 1", a & 1)                                                                   \
	X(sparse, "(A & few) == 0", !(a & it->few))

/* Under a condition, the lanes that are switched off would read beyond an end of the input. */
#define LOADS(X)                                                                               \
	X(load, "in[A % 4096]", WORD(a))                                                       \
	X(load_item, "in[(int)item + (int)(B & 1023)]", WORD(it->item + (b & 1023)))           \
	X(load_last, "in[4096 - items + item]", WORD(it->item - it->items))                    \
	X(load_down, "in[(int)items - 1 - (int)item]", WORD(it->items - 1 - it->item))         \
	X(load_odd, "in[4096 - 2 * (int)(items - item) + 1]",                                  \
	  WORD(2 * (it->item - it->items) + 1))                                                \
	X(load_next, "in[(item + 1) % items]", WORD((it->item + 1) % it->items))               \
	X(load_left, "(int)x > 0 ? in[(int)item - 1] : 9", it->x ? WORD(it->item - 1) : 9)     \
	X(load_above, "in[max((int)y - 1, 0) * (int)width + min((int)x + 1, (int)width - 1)]", \
	  WORD((MOST(it->y, 1) - 1) * it->width + LEAST(it->x + 1, it->width - 1)))            \
	X(load_transposed, "in[x * rows + y]", WORD(it->x * it->rows + it->y))                 \
	X(load_if, "A < 4096 ? in[A] : 1", a < INPUT_WORDS ? WORD(a) : 1)                      \
	X(load_below, "A < n ? (in + 4096 - n)[(int)A] : 2", a < it->n ? WORD(a - it->n) : 2)  \
	X(load_to_int_max, "(int)A >= 0x7ffff000 ? in[(int)A - 0x7ffff000l] : 3",              \
	  SIGNED(a) >= 0x7ffff000 ? WORD(a) : 3)                                               \
	X(load_from_int_min, "(int)A < -0x7ffff000 ? in[(int)A + 0x80000000l] : 4",            \
	  SIGNED(a) < -0x7ffff000 ? WORD(a) : 4)                                               \
	X(load_byte_index, "in[(uchar)A]", WORD(a & 255))                                      \
	X(load_char_index, "(in + 128)[(char)A]", WORD(128 + (int8_t)a))                       \
	X(load_modulo, "in[A % (B % 500 + 1)]", WORD(a % (b % 500 + 1)))                       \
	X(load_clamped, "in[clamp((int)A, 0, 90)]", WORD(CLAMP(SIGNED(a), 0, 90)))             \
	X(load_byte, "((global char *)in)[A % 16384]", (int8_t)BYTE(a))                        \
	X(load_byte_below, "A < n ? ((global uchar *)in + 16384 - n)[A] : 5",                  \
	  a < it->n ? BYTE(a - it->n) : 5)                                                     \
	X(load_last_third, "((global uchar *)in)[16386 - 3 * (int)(items - item)]",            \
	  BYTE(3 * (it->item - it->items) + 2))                                                \
	X(load_short, "((global short *)in)[A % 8192]", (int16_t)SHORT(a))                     \
	X(load_short_below, "A < w ? ((global ushort *)in + 8192 - w)[A] : 6",                 \
	  a < it->w ? SHORT(a - it->w) : 6)                                                    \
	X(load_long, "((global ulong *)in)[A % 2048] >> 20", PAIR(2 * a) >> 20)                \
	X(load_long_item, "((global ulong *)in)[item] >> 9", PAIR(2 * it->item) >> 9)          \
	X(load_pixel, "as_uint(((global uchar4 *)in)[item].s2103)",                            \
	  __builtin_bswap32(WORD(it->item)) >> 8 | (WORD(it->item) & 0xff000000))              \
	X(load_quad, "fold(((global uint4 *)in)[A % 1024])",                                   \
	  WORD(4 * a) + 3 * WORD(4 * a + 1) + 5 * WORD(4 * a + 2) + 7 * WORD(4 * a + 3))       \
	X(load_three, "vload3(A % 1024, in).s1", WORD(a % 1024 * 3 + 1))                       \
	X(load_overlap, "vload4(0, in + A % 256)[B % 4]", WORD(a % 256 + b % 4))               \
	X(load_bytes, "as_uint(vload4(0, (global uchar *)in + item))",                         \
	  PAIR(it->item / 4) >> it->item % 4 * 8)                                              \
	X(table_word, "words[A % 8]", TABLE_ENTRY(a % 8))                                      \
	X(table_byte, "bytes[A % 32]", TABLE_ENTRY(a % 32))                                    \
	X(table_real, "reals[A % 16] * 2", TABLE_ENTRY(a % 16) * 2)                            \
	X(private_word, "array[A % 8]", it->array[a % ARRAY_WORDS])                            \
	X(private_uniform, "array[B % 8]", it->array[b % ARRAY_WORDS])                         \
	X(tile_word, "tile[A % size]", it->team->tile[a % it->size])                           \
	X(tile_if, "A < size ? tile[A] : 8", a < it->size ? it->team->tile[a] : 8)             \
	X(tile_down, "tile[size - 1 - mine]", it->team->tile[it->size - 1 - it->mine])         \
	X(board_word, "board[group]", region_of(it, BOARD_REGION)[it->group])

#define DEFINE(name, text, result) DEFINE_APPLY(name, result)
#define OF_VALUES(name, text, result) { text, VALUE, VALUE, apply_##name, NULL },
#define OF_INDEX(name, text, result) { text, INDEX, UNIFORM, apply_##name, NULL },

ARITHMETIC(DEFINE)
INDICES(DEFINE)
COMPARISONS(DEFINE)
LOADS(DEFINE)

DEFINE_FORMS(arithmetic, ARITHMETIC(OF_VALUES));
DEFINE_FORMS(indices, INDICES(OF_INDEX));
DEFINE_FORMS(comparisons, COMPARISONS(OF_INDEX));
DEFINE_FORMS(loads, LOADS(OF_INDEX));
