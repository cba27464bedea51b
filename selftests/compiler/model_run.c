// SPDX-License-Identifier: MIT
/* The reference: no vectors and no masks, and a barrier is the end of a loop over work-items. */
#include "model.h"

#include <stdlib.h>

struct group {
	struct dispatch *dispatch;
	uint32_t size, total; /* work-items in the group, and in the dispatch */
	struct item items[MAX_GROUP];
	uint32_t tile[MAX_GROUP], shared[ARRAY_WORDS];
};

#define for_each_item(item, group)                                                              \
	for (struct item *item = (group)->items; item < (group)->items + (group)->size; item++) \
		if (!item->returned)

static uint32_t evaluate(const struct expr *expr, const struct item *item)
{
	if (expr->operation)
		return expr->operation->apply(evaluate(expr->a, item), evaluate(expr->b, item),
					      item);
	return expr->name >= 0 ? item->value[expr->name] : expr->constant;
}

static void store(const struct group *group, unsigned int way, uint32_t item, uint32_t a,
		  uint32_t b)
{
	uint32_t *out = group->dispatch->output, total = group->total;
	uint32_t place[VARIABLES] = { item, 2 * total - 1 - item, 2 * total + 3 * item + 1,
				      2 * total + 3 * item + b % 3, 5 * total + 4 * item };

	out[place[way]] = a;
	if (way == VARIABLES - 1) {
		out[place[way] + 1] = b;
		out[place[way] + 2] = 1;
		out[place[way] + 3] = item;
	}
}

/* These return BREAK, CONTINUE or RETURN if one is under way, and else ASSIGN. */
static enum kind run_list(struct group *group, struct item *item, const struct stmt *stmt);

static enum kind run_loop(struct group *group, struct item *item, const struct stmt *stmt,
			  uint32_t trips)
{
	uint32_t *counter = &item->value[NAME_COUNTER + stmt->depth];

	for (*counter = trips; (*counter)--;) {
		enum kind jump = run_list(group, item, stmt->first);

		if (jump == BREAK || jump == RETURN)
			return jump == RETURN ? RETURN : ASSIGN;
	}
	return ASSIGN;
}

static enum kind run_two_entries(struct group *group, struct item *item, const struct stmt *stmt,
				 uint32_t trips)
{
	uint32_t *counter = &item->value[NAME_COUNTER + stmt->depth];
	bool skip;

	*counter = trips;
	skip = evaluate(stmt->a, item) % 2;
	do {
		if ((!skip && run_list(group, item, stmt->first) == RETURN) ||
		    run_list(group, item, stmt->second) == RETURN)
			return RETURN;
		skip = false;
	} while ((*counter)--);
	return ASSIGN;
}

static enum kind run_switch(struct group *group, struct item *item, const struct stmt *stmt,
			    uint32_t key)
{
	item->value[NAME_VARIABLE + stmt->choice] += key == 4;
	if ((key == 0 || key == 3) && run_list(group, item, stmt->first) == RETURN)
		return RETURN;
	return key == 2 || key == 4 ? ASSIGN : run_list(group, item, stmt->second);
}

static enum kind run_statement(struct group *group, struct item *item, const struct stmt *stmt)
{
	uint32_t a = evaluate(stmt->a, item), b = evaluate(stmt->b, item);

	switch (stmt->kind) {
	case ASSIGN:
		item->value[NAME_VARIABLE + stmt->choice] = a;
		return ASSIGN;
	case SET_ARRAY:
		item->array[a % ARRAY_WORDS] = b;
		return ASSIGN;
	case STORE:
		store(group, stmt->choice, item->value[NAME_ITEM], a, b);
		return ASSIGN;
	case ADD_GLOBAL:
		group->dispatch->sums[a % ARRAY_WORDS] += b;
		return ASSIGN;
	case BREAK:
	case CONTINUE:
		return a % 2 ? stmt->kind : ASSIGN;
	case RETURN:
		return a % 8 == 5 ? RETURN : ASSIGN;
	case IF:
		return run_list(group, item, a % 2 ? stmt->first : stmt->second);
	case SWITCH:
		return run_switch(group, item, stmt, a % 5);
	case LOOP:
		return run_loop(group, item, stmt, a % 5);
	case TWO_ENTRY_LOOP:
		return run_two_entries(group, item, stmt, b % 3);
	default:
		abort();
	}
}

