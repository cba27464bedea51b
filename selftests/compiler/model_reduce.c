// SPDX-License-Identifier: MIT
/* A kernel stays free of races without any one statement, and with an operand for an operation. */
#include "model_forms.h"

struct reducer {
	const struct model *model;
	bool (*fails)(const struct model *model);
};

static bool lift_operand(const struct reducer *reducer, struct expr **link, struct expr **operand)
{
	struct expr *expr = *link;

	if (!*operand)
		return false;
	*link = *operand;
	if (!reducer->fails(reducer->model)) {
		*link = expr;
		return false;
	}
	*operand = NULL;
	free_expr(expr);
	return true;
}

static void reduce_expr(const struct reducer *reducer, struct expr **link)
{
	if (!*link)
		return;
	while (lift_operand(reducer, link, &(*link)->a) || lift_operand(reducer, link, &(*link)->b))
		;
	reduce_expr(reducer, &(*link)->a);
	reduce_expr(reducer, &(*link)->b);
}

static void drop_statements(const struct reducer *reducer, struct stmt **link)
{
	while (*link) {
		struct stmt *stmt = *link;

		*link = stmt->next;
		if (reducer->fails(reducer->model)) {
			stmt->next = NULL;
			free_list(stmt);
			continue;
		}
		*link = stmt;
		drop_statements(reducer, &stmt->first);
		drop_statements(reducer, &stmt->second);
		link = &stmt->next;
	}
}

static void reduce_operands(const struct reducer *reducer, struct stmt *stmt)
{
	for (; stmt; stmt = stmt->next) {
		reduce_expr(reducer, &stmt->a);
		reduce_expr(reducer, &stmt->b);
		reduce_operands(reducer, stmt->first);
		reduce_operands(reducer, stmt->second);
	}
}

void model_reduce(struct model *model, bool (*fails)(const struct model *model))
{
	const struct reducer reducer = { model, fails };

	drop_statements(&reducer, &model->body);
	reduce_operands(&reducer, model->body);
	drop_statements(&reducer, &model->body);
}
