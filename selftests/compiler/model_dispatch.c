// SPDX-License-Identifier: MIT
/* The sizes and arguments with which a random kernel runs, and the check of what it wrote. */
#include "model_forms.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/abi.h"

#define UNWRITTEN 0xa5

enum {
	SIZE_PURPOSE = 1,
	FIRST_DISPATCH_PURPOSE = 16
};

/* Rows, flat groups, groups that fill no vector, and a lone work-item. */
static const size_t local_sizes[][3] = {
	{ 16, 1, 1 }, { 32, 1, 1 },  { 64, 1, 1 }, { 64, 1, 1 }, { 128, 1, 1 }, { 256, 1, 1 },
	{ 48, 1, 1 }, { 16, 16, 1 }, { 32, 2, 1 }, { 16, 3, 1 }, { 16, 2, 2 },	{ 8, 8, 1 },
	{ 4, 4, 1 },  { 4, 4, 4 },   { 8, 2, 3 },  { 37, 1, 1 }, { 24, 1, 1 },	{ 100, 1, 1 },
	{ 20, 3, 1 }, { 5, 7, 1 },   { 3, 5, 2 },  { 1, 32, 1 }, { 3, 1, 1 },	{ 1, 1, 1 },
};

/* Puts the end of the range of a mask or a type inside a sub-group, often next to its edge. */
static size_t pick_offset(uint64_t *state)
{
	static const unsigned int bits[] = { 7, 8, 12, 12, 14, 16, 31, 31, 31, 32 };
	static const unsigned int edges[] = { 1, 3, 7, 15, 31, 31, 32 };
	size_t end = (size_t)1 << bits[model_random(state) % ARRAY_SIZE(bits)];

	if (model_random(state) % 2)
		return end - edges[model_random(state) % ARRAY_SIZE(edges)];
	return end - model_random(state) % 64;
}

static const size_t *pick_local_size(enum sizes sizes, uint64_t *state)
{
	const size_t *local;

	/* Most programs have rows, and their code is the quicker to compile. */
	if (sizes == ONE_SIZE && model_random(state) % 3 == 0)
		sizes = ROW_SIZES;
	do
		local = local_sizes[model_random(state) % ARRAY_SIZE(local_sizes)];
	while (sizes == ROW_SIZES && local[0] % HALTER_ROW_MULTIPLE);
	return local;
}

static void pick_range(struct dispatch *dispatch, const struct model *model, uint64_t *state)
{
	uint64_t fixed = model_state(model->seed, SIZE_PURPOSE);
	const size_t *local =
		pick_local_size(model->sizes, model->sizes == ONE_SIZE ? &fixed : state);

	dispatch->dimensions = local[2] > 1 ? 3 : local[1] > 1 ? 2 : 1;
	while (dispatch->dimensions < 3 && model_random(state) % 3 == 0)
		dispatch->dimensions++;
	dispatch->items = local[0] * local[1] * local[2];
	for (unsigned int i = 0; i < 3; i++) {
		size_t most = !i && model_random(state) % 4 == 0 ? 40 : 4;
		size_t groups = i < dispatch->dimensions ? 1 + model_random(state) % most : 1;

		while (dispatch->items * groups > MAX_ITEMS)
			groups--;
		dispatch->items *= groups;
		dispatch->local[i] = local[i];
		dispatch->global[i] = local[i] * groups;
		if (model->has_offset && i < dispatch->dimensions)
			dispatch->offset[i] = i ? model_random(state) % 4 : pick_offset(state);
	}
}

/* The forms count on these ranges. */
static void pick_arguments(struct dispatch *dispatch, uint64_t *state)
{
	size_t width = dispatch->global[0];

	dispatch->scalars[0] = model_random(state) % (dispatch->items + 1);
	dispatch->scalars[1] = 1 + model_random(state) % (model_random(state) % 2 ? width : 40);
	dispatch->scalars[2] = 1 + model_random(state) % (ARRAY_WORDS - 2);
	dispatch->scalars[3] = dispatch->offset[0] + model_random(state) % (width + 1);
	for (int i = 0; i < INPUT_WORDS; i++) {
		uint32_t shift = model_random(state) % 40;

		dispatch->in[i] = model_random(state) >> (shift < 32 ? shift : 0);
	}
}

struct dispatch *model_dispatch(const struct model *model, unsigned int index)
{
	uint64_t state = model_state(model->seed, FIRST_DISPATCH_PURPOSE + index);
	struct dispatch *dispatch = model_alloc(sizeof(*dispatch));

	pick_range(dispatch, model, &state);
	pick_arguments(dispatch, &state);
	dispatch->out_bytes = sizeof(uint32_t) * REGION_WORDS * region_count() * dispatch->items;
	dispatch->want.out = model_alloc(dispatch->out_bytes);
	dispatch->want.sums = model_alloc(SUM_WORDS * sizeof(uint32_t));
	results_start(dispatch, dispatch->want);
	model_run(model, dispatch);
	return dispatch;
}

void dispatch_free(struct dispatch *dispatch)
{
	free(dispatch->want.sums);
	free(dispatch->want.out);
	free(dispatch);
}

void results_start(const struct dispatch *dispatch, struct results results)
{
	memset(results.out, UNWRITTEN, dispatch->out_bytes);
	memset(results.out, 0, dispatch->items * sizeof(uint32_t));
	memset(results.sums, 0, SUM_WORDS * sizeof(uint32_t));
}

static bool same_words(const uint32_t *got, const uint32_t *want, size_t count, const char *what)
{
	size_t i = 0;

	if (!memcmp(got, want, count * sizeof(*got)))
		return true;
	while (got[i] == want[i])
		i++;
	printf("# %s[%zu] is %#x, not %#x\n", what, i, got[i], want[i]);
	return false;
}

bool results_agree(const struct dispatch *dispatch, struct results got)
{
	return same_words(got.out, dispatch->want.out, dispatch->out_bytes / sizeof(uint32_t),
			  "out") &&
	       same_words(got.sums, dispatch->want.sums, SUM_WORDS, "sums");
}
