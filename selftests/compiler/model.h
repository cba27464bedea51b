/* SPDX-License-Identifier: MIT */
/*
 * Random kernels that are free of races, as trees that can be both printed as OpenCL C and
 * interpreted, one work-item after another. All arithmetic is on uint.
 */
#ifndef HALTER_SELFTESTS_COMPILER_MODEL_H
#define HALTER_SELFTESTS_COMPILER_MODEL_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
	VARIABLES = 5,
	MAX_DEPTH = 4, /* of statements; each level has a loop counter */
	ARRAY_WORDS = 8, /* in a work-item's private array, and in the local and global sums */
	INPUT_WORDS = 512,
	OUTPUT_WORDS = 9 + VARIABLES, /* for each work-item */
	MAX_GROUP = 128,
};

/* What a work-item can read. Those before FIRST_VARYING are the same in a whole group. */
enum name {
	NAME_ARGUMENT,
	NAME_GROUP,
	NAME_GROUP_SIZE,
	NAME_GLOBAL_X,
	FIRST_VARYING = NAME_GLOBAL_X,
	NAME_LOCAL_X,
	NAME_LOCAL_Y,
	NAME_LOCAL, /* linear */
	NAME_ITEM, /* linear in the whole dispatch */
	NAME_VARIABLE,
	NAME_COUNTER = NAME_VARIABLE + VARIABLES,
	NAME_COUNT = NAME_COUNTER + MAX_DEPTH,
};

struct item {
	uint32_t value[NAME_COUNT];
	uint32_t array[ARRAY_WORDS];
	const uint32_t *input;
	bool returned;
};

/* In @text, A and B stand for the operands. */
struct operation {
	const char *text;
	uint32_t (*apply)(uint32_t a, uint32_t b, const struct item *item);
	bool reads_private;
};

extern const struct operation operations[];
extern const unsigned int operation_count;

/* An operation, or else a name, or else a constant. */
struct expr {
	const struct operation *operation;
	struct expr *a, *b;
	int name; /* negative for none */
	uint32_t constant;
};

enum kind {
	ASSIGN,
	SET_ARRAY,
	STORE,
	ADD_GLOBAL,
	BREAK,
	CONTINUE,
	RETURN,
	IF,
	SWITCH,
	LOOP,
	TWO_ENTRY_LOOP,
	/* These hold barriers, so whole groups run them. */
	EXCHANGE,
	FIRST_COLLECTIVE = EXCHANGE,
	ADD_LOCAL,
	GROUP_IF,
	GROUP_LOOP,
	KIND_COUNT,
};

struct stmt {
	enum kind kind;
	unsigned int choice; /* which variable, or which way to store */
	unsigned int depth;
	struct expr *a, *b;
	struct stmt *first, *second; /* its bodies */
	struct stmt *next;
};

struct dispatch {
	size_t offset[2], global[2], local[2];
	uint32_t argument;
	uint32_t input[INPUT_WORDS];
	uint32_t sums[ARRAY_WORDS];
	uint32_t *output;
};

uint32_t model_random(uint64_t *state);

struct stmt *model_generate(uint64_t *state);
void model_free(struct stmt *stmt);

/* The kernel is "model(output, sums, input, argument)", after the macro ATTRIBUTES. */
void model_print(FILE *file, const struct stmt *body);
void model_run(const struct stmt *body, struct dispatch *dispatch);

#endif
