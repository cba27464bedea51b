// SPDX-License-Identifier: MIT
/* The statements that a work-item runs on its own, and that hold no others. */
#include "model_forms.h"

#include <math.h>
#include <string.h>

#define V (it->v[stmt->variable])
#define P region_of(it, stmt->place)
#define MEMORY (stmt->is_local ? it->team->shared : it->team->results.sums)
#define M (MEMORY[stmt->place + a % BANK_WORDS])

static void set_quad(uint32_t *quad, uint32_t x, uint32_t y, uint32_t z, uint32_t w)
{
	memcpy(quad, (uint32_t[]){ x, y, z, w }, 4 * sizeof(*quad));
}

/* Element @index of an array of @size bytes each. */
static void put(void *array, int64_t size, int32_t index, uint64_t value)
{
	memcpy((char *)array + size * index, &value, size);
}

static void put_if(bool condition, void *array, int64_t size, int32_t index, uint64_t value)
{
	if (condition)
		put(array, size, index, value);
}

#define ASSIGNMENTS(X)                                                                            \
	X(set, "V = A;", VALUE, NONE, V = a)                                                      \
	X(set_index, "V = A;", INDEX, NONE, V = a)                                                \
	X(add, "V += A;", VALUE, NONE, V += a)                                                    \
	X(advance, "V += A;", UNIFORM, NONE, V += a)                                              \
	X(mix, "V = V * 3 + A;", VALUE, NONE, V = V * 3 + a)                                      \
	X(xor, "V ^= A;", VALUE, NONE, V ^= a)                                                    \
	X(choose, "V = A ? B : V + 1;", TEST, VALUE, V = a ? b : V + 1)                           \
	X(set_array, "array[A % 8] = B; V += array[few];", INDEX, VALUE,                          \
	  it->array[a % ARRAY_WORDS] = b, V += it->array[it->few])                                \
	X(add_array, "V += array[A % 8] += B;", UNIFORM, VALUE,                                   \
	  V += it->array[a % ARRAY_WORDS] += b)                                                   \
	X(turn_quad, "quad = quad.s1230 + (uint4)(A, B, 1, 2);", VALUE, INDEX,                    \
	  set_quad(it->quad, it->quad[1] + a, it->quad[2] + b, it->quad[3] + 1, it->quad[0] + 2)) \
	X(set_wide, "wide = wide * 5 + (int)A;", VALUE, NONE,                                     \
	  it->wide = it->wide * 5 + (int32_t)a)                                                   \
	X(set_real, "real = fmin(real * 2 + (A & 15), 4000.0f) - (B & 7) * (real > 9);", VALUE,   \
	  INDEX, it->real = fminf(it->real * 2 + (a & 15), 4000) - (b & 7) * (it->real > 9))      \
	X(set_small, "small += A;", VALUE, NONE, it->small += a)                                  \
	X(set_flag, "flag = flag != (bool)A;", TEST, NONE, it->flag = it->flag != !!a)

static void stride_over_grid(uint32_t *region, const struct item *it, uint32_t a)
{
	for (uint32_t i = it->item; i < 3 * it->n; i += it->items)
		region[i] += a + i;
}

/* Within the region of a form, each byte belongs to one work-item. */
#define STORES(X)                                                                              \
	X(word, "P[(int)item] = A;", VALUE, NONE, P[it->item] = a)                             \
	X(update, "t = A; V += P[item]; P[item] ^= t;", VALUE, NONE, V += P[it->item],         \
	  P[it->item] ^= a)                                                                    \
	X(down, "P[items - 1 - item] = A;", VALUE, NONE, P[it->items - 1 - it->item] = a)      \
	X(third, "P[3 * item + 1] = A;", VALUE, NONE, P[3 * it->item + 1] = a)                 \
	X(some_third, "P[3 * item + B % 3] = A;", VALUE, VALUE, P[3 * it->item + b % 3] = a)   \
	X(both, "P[2 * (int)item] = A; P[2 * (int)item + 1] = B;", VALUE, INDEX,               \
	  P[2 * it->item] = a, P[2 * it->item + 1] = b)                                        \
	X(turned, "P[(item + w) % items] = A;", VALUE, NONE,                                   \
	  P[(it->item + it->w) % it->items] = a)                                               \
	X(transposed, "P[x * rows + y] = A;", VALUE, NONE, P[it->x * it->rows + it->y] = a)    \
	X(leader, "if (mine == 0) P[group] = A;", VALUE, NONE,                                 \
	  put_if(!it->mine, P, 4, it->group, a))                                               \
	X(lone, "if (item == n) P[1] += A;", VALUE, NONE, P[1] += it->item == it->n ? a : 0)   \
	X(grid, "t = A; for (int i = item; i < 3 * (int)n; i += items) P[i] += t + i;", VALUE, \
	  NONE, stride_over_grid(P, it, a))                                                    \
	X(byte, "((global uchar *)P)[item] = A;", VALUE, NONE, put(P, 1, it->item, a))         \
	X(third_byte, "((global uchar *)P)[3 * item] = A;", VALUE, NONE,                       \
	  put(P, 1, 3 * it->item, a))                                                          \
	X(short, "((global ushort *)P)[items - item] = A;", VALUE, NONE,                       \
	  put(P, 2, it->items - it->item, a))                                                  \
	X(long, "((global long *)P)[item] = (int)A;", VALUE, NONE,                             \
	  put(P, 8, it->item, (int32_t)a))                                                     \
	X(pixel, "((global uchar4 *)P)[item] = (uchar4)(A, B, 1, 2);", VALUE, INDEX,           \
	  P[it->item] = (a & 255) | (b & 255) << 8 | 0x02010000)                               \
	X(three, "vstore3((uint3)(A, 1, B), item, P);", VALUE, INDEX, P[3 * it->item] = a,     \
	  P[3 * it->item + 1] = 1, P[3 * it->item + 2] = b)                                    \
	X(quad, "((global uint4 *)P)[item] = (uint4)(A, B, 1, item);", VALUE, INDEX,           \
	  set_quad(P + 4 * it->item, a, b, 1, it->item))

