// SPDX-License-Identifier: MIT
/* Loads, stores and copies move the right bytes through every address space, and no others. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "front_end.h"
#include "harness.h"

#define ITEMS 16
#define AREA 16384 /* bytes of input, and of output for each move */
#define MAX_MOVES (6 * TYPES)

/* Asynchronous copies take this many elements, which the work-items cannot share evenly. */
#define COUNT 37
#define STRIDE 3

static const int widths[] = { 1, 2, 3, 4, 8, 16 };

static const char prologue[] =
	"#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
	"#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
	"#define RELAY(T, skip, load, store) { \\\n"
	"	long16 own[3]; \\\n"
	"	global T *to = (global T *)out + skip; \\\n"
	"	store(load(i, (constant T *)in + skip), 1, (private T *)own + skip); \\\n"
	"	store(load(1, (private T *)own + skip), i, (local T *)shared + skip); \\\n"
	"	store(load(i, (local T *)shared + skip), i, to); \\\n"
	"	barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); \\\n"
	"	store(load(i, to), i + 16, to); \\\n"
	"}\n"
	"#define COPY(T, count, stride, inwards, outwards) { \\\n"
	"	global T *from = (global T *)source, *to = (global T *)out; \\\n"
	"	local T *stage = (local T *)shared; \\\n"
	"	prefetch(from, count); \\\n"
	"	event_t event = inwards(stage, from, count, stride, 0); \\\n"
	"	wait_group_events(1, &event); \\\n"
	"	event = outwards(to, stage, count, stride, 0); \\\n"
	"	wait_group_events(1, &event); \\\n"
	"}\n"
	"#define PLAIN(to, from, count, stride, event) async_work_group_copy(to, from, count, event)\n"
	"#define STRIDED async_work_group_strided_copy\n"
	"kernel void run(constant char *in, global char *source, global char *out) {\n"
	"	local long16 shared[64];\n"
	"	size_t i = get_local_id(0) + get_local_size(0) * get_local_id(1);\n";

FIXTURE(moves)
{
	struct rig rig;
	FILE *source;
	char *text;
	size_t text_size;
	unsigned char input[AREA];
	unsigned char(*expected)[AREA];
	unsigned char(*output)[AREA];
	char names[MAX_MOVES][96];
	int count;
};

FIXTURE_SETUP(moves)
{
	unsigned short seed[3] = { 1, 2, 3 };

	rig_open(&self->rig, 0);
	self->source = open_memstream(&self->text, &self->text_size);
	self->expected = calloc(MAX_MOVES, AREA);
	self->output = calloc(MAX_MOVES, AREA);
	ASSERT_TRUE(self->source && self->expected && self->output);
	fputs(prologue, self->source);
	/* No zero, and no NaN in any type. */
	for (int i = 0; i < AREA; i++)
		self->input[i] = 1 + nrand48(seed) % 0x7b;
}

FIXTURE_TEARDOWN(moves)
{
	free(self->output);
	free(self->expected);
	free(self->text);
	rig_close(&self->rig);
}

/* Adds a statement that fills the next area of output, and returns what that should then hold. */
#define ADD_MOVE(self, ...) \
	(snprintf(self->names[self->count], sizeof(self->names[0]), __VA_ARGS__), add_named(self))

static unsigned char *add_named(FIXTURE_DATA(moves) * self)
{
	fprintf(self->source, "%s\nout += %d;\n", self->names[self->count], AREA);
	return self->expected[self->count++];
}

/* Returns how many moves went wrong. */
static int run_moves(FIXTURE_DATA(moves) * self)
{
	const size_t size[] = { ITEMS / 2, 2 };
	cl_mem in = rig_buffer(&self->rig, AREA, self->input);
	cl_mem out = rig_buffer(&self->rig, self->count * AREA, NULL);
	cl_kernel kernel;
	int wrong = 0;

	fputs("}\n", self->source);
	fclose(self->source);
	kernel = build_kernel(&self->rig, self->text, "run");
	SET_ARG(kernel, 0, in);
	SET_ARG(kernel, 1, in);
	SET_ARG(kernel, 2, out);
	rig_launch(&self->rig, kernel, 2, NULL, size, size);
	rig_read(&self->rig, out, self->output, self->count * AREA);

	for (int i = 0; i < self->count; i++) {
		if (memcmp(self->output[i], self->expected[i], AREA) != 0) {
			printf("# wrong: %s\n", self->names[i]);
			wrong++;
		}
	}
	return wrong;
}

/* Each work-item's vector appears twice. @stride is in elements, as is @skip, which misaligns. */
static void add_relay(FIXTURE_DATA(moves) * self, const char *type, size_t bytes, const char *infix,
		      int width, int stride, int skip)
{
	unsigned char *expected =
		ADD_MOVE(self, "RELAY(%s, %d, vload%s%.0d, vstore%s%.0d)", type, skip, infix,
			 width > 1 ? width : 0, infix, width > 1 ? width : 0);

	for (size_t i = 0; i < 2 * ITEMS; i++)
		memcpy(expected + (skip + i * stride) * bytes,
		       self->input + (skip + i % ITEMS * stride) * bytes, width * bytes);
}

TEST_F(moves, vectors)
{
	for (int id = CHAR; id < TYPES; id++) {
		for (int i = 1; i < 6; i++) {
			if (long_run() || i == 1 + id % 5)
				add_relay(self, types[id].name, types[id].bits / 8, "", widths[i],
					  widths[i], 1);
		}
	}
	EXPECT_EQ(0, run_moves(self));
}

TEST_F(moves, halves)
{
	for (int i = 0; i < (long_run() ? 6 : 3); i++) {
		int width = widths[i], stride = width == 3 ? 4 : width;

		add_relay(self, "half", 2, "_half", width, width, 1);
		if (width > 1)
			add_relay(self, "half", 2, "a_half", width, stride, stride);
	}
	EXPECT_EQ(0, run_moves(self));
}

static void add_copy(FIXTURE_DATA(moves) * self, const struct type *type, int width, bool gather)
{
	size_t bytes = type->bits / 8 * (width == 3 ? 4 : width);
	unsigned char *expected =
		ADD_MOVE(self, "COPY(%s%.0d, %d, %d, %s)", type->name, width > 1 ? width : 0, COUNT,
			 STRIDE, gather ? "STRIDED, PLAIN" : "PLAIN, STRIDED");

	for (size_t i = 0; i < COUNT; i++)
		memcpy(expected + i * (gather ? 1 : STRIDE) * bytes,
		       self->input + i * (gather ? STRIDE : 1) * bytes, bytes);
}

TEST_F(moves, async_copies)
{
	for (int id = CHAR; id < TYPES; id++) {
		for (int i = 0; i < 6; i++) {
			if (long_run() || i == id % 6)
				add_copy(self, &types[id], widths[i], (id + i) / 2 % 2);
		}
	}
	EXPECT_EQ(0, run_moves(self));
}

TEST_HARNESS_MAIN
