// SPDX-License-Identifier: MIT
/* The operations of random kernels. Many are there to bend or break a stride. */
#include "model.h"

#define WORD(index) item->input[(index) % INPUT_WORDS]
#define BYTE(index) ((const uint8_t *)item->input)[(index) % (4 * INPUT_WORDS)]
#define SIGNED(x) ((int32_t)(x))
#define CLAMP(x, low, high) ((x) < (low) ? (low) : (x) > (high) ? (high) : (x))

#define OPERATIONS(X)                                                                             \
	X(add, "A + B", a + b)                                                                    \
	X(add_again, "B + A", a + b)                                                              \
	X(subtract, "A - B", a - b)                                                               \
	X(multiply, "A * B", (a * b))                                                             \
	X(twice, "A * 2 + 1", a * 2 + 1)                                                          \
	X(and, "A & B", (a & b))                                                                  \
	X(or, "A | B", a | b)                                                                     \
	X(xor, "A ^ B", a ^ b)                                                                    \
	X(not, "~A", ~a)                                                                          \
	X(left, "A << B", a << b % 32)                                                            \
	X(right, "A >> B", a >> b % 32)                                                           \
	X(right_signed, "(int)A >> B", SIGNED(a) >> b % 32)                                       \
	X(divide, "B ? A / B : 7", b ? a / b : 7)                                                 \
	X(remainder, "B ? A % B : 7", b ? a % b : 7)                                              \
	X(divide_signed, "B ? (long)(int)A / (int)B : 0", b ? (int64_t)SIGNED(a) / SIGNED(b) : 0) \
	X(remainder_signed, "(int)A % (int)(B % 99 + 1)", SIGNED(a) % SIGNED(b % 99 + 1))         \
	X(less, "A < B", a < b)                                                                   \
	X(less_signed, "(int)A < (int)B", SIGNED(a) < SIGNED(b))                                  \
	X(both, "A % 3 && B % 2", a % 3 && b % 2)                                                 \
	X(least, "min(A, B)", a < b ? a : b)                                                      \
	X(most, "max((int)A, (int)B)", SIGNED(a) > SIGNED(b) ? a : b)                             \
	X(narrow, "(char)A", (int8_t)a)                                                           \
	X(high, "mul_hi(A, B)", (uint64_t)a *b >> 32)                                             \
	X(real, "(float)(A & 255) * (B & 255) + 0.5f", (a & 255) * (b & 255))                     \
	X(load, "in[A % 512]", WORD(a))                                                           \
	X(load_sum, "in[(A + B) & 511]", WORD(a + b))                                             \
	X(load_byte_index, "in[(uchar)A]", WORD(a & 255))                                         \
	X(load_char_index, "(in + 128)[(char)A]", WORD(128 + (int8_t)a))                          \
	X(load_modulo, "in[A % (B % 500 + 1)]", WORD(a % (b % 500 + 1)))                          \
	X(load_quotient, "in[A / (B | 1) % 512]", WORD(a / (b | 1)))                              \
	X(load_clamped, "in[clamp((int)A, 3, 90)]", WORD(CLAMP(SIGNED(a), 3, 90)))                \
	X(load_if, "A - B < 512 ? in[A - B] : 1", a - b < INPUT_WORDS ? WORD(a - b) : 1)          \
	X(load_byte, "((global uchar *)in)[A % 2048]", BYTE(a))                                   \
	X(load_three, "vload3(A % 128, in).y", WORD(a % 128 * 3 + 1))                             \
	X(load_overlap, "vload4(0, in + A % 256)[B % 4]", WORD(a % 256 + b % 4))                  \
	X(load_long, "((global ulong *)in)[A % 256] >> 32", WORD(a % 256 * 2 + 1))                \
	X(swap_bytes, "as_uint(as_uchar4(A).wzyx)", __builtin_bswap32(a))                         \
	X(pair, "as_ulong((uint2)(A, B)) >> 7", ((uint64_t)b << 32 | a) >> 7)

#define DEFINE(name, text, result)                                                    \
	static uint32_t apply_##name(uint32_t a, uint32_t b, const struct item *item) \
	{                                                                             \
		return result;                                                        \
	}
#define LIST(name, text, result) { text, apply_##name, false },

OPERATIONS(DEFINE)
DEFINE(array, "", item->array[a % ARRAY_WORDS])

const struct operation operations[] = { { "array[A % 8]", apply_array, true }, OPERATIONS(LIST) };
const unsigned int operation_count = sizeof(operations) / sizeof(operations[0]);