/* Here P is the end of out, beyond which the other lanes would write. A kernel has only one. */
#define TAIL(X, type, size)                                                                     \
	X(tail_##type, "if (item < n) ((global " #type " *)P)[(int)item - (int)n] = A;", VALUE, \
	  NONE, put_if(it->item < it->n, P, size, it->item - it->n, a))
#define TAILS(X) TAIL(X, uchar, 1) TAIL(X, ushort, 2) TAIL(X, uint, 4) TAIL(X, ulong, 8)

/*
 * What an atomic function returns depends on the order. But if each caller adds the change that it
 * made to the word's square, the sum in the witness does not.
 */
static void witness(uint32_t *memory, uint32_t *word, uint32_t value)
{
	memory[WITNESS] += value * value - *word * *word;
	*word = value;
}

#define SEEN(value) " t = " value "; atomic_add(W, t * t - s * s);"

#define ATOMICS(X)                                                                                \
	X(atomic_add, "atomic_add(M + A % 4, B);", INDEX, VALUE, M += b)                          \
	X(atomic_count, "atomic_sub(M + A % 4, B);", UNIFORM, UNIFORM, M -= b)                    \
	X(atomic_sum, "atomic_add(M + A % 4, B);", UNIFORM, VALUE, M += b)                        \
	X(atomic_bin, "atomic_inc(M + A % 4);", VALUE, NONE, M++)                                 \
	X(atomic_max, "atomic_max(M + A % 4, B);", INDEX, VALUE, M = MOST(M, b))                  \
	X(atomic_min, "atomic_min(signed_at(M + A % 4), (int)B);", UNIFORM, VALUE,                \
	  M = LEAST(SIGNED(M), SIGNED(b)))                                                        \
	X(atomic_xor, "atomic_xor(M + A % 4, B);", VALUE, VALUE, M ^= b)                          \
	X(atomic_or, "atomic_or(M + A % 4, 1u << B);", UNIFORM, INDEX, M |= 1u << b % 32)         \
	X(seen_inc, "s = atomic_inc(M + A % 4);" SEEN("s + 1"), UNIFORM, NONE,                    \
	  witness(MEMORY, &M, M + 1))                                                             \
	X(seen_sum, "t = B; s = atomic_add(M + A % 4, t);" SEEN("s + t"), UNIFORM, VALUE,         \
	  witness(MEMORY, &M, M + b))                                                             \
	X(seen_add, "t = B; s = atomic_add(M + A % 4, t);" SEEN("s + t"), INDEX, VALUE,           \
	  witness(MEMORY, &M, M + b))                                                             \
	X(seen_max, "t = B; s = atomic_max(M + A % 4, t);" SEEN("max(s, t)"), UNIFORM, VALUE,     \
	  witness(MEMORY, &M, MOST(M, b)))                                                        \
	X(seen_xor, "t = B; s = atomic_xor(M + A % 4, t);" SEEN("s ^ t"), INDEX, VALUE,           \
	  witness(MEMORY, &M, M ^ b))                                                             \
	X(exchange, "for (s = 0; (t = atomic_cmpxchg(M + A % 4, s, s + B)) != s;) s = t;", INDEX, \
	  INDEX, M += b)

#define DEFINE(name, text, a_role, b_role, ...) DEFINE_APPLY(name, (__VA_ARGS__, 0))
#define LIST(name, text, a_role, b_role, ...) { text, a_role, b_role, apply_##name, NULL },

ASSIGNMENTS(DEFINE)
STORES(DEFINE)
TAILS(DEFINE)
ATOMICS(DEFINE)

DEFINE_FORMS(assignments, ASSIGNMENTS(LIST));
DEFINE_FORMS(stores, STORES(LIST));
DEFINE_FORMS(tails, TAILS(LIST));
DEFINE_FORMS(atomics, ATOMICS(LIST));

_Static_assert(ARRAY_SIZE(atomics_forms) * BANK_WORDS <= WITNESS, "the atomic forms lack words");
