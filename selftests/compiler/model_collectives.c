// SPDX-License-Identifier: MIT
/*
 * The statements that a whole group runs. Any expression may read tile and board, so these write
 * them only between two barriers, having first put their operands in s and t. Likewise any
 * statement may update shared, which these read only between two barriers.
 */
#include "model_forms.h"

#define V (it->v[stmt->variable])
#define PUBLISH "meet(); tile[mine] = t; meet();\n"

static void publish(struct group *group)
{
	for_each_item(it, group)
		group->tile[it->mine] = it->t;
}

static void end_loop(struct group *group, const struct stmt *stmt, uint32_t counter)
{
	for_each_item(it, group)
		*counter_of(it, stmt) = counter;
}

static void gather_shared(struct group *group, const struct stmt *stmt)
{
	for_each_item(it, group)
		for (uint32_t i = it->mine; i < SUM_WORDS; i += it->size)
			V = V * 3 + group->shared[i];
}

static void set_uniform(struct group *group, const struct stmt *stmt)
{
	for_each_item(it, group)
		it->u = it->u * 3 + it->s;
}

static void exchange(struct group *group, const struct stmt *stmt)
{
	publish(group);
	for_each_item(it, group)
		V = group->tile[it->s % it->size];
}

static void overwrite_tile(struct group *group, const struct stmt *stmt)
{
	for_each_item(it, group)
		it->u += group->tile[it->s % it->size];
	for_each_item(it, group)
		group->tile[it->size - 1 - it->mine] = it->t;
}

static void overwrite_board(struct group *group, const struct stmt *stmt)
{
	for_each_item(it, group)
		it->u = region_of(it, BOARD_REGION)[it->group];
	for_each_item(it, group)
		if (it->mine == it->s % it->size)
			region_of(it, BOARD_REGION)[it->group] = it->t;
}

static void broadcast(struct group *group, const struct stmt *stmt)
{
	for_each_item(it, group)
		if (!it->mine)
			group->tile[0] = it->t;
	for_each_item(it, group)
		it->u = group->tile[0];
}

static void reduce(struct group *group, const struct stmt *stmt)
{
	publish(group);
	for (uint32_t step = group->size / 2; step; step /= 2)
		for_each_item(it, group)
			if (it->mine < step)
				group->tile[it->mine] += group->tile[it->mine + step];
	end_loop(group, stmt, 0);
	for_each_item(it, group)
		V += group->tile[0];
}

static void reduce_interleaved(struct group *group, const struct stmt *stmt)
{
	uint32_t step;

	publish(group);
	for (step = 1; step < group->size; step *= 2) {
		for_each_item(it, group) {
			uint32_t at = 2 * step * it->mine;

			if (at + step < group->size)
				group->tile[at] ^= group->tile[at + step];
		}
	}
	end_loop(group, stmt, step);
	for_each_item(it, group)
		it->u = group->tile[0] + step;
}

static void scan(struct group *group, const struct stmt *stmt)
{
	uint32_t step;

	publish(group);
	for (step = 1; step < group->size; step *= 2) {
		for_each_item(it, group)
			it->t = it->mine >= step ? group->tile[it->mine - step] : 0;
		for_each_item(it, group)
			group->tile[it->mine] += it->t;
	}
	end_loop(group, stmt, step);
	for_each_item(it, group)
		V = group->tile[it->mine] + step;
}

#define COLLECTIVES(X)                                                                \
	X(gather_shared, NONE, NONE,                                                  \
	  "meet(); for (s = mine; s < 64; s += size) V = V * 3 + shared[s]; meet();") \
	X(set_uniform, UNIFORM, NONE, "u = u * 3 + A;")                               \
	X(exchange, INDEX, VALUE, "s = A; t = B; " PUBLISH "V = tile[s % size];")     \
	X(overwrite_tile, UNIFORM, VALUE,                                             \
	  "t = B; u += tile[A % size]; meet(); tile[size - 1 - mine] = t; meet();")   \
	X(overwrite_board, UNIFORM, VALUE,                                            \
	  "s = A; t = B; u = board[group];\n"                                         \
	  "meet(); if (mine == s % size) board[group] = t; meet();")                  \
	X(broadcast, NONE, VALUE,                                                     \
	  "t = B; meet(); if (mine == 0) tile[0] = t; meet(); u = tile[0];")          \
	X(reduce, NONE, VALUE,                                                        \
	  "t = B; " PUBLISH "for (K = size / 2; K > 0; K >>= 1) {\n"                  \
	  "if (mine < K) tile[mine] += tile[mine + K];\nmeet();\n}\nV += tile[0];")   \
	X(reduce_interleaved, NONE, VALUE,                                            \
	  "t = B; " PUBLISH "for (K = 1; K < size; K *= 2) {\ns = 2 * K * mine;\n"    \
	  "if (s + K < size) tile[s] ^= tile[s + K];\nmeet();\n}\nu = tile[0] + K;")  \
	X(scan, NONE, VALUE,                                                          \
	  "t = B; " PUBLISH "for (K = 1; (int)K < (int)size; K <<= 1) {\n"            \
	  "t = (int)mine >= (int)K ? tile[(int)mine - (int)K] : 0;\n"                 \
	  "meet(); tile[mine] += t; meet();\n}\nV = tile[mine] + K;")

#define DEFINE(name, a_role, b_role, text) DEFINE_APPLY(name, (name(it->team, stmt), 0))
#define LIST(name, a_role, b_role, text) { text, a_role, b_role, apply_##name, NULL },

COLLECTIVES(DEFINE)

DEFINE_FORMS(collectives, COLLECTIVES(LIST));

const struct form *const read_shared = &collectives_forms[0];
