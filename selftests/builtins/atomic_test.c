// SPDX-License-Identifier: MIT
/*
 * Every work-item updates one word and keeps the value that it replaced. The updates were atomic
 * if they form one chain from the word's first value to its last.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "front_end.h"
#include "kselftest_harness.h"
#include "number.h"

#define ITEMS 256
#define GROUP_SIZE 64
#define FIRST 0x40f0a5c340f0a5c3

enum operation {
	ADD,
	SUB,
	MIN,
	MAX,
	AND,
	OR,
	XOR,
	SET,
	INC,
	DEC
};

/* Of an object. OpenCL C 1.x has no generic pointers, and its atomic_ functions take 32 bits. */
enum trait {
	NAMED = 1,
	NARROW = 2,
	INTEGER = 4,
	COMPARABLE = 8,
};

#define ATOM (NAMED | INTEGER)
#define ATOMIC (NAMED | INTEGER | NARROW)

struct update {
	const char *call; /* on p, or on a as an atomic type, with the value v */
	enum operation operation;
	unsigned int needs;
};

/* clang-format off */
#define KEYED(key, operation, needs)						\
	{ "atomic_" key "(p, v)", operation, ATOMIC },				\
	{ "atom_" key "(p, v)", operation, ATOM },				\
	{ "atomic_fetch_" key "(a, v)", operation, needs }
/* clang-format on */

static const struct update updates[] = {
	KEYED("add", ADD, 0),
	KEYED("sub", SUB, 0),
	KEYED("min", MIN, 0),
	KEYED("max", MAX, 0),
	KEYED("and", AND, INTEGER),
	KEYED("or", OR, INTEGER),
	KEYED("xor", XOR, INTEGER),
	{ "atomic_fetch_add_explicit(a, v, RELAXED, SCOPE)", ADD, 0 },
	{ "atomic_fetch_max_explicit(a, v, memory_order_acquire)", MAX, 0 },
	{ "atomic_inc(p)", INC, ATOMIC },
	{ "atom_inc(p)", INC, ATOM },
	{ "atomic_dec(p)", DEC, ATOMIC },
	{ "atom_dec(p)", DEC, ATOM },
	{ "atomic_xchg(p, v)", SET, NAMED | NARROW },
	{ "atom_xchg(p, v)", SET, ATOM },
	{ "atomic_exchange(a, v)", SET, 0 },
	{ "atomic_exchange_explicit(a, v, memory_order_acq_rel, memory_scope_all_devices)", SET,
	  0 },
	{ "ADD_BY(atomic_cmpxchg)", ADD, ATOMIC },
	{ "ADD_BY(atom_cmpxchg)", ADD, ATOM },
	{ "ADD_WHILE_NOT(atomic_compare_exchange_strong(a, &seen, seen + v))", ADD, COMPARABLE },
	{ "ADD_WHILE_NOT(atomic_compare_exchange_weak_explicit(a, &seen, seen + v, RELAXED, RELAXED))",
	  ADD, COMPARABLE },
};

#define UPDATES (sizeof(updates) / sizeof(updates[0]))

#define NAMES                                    \
	"#define RELAXED memory_order_relaxed\n" \
	"#define SCOPE memory_scope_work_group\n"

static const char prologue[] = NAMES
	"#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
	"#define ADD_BY(swap) ({ T seen = 0, guess; \\\n"
	"	do guess = seen, seen = swap(p, guess, (T)(guess + v)); while (seen != guess); \\\n"
	"	seen; })\n"
	"#define ADD_WHILE_NOT(swap) ({ T seen = atomic_load(a); while (!swap); seen; })\n"
	"kernel void run(global T *values, global T *old, global T *last) {\n"
	"	local T shared[UPDATES];\n"
	"	size_t i = get_global_id(0), slot = get_local_id(0);\n"
	"	T v = values[i];\n"
	"	volatile SPACE T *p = WORDS;\n"
	"	if (IS_LOCAL && slot < UPDATES)\n"
	"		atomic_store((local ATOMIC *)shared + slot, last[slot]);\n"
	"	barrier(CLK_LOCAL_MEM_FENCE);\n"
	"#define a ((volatile SPACE ATOMIC *)p)\n";

