/* SPDX-License-Identifier: MIT */
/*
 * Random kernels that are free of races, as trees that can be both printed as OpenCL C and
 * interpreted, one work-item after another. model_forms.h has what they are made of.
 */
#ifndef HALTER_SELFTESTS_COMPILER_MODEL_H
#define HALTER_SELFTESTS_COMPILER_MODEL_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif

enum {
	MAX_GROUP = 256,
	MAX_ITEMS = 2048,
	INPUT_WORDS = 4096, /* whole pages, so that both ends can touch a guard */
	SUM_WORDS = 64,
};

/* Which local sizes the dispatches of a kernel have. */
enum sizes {
	ONE_SIZE,
	ROW_SIZES,
	ANY_SIZES
};

struct model {
	uint64_t seed;
	struct stmt *body;
	enum sizes sizes;
	bool has_offset;
	bool sees_groups; /* or else its results do not depend on the local size */
};

/* The buffers that a kernel writes. */
struct results {
	uint32_t *out, *sums;
};

struct dispatch {
	unsigned int dimensions;
	size_t offset[3], global[3], local[3];
	uint32_t items;
	uint32_t scalars[4]; /* n, w, few and edge */
	uint32_t in[INPUT_WORDS];
	size_t out_bytes;
	struct results want;
};

/* A state for each @purpose, so that no choice shifts those of another. */
uint64_t model_state(uint64_t seed, uint64_t purpose);
uint32_t model_random(uint64_t *state);
void *model_alloc(size_t size);

void model_generate(struct model *model, uint64_t seed);
void model_free(struct model *model);

/* Takes from @model whatever it can lose while @fails still holds. */
void model_reduce(struct model *model, bool (*fails)(const struct model *model));

/* The kernel "model(out, sums, in, n, w, few, edge)", which requires @width unless that is 0. */
char *model_source(const struct model *model, unsigned int width);

/* Its dispatch number @index, with the interpreter's results. */
struct dispatch *model_dispatch(const struct model *model, unsigned int index);
void dispatch_free(struct dispatch *dispatch);

/* Gives @results what a kernel finds in them. The first word of each work-item in out is 0. */
void results_start(const struct dispatch *dispatch, struct results results);

/* If they do not, it prints the first difference. */
bool results_agree(const struct dispatch *dispatch, struct results got);

#endif
