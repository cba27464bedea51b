/* SPDX-License-Identifier: MIT */
/*
 * A form is a piece of OpenCL C together with its meaning in C. In its text, capitals stand for:
 *
 *	A, B	its operands, each a uint	F, S	its first and second body
 *	V	its variable			K, L	its loop's counter and limit
 *	P	its own region of out		M	its own words of sums or shared
 *	W	the witness beside those	Z	a number of its own, for labels
 *
 * The names in the text decide where a form may stand. Any form is safe with any operands.
 */
#ifndef HALTER_SELFTESTS_COMPILER_MODEL_FORMS_H
#define HALTER_SELFTESTS_COMPILER_MODEL_FORMS_H

#include "model.h"

enum {
	VARIABLES = 3,
	MAX_DEPTH = 4, /* of statements; each level has loop counters */
	ARRAY_WORDS = 8,
	BANK_WORDS = 4, /* for each atomic form */
	WITNESS = SUM_WORDS - 1,
	REGION_WORDS = 4, /* for each work-item */
};

/* Those of the stores follow, and the last is the tail's. */
enum {
	RESULT_REGION,
	BOARD_REGION,
	FIRST_STORE_REGION
};

#define SIGNED(x) ((int32_t)(x))
#define LEAST(x, y) ((x) < (y) ? (x) : (y))
#define MOST(x, y) ((x) > (y) ? (x) : (y))
#define TABLE_ENTRY(index) ((index) * (index) * 37 % 251)

/* The members are the kernel's variables. */
struct item {
	uint32_t n, w, few, edge, items, width, rows;
	uint32_t group, size, u, g[MAX_DEPTH];
	uint32_t gx, gy, gz, x, y, item, lx, ly, mine;
	uint32_t v[VARIABLES], k[MAX_DEPTH], limit[MAX_DEPTH], s, t;
	uint32_t array[ARRAY_WORDS], quad[4];
	uint64_t wide, id;
	float real;
	uint8_t small;
	bool flag;

	const uint32_t *in;
	struct group *team;
	bool returned;
};

struct group {
	struct results results;
	uint32_t size, tile[MAX_GROUP], shared[SUM_WORDS];
	struct item items[MAX_GROUP];
};

#define for_each_item(it, group)                                                          \
	for (struct item *it = (group)->items; it < (group)->items + (group)->size; it++) \
		if (!it->returned)

enum trait {
	VARIES = 1 << 0, /* within a work-group */
	GROUPED = 1 << 1, /* it depends on the local size */
	LOCAL = 1 << 2, /* it needs a kernel with barriers */
	/* These may be leaves of an expression. */
	ID = 1 << 3,
	BOUND = 1 << 4,
	VARIABLE = 1 << 5,
	COUNTER = 1 << 6,
};

struct name {
	const char *text;
	unsigned int traits;
	size_t offset; /* in struct item, for a leaf */
	const char *bound; /* a name whose value is often among this one's */
};

extern const struct name names[];
extern const unsigned int name_count;

const struct name *find_name(const char *text, size_t length);

/* Those of all the names in @text. */
unsigned int text_traits(const char *text);

static inline uint32_t *value_of(struct item *it, const struct name *name)
{
	return (uint32_t *)((char *)it + name->offset);
}

/* What the generator makes for an operand. */
enum role {
	NONE,
	VALUE,
	INDEX,
	UNIFORM,
	TEST
};

struct stmt;

struct form {
	const char *text;
	enum role a, b;
	/* An operation's value. For a loop, whether it is entered, and whether it goes round again. */
	uint32_t (*apply)(struct item *it, const struct stmt *stmt, uint32_t a, uint32_t b);
	bool (*next)(struct item *it, const struct stmt *stmt);
};

struct forms {
	const struct form *form;
	unsigned int count;
};

#define DEFINE_APPLY(name, ...)                                                            \
	static uint32_t apply_##name(struct item *it, const struct stmt *stmt, uint32_t a, \
				     uint32_t b)                                           \
	{                                                                                  \
		return __VA_ARGS__;                                                        \
	}

#define DEFINE_FORMS(name, ...)                                    \
	static const struct form name##_forms[] = { __VA_ARGS__ }; \
	const struct forms name = { name##_forms, ARRAY_SIZE(name##_forms) }

extern const struct forms arithmetic, indices, comparisons, loads;
extern const struct forms assignments, stores, tails, atomics, loops, collectives;

/* An operation, or else a name, or else a constant. */
struct expr {
	const struct form *operation;
	struct expr *a, *b;
	const struct name *name;
	uint32_t constant;
};

enum kind {
	ACTION,
	BREAK,
	CONTINUE,
	RETURN,
	IF,
	SWITCH,
	LOOP,
	TWO_ENTRY_LOOP,
	/* Whole groups run these. */
	COLLECTIVE,
	GROUP_IF,
	GROUP_LOOP,
};

struct stmt {
	enum kind kind;
	const struct form *form;
	unsigned int variable, depth;
	unsigned int place; /* a store's region, or an atomic form's first word */
	bool is_local; /* an atomic form's memory */
	struct expr *a, *b;
	struct stmt *first, *second; /* its bodies */
	struct stmt *next;
};

static inline uint32_t *counter_of(struct item *it, const struct stmt *stmt)
{
	return &(stmt->kind >= COLLECTIVE ? it->g : it->k)[stmt->depth];
}

static inline uint32_t *region_of(const struct item *it, size_t region)
{
	return it->team->results.out + region * REGION_WORDS * it->items;
}

static inline unsigned int region_count(void)
{
	return FIRST_STORE_REGION + stores.count + 1;
}

/* The collective that makes the results of local atomics seen. */
extern const struct form *const read_shared;

void free_expr(struct expr *expr);
void free_list(struct stmt *stmt);

/* Leaves the results in dispatch->want. */
void model_run(const struct model *model, const struct dispatch *dispatch);

#endif
