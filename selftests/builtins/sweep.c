// SPDX-License-Identifier: MIT
#include <assert.h>
#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "front_end.h"
#include "inputs.h"
#include "sweep.h"

#define GROUP_SIZE 16
#define MAX_WIDTH 16
#define MAX_CALLS 128 /* for one type and width */
#define BATCH_ELEMENTS 384 /* the sum of the widths of one kernel's calls */
#define REPORTS_PER_CALL 3

enum {
	X,
	Y,
	Z,
	N,
	INPUTS
};

struct call {
	char *text; /* NULL if this run leaves it out */
	const struct type *type;
	size_t offset; /* of its results */
	size_t errors;
};

/* The calls for one type and width. */
struct block {
	const struct type *type;
	int width;
	struct call calls[MAX_CALLS];
	int count;
};

struct sweep_state {
	struct rig rig;
	sweep_fn *calls;
	int one_in;
	unsigned short seed[3]; /* of the choice of vector forms */
	int wrong;

	/* Each input has this many elements, and a call of any width covers them all. */
	size_t elements;
	char *inputs;
	cl_mem input_buffer;
	cl_mem scratch_buffer;

	/* The batch: what the next kernel will run. */
	struct block blocks[TYPES * 6];
	int block_count;
	int weight;
	size_t result_bytes;
	char *results; /* NULL until it has run */

	struct block *block;
	int position;
	bool on_gpu;
};

bool long_run(void)
{
	const char *value = getenv("BUILTINS_LONG");

	return value && *value;
}

static size_t input_offset(const struct sweep_state *state, const struct type *type, int input)
{
	return ((type - types) * INPUTS + input) * state->elements * sizeof(cl_long);
}

static void *input_of(const struct sweep_state *state, const struct type *type, int input)
{
	return state->inputs + input_offset(state, type, input);
}

long double sweep_lane(const struct sweep *s, const void *array, int lane)
{
	return load_number(s->type, array, s->item * s->width + lane);
}

bool sweep_learning(const struct sweep *s)
{
	return !s->state->results;
}

void sweep_learn(struct sweep *s, const struct expectation *expected, const char *format, ...)
{
	struct sweep_state *state = s->state;
	int position = state->block->count++;
	struct call *call;
	va_list args;

	assert(position < MAX_CALLS);
	if (s->width > 1 && nrand48(state->seed) % state->one_in)
		return;
	if (expected->type == &types[HALF] && state->on_gpu)
		return;

	call = &state->block->calls[position];
	va_start(args, format);
	if (vasprintf(&call->text, format, args) < 0)
		abort();
	va_end(args);
	call->type = expected->type ?: s->type;
	call->offset = state->result_bytes;
	state->result_bytes += state->elements * call->type->bits / 8;
	state->weight += s->width;
}

bool sweep_next(struct sweep *s)
{
	return s->state->block->calls[s->state->position++].text;
}

static bool is_close(const struct type *type, long double got, const struct expectation *expected)
{
	long double want = expected->value;
	/* Halter promises more for half than the specification asks. */
	double ulps = type == &types[HALF] ? fmin(expected->ulps, 1) : expected->ulps;
	long double rounded;

	if (!type->precision)
		return got == want;
	if (isnan(want) || isnan(got))
		return isnan(want) && isnan(got);

	rounded = round_to(type, want, TO_NEAREST);
	if (got == rounded)
		return signbit(got) == signbit(rounded) || expected->any_zero;
	if (isinf(want) || (!expected->slack && (want == 0 || !expected->ulps)))
		return false;
	return fabsl(got - want) <= ulps * ulp(type, want) + expected->slack;
}

static bool may_be_flushed(const struct sweep *s, long double want)
{
	const long double values[] = { want, sweep_lane(s, s->xs, s->lane),
				       sweep_lane(s, s->ys, s->lane) };

	for (int i = 0; i < 3 && s->on_gpu && s->type == &types[FLOAT]; i++)
		if (values[i] != 0 && fabsl(values[i]) < FLT_MIN)
			return true;
	return false;
}

