// SPDX-License-Identifier: MIT
#include "model.h"

#include <stdlib.h>

/* Where a statement stands. */
struct scope {
	uint64_t *state;
	unsigned int depth;
	bool whole_group;
	bool in_loop;
};

uint32_t model_random(uint64_t *state)
{
	*state = *state * 6364136223846793005u + 1442695040888963407u;
	return *state >> 32;
}

static void *new_node(size_t size)
{
	void *node = calloc(1, size);

	if (!node)
		abort();
	return node;
}

static uint32_t random_constant(uint64_t *state)
{
	static const uint32_t edges[] = { 15, 16, 31, 255, 250, 120, 0x7ffffff9, -9, -1, -16 };

	if (model_random(state) % 3)
		return model_random(state) % 9;
	return edges[model_random(state) % (sizeof(edges) / sizeof(edges[0]))];
}

static struct expr *new_expr(uint64_t *state, unsigned int size, bool uniform)
{
	struct expr *expr = new_node(sizeof(*expr));

	expr->name = -1;
	while (size && (!expr->operation || (uniform && expr->operation->reads_private)))
		expr->operation = &operations[model_random(state) % operation_count];
	if (size) {
		expr->a = new_expr(state, model_random(state) % size, uniform);
		expr->b = new_expr(state, model_random(state) % size,
				   uniform || model_random(state) % 2);
	} else if (model_random(state) % (uniform ? 2 : 8)) {
		expr->name = (int)(model_random(state) % (uniform ? FIRST_VARYING : NAME_COUNT));
	} else {
		expr->constant = random_constant(state);
	}
	return expr;
}

static bool fits(const struct scope *scope, enum kind kind)
{
	if (kind >= FIRST_COLLECTIVE && !scope->whole_group)
		return false;
	if (kind == BREAK || kind == CONTINUE)
		return scope->in_loop;
	if (kind == RETURN)
		return model_random(scope->state) % 4 == 0;
	return kind < IF || kind == EXCHANGE || kind == ADD_LOCAL || scope->depth < MAX_DEPTH;
}

static struct stmt *new_list(struct scope scope, unsigned int count);

static void add_bodies(struct scope scope, struct stmt *stmt)
{
	scope.depth++;
	scope.whole_group = stmt->kind >= FIRST_COLLECTIVE;
	if (stmt->kind != IF)
		scope.in_loop = stmt->kind == LOOP;
	stmt->first = new_list(scope, 1 + model_random(scope.state) % 3);
	if (stmt->kind != LOOP && stmt->kind != GROUP_LOOP)
		stmt->second = new_list(scope, model_random(scope.state) % 3);
}

static struct stmt *new_list(struct scope scope, unsigned int count)
{
	struct stmt *stmt;
	bool nests;

	if (!count)
		return NULL;
	stmt = new_node(sizeof(*stmt));
	do {
		/* Plain statements grow likelier with depth, which keeps kernels small. */
		stmt->kind = model_random(scope.state) % (scope.depth + 2) > 1 ?
				     model_random(scope.state) % IF :
				     model_random(scope.state) % KIND_COUNT;
	} while (!fits(&scope, stmt->kind));
	nests = stmt->kind >= IF && stmt->kind != EXCHANGE && stmt->kind != ADD_LOCAL;

	stmt->depth = scope.depth;
	stmt->choice = model_random(scope.state) % VARIABLES;
	stmt->a = new_expr(scope.state, model_random(scope.state) % 4,
			   stmt->kind >= GROUP_IF || model_random(scope.state) % 4 == 0);
	stmt->b = new_expr(scope.state, model_random(scope.state) % 3, false);
	if (nests)
		add_bodies(scope, stmt);
	stmt->next = new_list(scope, count - 1);
	return stmt;
}

struct stmt *model_generate(uint64_t *state)
{
	struct scope scope = { .state = state, .whole_group = model_random(state) % 3 };

	return new_list(scope, 3 + model_random(state) % 6);
}

static void free_expr(struct expr *expr)
{
	if (!expr)
		return;
	free_expr(expr->a);
	free_expr(expr->b);
	free(expr);
}

void model_free(struct stmt *stmt)
{
	if (!stmt)
		return;
	free_expr(stmt->a);
	free_expr(stmt->b);
	model_free(stmt->first);
	model_free(stmt->second);
	model_free(stmt->next);
	free(stmt);
}
