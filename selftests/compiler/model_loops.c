// SPDX-License-Identifier: MIT
/* All loops are short, but most in a way that the compiler cannot see, so that they have polls. */
#include "model_forms.h"

#define K (*counter_of(it, stmt))
#define L (it->limit[stmt->depth])

/* After the roles: what starts it, its condition, and its step. */
#define LOOPS(X)                                                                               \
	X(down, "for (K = A & few; K--;)", VALUE, NONE, K = a & it->few, K--, (void)0)         \
	X(up, "for (L = A & few, K = 0; K < L; K++)", VALUE, NONE, (K = 0, L = a & it->few),   \
	  K < L, K++)                                                                          \
	X(uniform, "for (K = 0; (int)K < (int)few; K++)", NONE, NONE, K = 0, K < it->few, K++) \
	X(constant, "for (K = 0; K < 2; K++)", NONE, NONE, K = 0, K < 2, K++)                  \
	X(window, "for (L = A, K = L - (few & 3); K != L; K++)", INDEX, NONE,                  \
	  (L = a, K = L - (it->few & 3)), K != L, K++)                                         \
	X(range, "for (s = A, L = s + (B & few), K = s; (int)K < (int)L; K++)", INDEX, VALUE,  \
	  (K = a, L = a + (b & it->few)), SIGNED(K) < SIGNED(L), K++)                          \
	X(bits, "for (K = A & 15; K; K >>= 1)", VALUE, NONE, K = a & 15, K, K >>= 1)           \
	X(grid, "for (K = item; (int)K < 2 * (int)n; K += items)", NONE, NONE, K = it->item,   \
	  K < 2 * it->n, K += it->items)                                                       \
	X(group, "for (L = A % (3 * size), K = mine; K < L; K += size)", UNIFORM, NONE,        \
	  (L = a % (3 * it->size), K = it->mine), K < L, K += it->size)                        \
	X(halving, "for (K = min(size, w) / 2; K > 0; K /= 2)", NONE, NONE,                    \
	  K = LEAST(it->size, it->w) / 2, K > 0, K /= 2)

#define DEFINE(name, text, a_role, b_role, start, condition, step)        \
	DEFINE_APPLY(name, (start, condition))                            \
	static bool next_##name(struct item *it, const struct stmt *stmt) \
	{                                                                 \
		step;                                                     \
		return condition;                                         \
	}
#define LIST(name, text, a_role, b_role, ...) \
	{ text " {\nF}", a_role, b_role, apply_##name, next_##name },

LOOPS(DEFINE)

DEFINE_FORMS(loops, LOOPS(LIST));