void sweep_compare(struct sweep *s, const struct expectation *expected)
{
	struct sweep_state *state = s->state;
	struct call *call = &state->block->calls[state->position - 1];
	long double got = load_number(call->type, state->results + call->offset,
				      s->item * s->width + s->lane);

	if (expected->unless || is_close(call->type, got, expected) ||
	    may_be_flushed(s, expected->value))
		return;
	if (!call->errors)
		state->wrong++;
	if (call->errors++ >= REPORTS_PER_CALL)
		return;
	printf("# %s, %s of width %d: got %.20Lg, not %.20Lg, for x = %.20Lg, y = %.20Lg, z = %.20Lg, n = %d\n",
	       call->text, s->type->name, s->width, got, expected->value,
	       sweep_lane(s, s->xs, s->lane), sweep_lane(s, s->ys, s->lane),
	       sweep_lane(s, input_of(state, s->type, Z), s->lane), s->n);
}

/* Prints with each # replaced by the block's width. */
static __attribute__((format(printf, 3, 4))) void emit(FILE *source, const struct block *block,
						       const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		abort();
	va_end(args);
	for (const char *c = text; *c; c++) {
		if (*c != '#')
			fputc(*c, source);
		else if (block->width > 1)
			fprintf(source, "%d", block->width);
	}
	free(text);
}

static void emit_call(FILE *source, const struct block *block, const struct call *call)
{
	const char *type = call->type->name;

	emit(source, block,
	     "{ %s# out; global %s# *g = (global void *)my_global; local %s# *l = (local void *)my_local;\n"
	     "  store#((%s#)((%s)), i, (global %s *)(results + %zu)); }\n",
	     type, type, type, type, call->text, type, call->offset);
}

static void emit_block(FILE *source, const struct sweep_state *state, const struct block *block)
{
	const struct type *type = block->type;

	emit(source, block,
	     "if (i < %zu) {\n"
	     "typedef %s T; typedef %s# V;\n"
	     "global T *xs = (global T *)(inputs + %zu), *ys = (global T *)(inputs + %zu);\n"
	     "V x = load#(i, xs), y = load#(i, ys), z = load#(i, (global T *)(inputs + %zu));\n"
	     "int# n = load#(i, (global int *)(inputs + %zu));\n",
	     state->elements / block->width, type->name, type->name, input_offset(state, type, X),
	     input_offset(state, type, Y), input_offset(state, type, Z),
	     input_offset(state, type, N));
	for (int i = 0; i < block->count; i++) {
		if (block->calls[i].text)
			emit_call(source, block, &block->calls[i]);
	}
	fputs("}\n", source);
}

static char *batch_source(const struct sweep_state *state)
{
	size_t size;
	char *text;
	FILE *source = open_memstream(&text, &size);

	assert(source);
	fprintf(source,
		"#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
		"#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
		"#define load(i, p) (p)[i]\n"
		"#define store(value, i, p) (p)[i] = (value)\n"
		"kernel void run(global char *inputs, global char *results, global long16 *scratch) {\n"
		"local long16 shared[%d];\n"
		"size_t i = get_global_id(0);\n"
		"global long16 *my_global = scratch + i;\n"
		"local long16 *my_local = shared + get_local_id(0);\n",
		GROUP_SIZE);
	for (int width = 2; width <= MAX_WIDTH; width++)
		fprintf(source, "#define load%d vload%d\n#define store%d vstore%d\n", width, width,
			width, width);
	for (int i = 0; i < state->block_count; i++)
		emit_block(source, state, &state->blocks[i]);
	fputs("}\n", source);
	fclose(source);
	return text;
}

static struct sweep enter_block(struct sweep_state *state, struct block *block)
{
	state->block = block;
	return (struct sweep){
		.type = block->type,
		.width = block->width,
		.on_gpu = state->on_gpu,
		.xs = input_of(state, block->type, X),
		.ys = input_of(state, block->type, Y),
		.state = state,
	};
}