static enum kind run_list(struct group *group, struct item *item, const struct stmt *stmt)
{
	enum kind jump = ASSIGN;

	for (; stmt && jump == ASSIGN; stmt = stmt->next)
		jump = run_statement(group, item, stmt);
	return jump;
}

static void share(struct group *group, const struct stmt *stmt)
{
	for_each_item(item, group) {
		if (stmt->kind == EXCHANGE)
			group->tile[item->value[NAME_LOCAL]] = evaluate(stmt->b, item);
		else
			group->shared[evaluate(stmt->a, item) % ARRAY_WORDS] +=
				evaluate(stmt->b, item);
	}
	for_each_item(item, group)
		item->value[NAME_VARIABLE + stmt->choice] =
			stmt->kind == EXCHANGE ?
				group->tile[evaluate(stmt->a, item) % group->size] :
				group->shared[item->value[NAME_LOCAL] % ARRAY_WORDS];
}

static void set_counter(struct group *group, const struct stmt *stmt, uint32_t value)
{
	for_each_item(item, group)
		item->value[NAME_COUNTER + stmt->depth] = value;
}

static void run_together(struct group *group, const struct stmt *stmt)
{
	for (; stmt; stmt = stmt->next) {
		uint32_t a = evaluate(stmt->a, group->items);

		if (stmt->kind == GROUP_IF) {
			run_together(group, a % 2 ? stmt->first : stmt->second);
		} else if (stmt->kind == GROUP_LOOP) {
			for (a %= 4; set_counter(group, stmt, a - 1), a; a--)
				run_together(group, stmt->first);
		} else if (stmt->kind >= FIRST_COLLECTIVE) {
			share(group, stmt);
		} else {
			for_each_item(item, group)
				item->returned = run_statement(group, item, stmt) == RETURN;
		}
	}
}

static void start_item(const struct group *group, struct item *item, size_t left, size_t top)
{
	const struct dispatch *dispatch = group->dispatch;
	uint32_t mine = item - group->items, *value = item->value;

	item->input = dispatch->input;
	value[NAME_ARGUMENT] = dispatch->argument;
	value[NAME_GROUP] = left / dispatch->local[0];
	value[NAME_GROUP_SIZE] = group->size;
	value[NAME_LOCAL] = mine;
	value[NAME_LOCAL_X] = mine % dispatch->local[0];
	value[NAME_LOCAL_Y] = mine / dispatch->local[0];
	value[NAME_GLOBAL_X] = dispatch->offset[0] + left + value[NAME_LOCAL_X];
	value[NAME_ITEM] =
		(top + value[NAME_LOCAL_Y]) * dispatch->global[0] + left + value[NAME_LOCAL_X];
	value[NAME_VARIABLE] = value[NAME_ITEM];
	value[NAME_VARIABLE + 1] = mine;
	value[NAME_VARIABLE + 2] = dispatch->argument;
	value[NAME_VARIABLE + 4] = dispatch->input[value[NAME_ITEM] % INPUT_WORDS];
	for (int i = 0; i < ARRAY_WORDS; i++)
		item->array[i] = i;
}

static void run_group(const struct stmt *body, struct dispatch *dispatch, size_t left, size_t top)
{
	struct group group = {
		.dispatch = dispatch,
		.size = dispatch->local[0] * dispatch->local[1],
		.total = dispatch->global[0] * dispatch->global[1],
	};

	for_each_item(item, &group)
		start_item(&group, item, left, top);
	run_together(&group, body);
	for_each_item(item, &group)
		for (int i = 0; i < VARIABLES; i++)
			dispatch->output[(OUTPUT_WORDS - VARIABLES + i) * group.total +
					 item->value[NAME_ITEM]] = item->value[NAME_VARIABLE + i];
}

void model_run(const struct stmt *body, struct dispatch *dispatch)
{
	for (size_t top = 0; top < dispatch->global[1]; top += dispatch->local[1])
		for (size_t left = 0; left < dispatch->global[0]; left += dispatch->local[0])
			run_group(body, dispatch, left, top);
}
