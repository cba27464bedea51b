// SPDX-License-Identifier: MIT
#include "model_forms.h"

#include <stdlib.h>
#include <string.h>

#define LARGE_ONE_IN 40

struct generator {
	uint64_t state;
	const struct form *tail;
	int budget; /* of statements */
	unsigned int counting[2]; /* a bit for each of k0... and g0... that some loop has set */
	bool updates_shared;
};

/* Where a statement or an expression stands. */
struct scope {
	struct generator *generator;
	unsigned int depth;
	unsigned int banned; /* traits */
	bool whole_group, in_loop;
};

static const struct form controls[] = {
	[BREAK] = { "if (A) break;", TEST, NONE, NULL, NULL },
	[CONTINUE] = { "if (A) continue;", TEST, NONE, NULL, NULL },
	[RETURN] = { "if (A) return;", TEST, NONE, NULL, NULL },
	[IF] = { "if (A) {\nF} else {\nS}", TEST, NONE, NULL, NULL },
	[SWITCH] = { "switch (A % 5) {\ncase 0: case 3: {\nF}\ncase 1: {\nS} break;\ncase 4: V++; }",
		     VALUE, NONE, NULL, NULL },
	[TWO_ENTRY_LOOP] = { "s = A; K = B & few & 3; if (s) goto sZ;\n"
			     "fZ: {\nF}\nsZ: {\nS}\nif (K--) goto fZ;",
			     TEST, VALUE, NULL, NULL },
	[GROUP_IF] = { "if (A) {\nF} else {\nS}", TEST, NONE, NULL, NULL },
};

uint64_t model_state(uint64_t seed, uint64_t purpose)
{
	uint64_t state = (seed << 16 | purpose) * 0x9e3779b97f4a7c15;

	state = (state ^ state >> 31) * 0xbf58476d1ce4e5b9;
	return state ^ state >> 29;
}

uint32_t model_random(uint64_t *state)
{
	*state = *state * 6364136223846793005u + 1442695040888963407u;
	return *state >> 32;
}

void *model_alloc(size_t size)
{
	void *memory = calloc(1, size);

	if (!memory)
		abort();
	return memory;
}

static uint32_t roll(struct scope scope, uint32_t sides)
{
	return model_random(&scope.generator->state) % sides;
}

static const struct form *pick_form(struct scope scope, const struct forms *forms)
{
	const struct form *form;

	do
		form = &forms->form[roll(scope, forms->count)];
	while (text_traits(form->text) & scope.banned);
	return form;
}

static bool is_idle_counter(struct scope scope, const struct name *name)
{
	return name->traits & COUNTER &&
	       !(scope.generator->counting[name->text[0] == 'g'] & 1 << (name->text[1] - '0'));
}

static struct expr *new_leaf(struct scope scope, enum role role)
{
	static const uint32_t edges[] = { 15, 16, 31, 255, 250, 120, 0x7ffffff9, -9, -1, -16 };
	unsigned int wanted = (roll(scope, 4) == 0) == (role == INDEX) ? VARIABLE : ID;
	struct expr *expr = model_alloc(sizeof(*expr));

	if (scope.banned & VARIES) {
		wanted = BOUND;
		if (roll(scope, 4) == 0) {
			expr->constant = roll(scope, 3) ? roll(scope, 9) :
							  edges[roll(scope, ARRAY_SIZE(edges))];
			return expr;
		}
	}
	do
		expr->name = &names[roll(scope, name_count)];
	while (!(expr->name->traits & wanted) || expr->name->traits & scope.banned ||
	       is_idle_counter(scope, expr->name));
	return expr;
}

static const struct forms *pick_operations(struct scope scope, enum role role)
{
	static const struct forms *const values[] = {
		&arithmetic, &arithmetic, &arithmetic, &loads,
		&loads,	     &loads,	  &indices,    &comparisons,
	};

	if (role == TEST)
		return &comparisons;
	if (role == INDEX && roll(scope, 8))
		return &indices;
	return values[roll(scope, ARRAY_SIZE(values))];
}

/* A bound that falls among the values of an id parts the lanes of a sub-group. */
static void match_bound(struct expr *comparison)
{
	const struct expr *id = comparison->a;

	while (id && id->operation)
		id = id->a;
	if (!id || !id->name || !id->name->bound || !comparison->b)
		return;
	free_expr(comparison->b);
	comparison->b = model_alloc(sizeof(*comparison->b));
	comparison->b->name = find_name(id->name->bound, strlen(id->name->bound));
}

static struct expr *new_expr(struct scope scope, enum role role, unsigned int height)
{
	const struct forms *forms;
	struct expr *expr;

	if (role == NONE)
		return NULL;
	if (role == UNIFORM || roll(scope, 10) == 0)
		scope.banned |= VARIES;
	if (!height && role != TEST)
		return new_leaf(scope, role);
	forms = pick_operations(scope, role);
	expr = model_alloc(sizeof(*expr));
	expr->operation = pick_form(scope, forms);
	if (strchr(expr->operation->text, 'A'))
		expr->a = new_expr(scope, roll(scope, 6) ? expr->operation->a : VALUE,
				   roll(scope, height + 1) ? height - 1 : 0);
	if (strchr(expr->operation->text, 'B'))
		expr->b = new_expr(scope, roll(scope, 3) ? expr->operation->b : UNIFORM,
				   height ? roll(scope, height) : 0);
	if (forms == &comparisons && roll(scope, 4))
		match_bound(expr);
	return expr;
}