static const char epilogue[] = "	barrier(CLK_LOCAL_MEM_FENCE);\n"
			       "	if (IS_LOCAL && slot < UPDATES)\n"
			       "		last[slot] = shared[slot];\n"
			       "}\n";

/* The numbers of a floating type are small and whole, so that their sums are exact. */
static long double apply(const struct type *type, enum operation operation, __int128_t old,
			 __int128_t value)
{
	const __int128_t results[] = {
		[ADD] = old + value,
		[SUB] = old - value,
		[MIN] = value < old ? value : old,
		[MAX] = value < old ? old : value,
		[AND] = old & value,
		[OR] = old | value,
		[XOR] = old ^ value,
		[SET] = value,
		[INC] = old + 1,
		[DEC] = old - 1,
	};

	return wrap(type, results[operation]);
}

static long double first_value(const struct type *type)
{
	return type->precision ? 1 : wrap(type, FIRST);
}

static int compare_numbers(const void *a, const void *b)
{
	long double x = *(const long double *)a, y = *(const long double *)b;

	return (x > y) - (x < y);
}

FIXTURE(atomics)
{
	struct rig rig;
	const struct type *type;
	size_t items;
	/* Arrays of that type. */
	uint64_t values[ITEMS], old[UPDATES * ITEMS], last[UPDATES];
};