static void check_block(struct sweep_state *state, struct block *block)
{
	struct sweep s = enter_block(state, block);
	const void *zs = input_of(state, s.type, Z);
	const int *ns = input_of(state, s.type, N);

	for (size_t i = 0; i < state->elements; i++) {
		s.item = i / s.width;
		s.lane = i % s.width;
		s.n = ns[i];
		state->position = 0;
		state->calls(&s, load_number(s.type, s.xs, i), load_number(s.type, s.ys, i),
			     load_number(s.type, zs, i));
		assert(state->position == block->count);
	}
	for (int i = 0; i < block->count; i++)
		free(block->calls[i].text);
}

static void run_batch(struct sweep_state *state)
{
	struct rig *rig = &state->rig;
	char *source = batch_source(state);
	cl_kernel kernel = build_kernel(rig, source, "run");
	cl_int status;
	cl_mem results = clCreateBuffer(rig->context, 0, state->result_bytes, NULL, &status);

	CHECK(status);
	SET_ARG(kernel, 0, state->input_buffer);
	SET_ARG(kernel, 1, results);
	SET_ARG(kernel, 2, state->scratch_buffer);
	rig_run(rig, kernel, state->elements, GROUP_SIZE);

	state->results = clEnqueueMapBuffer(rig->queue, results, CL_TRUE, CL_MAP_READ, 0,
					    state->result_bytes, 0, NULL, NULL, &status);
	CHECK(status);
	for (int i = 0; i < state->block_count; i++)
		check_block(state, &state->blocks[i]);
	CHECK(clEnqueueUnmapMemObject(rig->queue, results, state->results, 0, NULL, NULL));
	CHECK(clReleaseMemObject(results));
	free(source);

	state->results = NULL;
	state->result_bytes = 0;
	state->block_count = 0;
	state->weight = 0;
}

static void add_block(struct sweep_state *state, const struct type *type, int width)
{
	struct block *block = &state->blocks[state->block_count];
	int weight = state->weight;
	struct sweep s;

	*block = (struct block){ .type = type, .width = width };
	s = enter_block(state, block);
	state->calls(&s, 1, 1, 1);
	if (state->weight > weight)
		state->block_count++;
}

static void upload_inputs(struct sweep_state *state, unsigned int set)
{
	size_t size = input_offset(state, &types[TYPES], X);

	state->inputs = calloc(1, size);
	assert(state->inputs);
	for (const struct type *type = types; type < &types[TYPES]; type++) {
		if (set & ONLY(type - types))
			make_inputs(type, state->elements, input_of(state, type, X),
				    input_of(state, type, Y), input_of(state, type, Z),
				    input_of(state, type, N));
	}
	state->input_buffer = rig_buffer(&state->rig, size, state->inputs);
	state->scratch_buffer = rig_buffer(&state->rig, state->elements * sizeof(cl_long16), NULL);
}

int sweep(sweep_fn *calls, unsigned int set, int one_in)
{
	static const int widths[] = { 1, 2, 3, 4, 8, MAX_WIDTH };
	struct sweep_state *state = calloc(1, sizeof(*state));
	int wrong;

	assert(state);
	state->calls = calls;
	state->one_in = long_run() ? 1 : one_in;
	state->elements = (long_run() ? 24 : 3) * EDGE_PAIRS / 2;
	rig_open(&state->rig, 0);
	state->on_gpu = rig_is_on_gpu(&state->rig);
	upload_inputs(state, set);
	if (state->on_gpu)
		set &= ~ONLY(HALF);

	for (int id = CHAR; id < TYPES; id++) {
		for (size_t i = 0; set & ONLY(id) && i < sizeof(widths) / sizeof(*widths); i++) {
			if (state->weight >= BATCH_ELEMENTS)
				run_batch(state);
			add_block(state, &types[id], widths[i]);
		}
	}
	if (state->weight)
		run_batch(state);

	wrong = state->wrong;
	rig_close(&state->rig);
	free(state->inputs);
	free(state);
	return wrong;
}