static enum kind pick_kind(struct scope scope)
{
	static const enum kind kinds[] = {
		ACTION,	    ACTION,	ACTION,	    ACTION,	ACTION,	    ACTION,
		ACTION,	    ACTION,	ACTION,	    ACTION,	BREAK,	    BREAK,
		CONTINUE,   RETURN,	IF,	    IF,		IF,	    IF,
		SWITCH,	    LOOP,	LOOP,	    LOOP,	LOOP,	    TWO_ENTRY_LOOP,
		COLLECTIVE, COLLECTIVE, COLLECTIVE, COLLECTIVE, COLLECTIVE, COLLECTIVE,
		COLLECTIVE, COLLECTIVE, GROUP_IF,   GROUP_LOOP, GROUP_LOOP, GROUP_LOOP,
	};

	for (;;) {
		enum kind kind = kinds[roll(scope, ARRAY_SIZE(kinds))];

		if ((kind >= COLLECTIVE && !scope.whole_group) ||
		    ((kind == BREAK || kind == CONTINUE) && !scope.in_loop) ||
		    (kind >= IF && scope.depth == MAX_DEPTH))
			continue;
		if (kind < IF || kind == COLLECTIVE || scope.generator->budget > 0)
			return kind;
	}
}

static void pick_action(struct scope scope, struct stmt *stmt)
{
	unsigned int choice = roll(scope, 16);

	if (choice < 9) {
		stmt->form = pick_form(scope, &assignments);
	} else if (choice < 13) {
		stmt->form = pick_form(scope, &stores);
		stmt->place = FIRST_STORE_REGION + (stmt->form - stores.form);
	} else if (choice < 14) {
		stmt->form = scope.generator->tail;
		stmt->place = region_count();
	} else {
		stmt->form = pick_form(scope, &atomics);
		stmt->place = BANK_WORDS * (stmt->form - atomics.form);
		stmt->is_local = !(scope.banned & LOCAL) && roll(scope, 4);
		scope.generator->updates_shared |= stmt->is_local;
	}
}

static void fill_head(struct scope scope, struct stmt *stmt)
{
	if (stmt->kind > COLLECTIVE)
		scope.banned |= VARIES;
	if (stmt->kind == ACTION)
		pick_action(scope, stmt);
	else if (stmt->kind == LOOP || stmt->kind == GROUP_LOOP)
		stmt->form = pick_form(scope, &loops);
	else if (stmt->kind == COLLECTIVE)
		stmt->form = pick_form(scope, &collectives);
	else
		stmt->form = &controls[stmt->kind];
	stmt->depth = scope.depth;
	stmt->variable = roll(scope, VARIABLES);
	stmt->a = new_expr(scope, stmt->form->a, roll(scope, 2) + (stmt->form->a == VALUE));
	stmt->b = new_expr(scope, stmt->form->b, roll(scope, 2) + (stmt->form->b == VALUE));
	if (strchr(stmt->form->text, 'K'))
		scope.generator->counting[stmt->kind >= COLLECTIVE] |= 1 << stmt->depth;
}

static struct stmt *new_list(struct scope scope, unsigned int count);

static struct stmt *new_statement(struct scope scope)
{
	struct stmt *stmt = model_alloc(sizeof(*stmt));

	scope.generator->budget--;
	stmt->kind = pick_kind(scope);
	fill_head(scope, stmt);
	scope.depth++;
	scope.whole_group = stmt->kind > COLLECTIVE;
	if (stmt->kind != IF)
		scope.in_loop = stmt->kind == LOOP;
	if (strchr(stmt->form->text, 'F'))
		stmt->first = new_list(scope, 1 + roll(scope, 3));
	if (strchr(stmt->form->text, 'S') && scope.generator->budget > 0)
		stmt->second = new_list(scope, roll(scope, 3));
	return stmt;
}

/* It has at least one statement and at most @count, if that is not 0. */
static struct stmt *new_list(struct scope scope, unsigned int count)
{
	struct stmt *stmt = count ? new_statement(scope) : NULL;

	if (stmt && scope.generator->budget > 0)
		stmt->next = new_list(scope, count - 1);
	return stmt;
}

static void append_read_shared(struct stmt **link)
{
	while (*link)
		link = &(*link)->next;
	*link = model_alloc(sizeof(**link));
	(*link)->kind = COLLECTIVE;
	(*link)->form = read_shared;
}

void model_generate(struct model *model, uint64_t seed)
{
	static const enum sizes sizes[] = { ONE_SIZE, ONE_SIZE,	 ONE_SIZE, ONE_SIZE,
					    ONE_SIZE, ROW_SIZES, ANY_SIZES };
	struct generator generator = { .state = model_state(seed, 0) };
	struct scope scope = { .generator = &generator };

	model->seed = seed;
	model->sizes = sizes[roll(scope, ARRAY_SIZE(sizes))];
	model->has_offset = roll(scope, 3);
	scope.whole_group = roll(scope, 3) == 0;
	model->sees_groups = scope.whole_group || roll(scope, 2);
	scope.banned = (scope.whole_group ? 0 : LOCAL) | (model->sees_groups ? 0 : GROUPED);
	generator.tail = pick_form(scope, &tails);
	generator.budget =
		(int)(roll(scope, LARGE_ONE_IN) ? 2 + roll(scope, 4) : 8 + roll(scope, 16));
	model->body = new_list(scope, generator.budget);
	if (generator.updates_shared)
		append_read_shared(&model->body);
}

void free_expr(struct expr *expr)
{
	if (!expr)
		return;
	free_expr(expr->a);
	free_expr(expr->b);
	free(expr);
}

void free_list(struct stmt *stmt)
{
	if (!stmt)
		return;
	free_expr(stmt->a);
	free_expr(stmt->b);
	free_list(stmt->first);
	free_list(stmt->second);
	free_list(stmt->next);
	free(stmt);
}

void model_free(struct model *model)
{
	free_list(model->body);
}