FIXTURE_VARIANT(atomics)
{
	enum type_id type;
	const char *space;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(atomics, global_int) { INT, "global" };
FIXTURE_VARIANT_ADD(atomics, local_uint) { UINT, "local" };
FIXTURE_VARIANT_ADD(atomics, generic_uint) { UINT, "generic" };
FIXTURE_VARIANT_ADD(atomics, local_long) { LONG, "local" };
FIXTURE_VARIANT_ADD(atomics, global_ulong) { ULONG, "global" };
FIXTURE_VARIANT_ADD(atomics, local_half) { HALF, "local" };
FIXTURE_VARIANT_ADD(atomics, global_float) { FLOAT, "global" };
FIXTURE_VARIANT_ADD(atomics, generic_double) { DOUBLE, "generic" };
/* clang-format on */

static bool is_local(const FIXTURE_VARIANT(atomics) * variant)
{
	return !strcmp(variant->space, "local");
}

FIXTURE_SETUP(atomics)
{
	const struct type *type = &types[variant->type];
	unsigned short seed[3] = { 1, 2, 3 };

	rig_open(&self->rig, 0);
	self->type = type;
	self->items = is_local(variant) ? GROUP_SIZE : ITEMS;
	for (size_t i = 0; i < ITEMS; i++) {
		__int128_t random = (__int128_t)jrand48(seed) * FIRST;

		store_number(type, self->values, i, type->precision ? random % 8 : random);
	}
	for (size_t i = 0; i < UPDATES; i++)
		store_number(type, self->last, i, first_value(type));
}

FIXTURE_TEARDOWN(atomics)
{
	rig_close(&self->rig);
}

/* In a chain each value that is written is read once, by the next update or at the end. */
static bool is_chain(FIXTURE_DATA(atomics) * self, size_t update)
{
	const struct type *type = self->type;
	enum operation operation = updates[update].operation;
	long double in_order = first_value(type), last = load_number(type, self->last, update);
	long double written[ITEMS + 1] = { in_order }, read[ITEMS + 1] = { last };

	for (size_t i = 0; i < self->items; i++) {
		long double value = load_number(type, self->values, i);

		read[i + 1] = load_number(type, self->old, update * ITEMS + i);
		written[i + 1] = apply(type, operation, read[i + 1], value);
		in_order = apply(type, operation, in_order, value);
	}
	qsort(written, self->items + 1, sizeof(*written), compare_numbers);
	qsort(read, self->items + 1, sizeof(*read), compare_numbers);
	for (size_t i = 0; i <= self->items; i++)
		if (written[i] != read[i])
			return false;
	return operation == SET || last == in_order;
}

static bool exists(const FIXTURE_VARIANT(atomics) * variant, const struct update *update)
{
	const struct type *type = &types[variant->type];
	/* SPIR-V compares and exchanges only integers. */
	bool comparable = through_spirv() ? !type->precision : variant->type != HALF;
	unsigned int traits = (strcmp(variant->space, "generic") ? NAMED : 0) |
			      (type->bits == 32 ? NARROW : 0) | (type->precision ? 0 : INTEGER) |
			      (comparable ? COMPARABLE : 0);

	return !(update->needs & ~traits);
}

static cl_kernel build_updates(struct rig *rig, const FIXTURE_VARIANT(atomics) * variant)
{
	const char *type = types[variant->type].name;
	char source[8192] = "";
	FILE *text = fmemopen(source, sizeof(source), "w");

	fprintf(text, "#define T %s\n#define ATOMIC atomic_%s\n#define IS_LOCAL %d\n", type, type,
		is_local(variant));
	fprintf(text, "#define SPACE %s\n#define WORDS %s\n", variant->space,
		is_local(variant) ? "shared" : "last");
	fprintf(text, "#define UPDATES %zu\n%s", UPDATES, prologue);
	for (size_t i = 0; i < UPDATES; i++) {
		if (exists(variant, &updates[i]))
			fprintf(text, "old[%zu + i] = %s;\n", i * ITEMS, updates[i].call);
		fputs("p++;\n", text);
	}
	fputs(epilogue, text);
	fclose(text);
	return build_kernel(rig, source, "run");
}

TEST_F(atomics, form_a_chain)
{
	struct rig *rig = &self->rig;
	cl_kernel kernel;

	if (variant->type == HALF && through_spirv())
		SKIP(return, "the translator has no atomic sum of halves");
	kernel = build_updates(rig, variant);
	SET_ARG(kernel, 0, rig_host_buffer(rig, sizeof(self->values), self->values));
	SET_ARG(kernel, 1, rig_host_buffer(rig, sizeof(self->old), self->old));
	SET_ARG(kernel, 2, rig_host_buffer(rig, sizeof(self->last), self->last));
	rig_run(rig, kernel, self->items, GROUP_SIZE);

	for (size_t i = 0; i < UPDATES; i++) {
		EXPECT_TRUE(!exists(variant, &updates[i]) || is_chain(self, i))
		TH_LOG("%s", updates[i].call);
	}
}

static const char flag_source[] = NAMES
	"kernel void run(global int *winners, global atomic_float *number) {\n"
	"	local atomic_flag flag;\n"
	"	local atomic_int word;\n"
	"	for (int turn = 0; turn < 2; turn++) {\n"
	"		if (get_local_id(0) == 5) {\n"
	"			atomic_flag_clear(&flag);\n"
	"			atomic_init(&word, 10 + turn);\n"
	"			write_mem_fence(CLK_LOCAL_MEM_FENCE);\n"
	"		}\n"
	"		barrier(CLK_LOCAL_MEM_FENCE);\n"
	"		if (!atomic_flag_test_and_set(&flag)) {\n"
	"			read_mem_fence(CLK_LOCAL_MEM_FENCE);\n"
	"			atomic_add(winners + turn, atomic_load_explicit(&word, RELAXED, SCOPE));\n"
	"			atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, SCOPE);\n"
	"			atomic_store_explicit(number, turn + 1.5f, RELAXED, SCOPE);\n"
	"			mem_fence(CLK_GLOBAL_MEM_FENCE);\n"
	"		}\n"
	"		barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"
	"	}\n"
	"}\n";

TEST(one_item_wins_a_flag)
{
	cl_mem winners_buffer, number_buffer;
	cl_kernel kernel;
	struct rig rig;
	int winners[2];
	float number;

	rig_open(&rig, 0);
	kernel = build_kernel(&rig, flag_source, "run");
	winners_buffer = rig_buffer(&rig, sizeof(winners), NULL);
	number_buffer = rig_buffer(&rig, sizeof(number), NULL);
	SET_ARG(kernel, 0, winners_buffer);
	SET_ARG(kernel, 1, number_buffer);
	rig_run(&rig, kernel, GROUP_SIZE, GROUP_SIZE);
	rig_read(&rig, winners_buffer, winners, sizeof(winners));
	rig_read(&rig, number_buffer, &number, sizeof(number));
	EXPECT_EQ(10, winners[0]);
	EXPECT_EQ(11, winners[1]);
	EXPECT_TRUE(number == 2.5f);
	rig_close(&rig);
}

TEST_HARNESS_MAIN
