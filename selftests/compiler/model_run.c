// SPDX-License-Identifier: MIT
/* The reference: no vectors and no masks, and a barrier is the end of a loop over work-items. */
#include "model_forms.h"

#include <stdlib.h>
#include <string.h>

static uint32_t evaluate(const struct expr *expr, struct item *it)
{
	if (!expr)
		return 0;
	if (expr->operation)
		return expr->operation->apply(it, NULL, evaluate(expr->a, it),
					      evaluate(expr->b, it));
	return expr->name ? *value_of(it, expr->name) : expr->constant;
}

static uint32_t apply(struct item *it, const struct stmt *stmt)
{
	return stmt->form->apply(it, stmt, evaluate(stmt->a, it), evaluate(stmt->b, it));
}

/* These return BREAK, CONTINUE or RETURN if one is under way, and else ACTION. */
static enum kind run_list(struct item *it, const struct stmt *stmt);

static enum kind run_loop(struct item *it, const struct stmt *stmt)
{
	for (bool more = apply(it, stmt); more; more = stmt->form->next(it, stmt)) {
		enum kind jump = run_list(it, stmt->first);

		if (jump == BREAK || jump == RETURN)
			return jump == RETURN ? RETURN : ACTION;
	}
	return ACTION;
}

static enum kind run_two_entries(struct item *it, const struct stmt *stmt)
{
	uint32_t *counter = counter_of(it, stmt);
	bool skip = evaluate(stmt->a, it);

	*counter = evaluate(stmt->b, it) & it->few & 3;
	do {
		if ((!skip && run_list(it, stmt->first) == RETURN) ||
		    run_list(it, stmt->second) == RETURN)
			return RETURN;
		skip = false;
	} while ((*counter)--);
	return ACTION;
}

static enum kind run_switch(struct item *it, const struct stmt *stmt)
{
	uint32_t key = evaluate(stmt->a, it) % 5;

	it->v[stmt->variable] += key == 4;
	if ((key == 0 || key == 3) && run_list(it, stmt->first) == RETURN)
		return RETURN;
	return key == 2 || key == 4 ? ACTION : run_list(it, stmt->second);
}

static enum kind run_statement(struct item *it, const struct stmt *stmt)
{
	switch (stmt->kind) {
	case ACTION:
		apply(it, stmt);
		return ACTION;
	case BREAK:
	case CONTINUE:
	case RETURN:
		return evaluate(stmt->a, it) ? stmt->kind : ACTION;
	case IF:
		return run_list(it, evaluate(stmt->a, it) ? stmt->first : stmt->second);
	case SWITCH:
		return run_switch(it, stmt);
	case LOOP:
		return run_loop(it, stmt);
	case TWO_ENTRY_LOOP:
		return run_two_entries(it, stmt);
	default:
		abort();
	}
}

static enum kind run_list(struct item *it, const struct stmt *stmt)
{
	enum kind jump = ACTION;

	for (; stmt && jump == ACTION; stmt = stmt->next)
		jump = run_statement(it, stmt);
	return jump;
}

static void run_together(struct group *group, const struct stmt *stmt);

static void run_collective(struct group *group, const struct stmt *stmt)
{
	for_each_item(it, group) {
		it->s = evaluate(stmt->a, it);
		it->t = evaluate(stmt->b, it);
	}
	stmt->form->apply(group->items, stmt, 0, 0);
}

static void run_group_if(struct group *group, const struct stmt *stmt)
{
	bool holds = false;

	for_each_item(it, group)
		holds = evaluate(stmt->a, it);
	run_together(group, holds ? stmt->first : stmt->second);
}

static void run_group_loop(struct group *group, const struct stmt *stmt)
{
	bool more = false;

	for_each_item(it, group)
		more = apply(it, stmt);
	while (more) {
		run_together(group, stmt->first);
		more = false;
		for_each_item(it, group)
			more = stmt->form->next(it, stmt);
	}
}

static void run_together(struct group *group, const struct stmt *stmt)
{
	for (; stmt; stmt = stmt->next) {
		if (stmt->kind == GROUP_IF) {
			run_group_if(group, stmt);
		} else if (stmt->kind == GROUP_LOOP) {
			run_group_loop(group, stmt);
		} else if (stmt->kind == COLLECTIVE) {
			run_collective(group, stmt);
		} else {
			for_each_item(it, group)
				it->returned = run_statement(it, stmt) == RETURN;
		}
	}
}

static void set_ids(struct item *it, const struct dispatch *dispatch)
{
	size_t group = it->group, mine = it->mine, at[3];

	for (int i = 0; i < 3; i++) {
		size_t size = dispatch->local[i], groups = dispatch->global[i] / size;

		at[i] = group % groups * size + mine % size;
		group /= groups;
		mine /= size;
	}
	it->id = dispatch->offset[0] + at[0];
	it->gx = it->id;
	it->gy = dispatch->offset[1] + at[1];
	it->gz = dispatch->offset[2] + at[2];
	it->lx = at[0] % dispatch->local[0];
	it->ly = at[1] % dispatch->local[1];
	it->x = at[0];
	it->y = at[2] * dispatch->global[1] + at[1];
	it->item = it->y * it->width + it->x;
}

static void start_item(struct group *group, const struct dispatch *dispatch, uint32_t number,
		       uint32_t mine)
{
	struct item *it = &group->items[mine];

	*it = (struct item){
		.n = dispatch->scalars[0],
		.w = dispatch->scalars[1],
		.few = dispatch->scalars[2],
		.edge = dispatch->scalars[3],
		.items = dispatch->items,
		.width = dispatch->global[0],
		.rows = dispatch->global[1] * dispatch->global[2],
		.group = number,
		.size = group->size,
		.mine = mine,
		.array = { 0, 1, 2, 3, 4, 5, 6 },
		.in = dispatch->in,
		.team = group,
	};
	set_ids(it, dispatch);
	it->v[0] = it->item;
	it->v[1] = it->gx * it->gx >> 2;
	it->v[2] = it->w;
	it->u = it->n;
	it->array[ARRAY_WORDS - 1] = it->item;
	group->tile[mine] = it->item;
}

static uint32_t result_of(const struct item *it)
{
	return it->v[0] + 3 * it->v[1] + 5 * it->v[2] + 7 * it->u + it->quad[0] + 3 * it->quad[1] +
	       5 * it->quad[2] + 7 * it->quad[3] + (it->wide ^ it->wide >> 32) +
	       (uint32_t)it->real + it->small + it->flag;
}

void model_run(const struct model *model, const struct dispatch *dispatch)
{
	struct group *group = model_alloc(sizeof(*group));

	group->results = dispatch->want;
	group->size = dispatch->local[0] * dispatch->local[1] * dispatch->local[2];
	for (uint32_t number = 0; number * group->size < dispatch->items; number++) {
		memset(group->shared, 0, sizeof(group->shared));
		for (uint32_t mine = 0; mine < group->size; mine++)
			start_item(group, dispatch, number, mine);
		run_together(group, model->body);
		for_each_item(it, group)
			region_of(it, RESULT_REGION)[it->item] = result_of(it);
	}
	free(group);
}
