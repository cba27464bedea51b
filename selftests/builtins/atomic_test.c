// SPDX-License-Identifier: MIT
/*
 * Every work-item updates one word and keeps the value that it replaced. The updates were atomic
 * if they form one chain from the word's first value to its last.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "kselftest_harness.h"
#include "support.h"

#define ITEMS 256
#define GROUP_SIZE 64
#define FIRST 0x40f0a5c3u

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

struct update {
	const char *call; /* on p, or on a as an atomic type, with the value v */
	enum operation operation;
};

#define KEYED(key, operation)                                                       \
	{ "atomic_" key "(p, v)", operation }, { "atom_" key "(p, v)", operation }, \
	{                                                                           \
		"atomic_fetch_" key "_explicit(a, v, RELAXED, SCOPE)", operation    \
	}

static const struct update updates[] = {
	KEYED("add", ADD),
	KEYED("sub", SUB),
	KEYED("min", MIN),
	KEYED("max", MAX),
	KEYED("and", AND),
	KEYED("or", OR),
	KEYED("xor", XOR),
	{ "atomic_inc(p)", INC },
	{ "atom_inc(p)", INC },
	{ "atomic_dec(p)", DEC },
	{ "atom_dec(p)", DEC },
	{ "atomic_xchg(p, v)", SET },
	{ "atom_xchg(p, v)", SET },
	{ "as_int(atomic_xchg((volatile SPACE float *)p, as_float(v)))", SET },
	{ "atomic_exchange_explicit(a, v, RELAXED, SCOPE)", SET },
	{ "as_int(atomic_exchange_explicit((SPACE atomic_float *)a, as_float(v), RELAXED, SCOPE))",
	  SET },
	{ "ADD_BY(atomic_cmpxchg)", ADD },
	{ "ADD_BY(atom_cmpxchg)", ADD },
	{ "ADD_BY_EXPLICIT(atomic_compare_exchange_strong_explicit)", ADD },
	{ "ADD_BY_EXPLICIT(atomic_compare_exchange_weak_explicit)", ADD },
};

#define UPDATES (sizeof(updates) / sizeof(updates[0]))

#define NAMES                                    \
	"#define RELAXED memory_order_relaxed\n" \
	"#define SCOPE memory_scope_work_group\n"

static const char prologue[] = NAMES
	"#define ADD_BY(swap) ({ T seen = 0, guess; \\\n"
	"	do guess = seen, seen = swap(p, guess, (T)((uint)guess + v)); while (seen != guess); \\\n"
	"	seen; })\n"
	"#define ADD_BY_EXPLICIT(swap) ({ T seen = atomic_load_explicit(a, RELAXED, SCOPE); \\\n"
	"	while (!swap(a, &seen, (T)((uint)seen + v), RELAXED, RELAXED, SCOPE)); \\\n"
	"	seen; })\n"
	"kernel void run(global T *values, global T *old, global T *last) {\n"
	"	local T shared[UPDATES];\n"
	"	size_t i = get_global_id(0), slot = get_local_id(0);\n"
	"	T v = values[i];\n"
	"	volatile SPACE T *p = WORDS;\n"
	"	if (slot < UPDATES)\n"
	"		shared[slot] = FIRST;\n"
	"	barrier(CLK_LOCAL_MEM_FENCE);\n"
	"#define a ((volatile SPACE ATOMIC *)p)\n";

static const char epilogue[] = "	barrier(CLK_LOCAL_MEM_FENCE);\n"
			       "	if (IS_LOCAL && slot < UPDATES)\n"
			       "		last[slot] = shared[slot];\n"
			       "}\n";

static uint32_t apply(enum operation operation, bool is_signed, uint32_t old, uint32_t value)
{
	bool less = is_signed ? (int32_t)value < (int32_t)old : value < old;
	const uint32_t results[] = {
		[ADD] = old + value,
		[SUB] = old - value,
		[MIN] = less ? value : old,
		[MAX] = less ? old : value,
		[AND] = old & value,
		[OR] = old | value,
		[XOR] = old ^ value,
		[SET] = value,
		[INC] = old + 1,
		[DEC] = old - 1,
	};

	return results[operation];
}

static int compare_words(const void *a, const void *b)
{
	uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;

	return (x > y) - (x < y);
}

/* In a chain each value that is written is read once, by the next update or at the end. */
static bool is_chain(enum operation operation, bool is_signed, const uint32_t *values,
		     const uint32_t *old, uint32_t last, size_t items)
{
	uint32_t written[ITEMS + 1] = { FIRST }, read[ITEMS + 1] = { last };
	uint32_t in_order = FIRST;

	for (size_t i = 0; i < items; i++) {
		written[i + 1] = apply(operation, is_signed, old[i], values[i]);
		read[i + 1] = old[i];
		in_order = apply(operation, is_signed, in_order, values[i]);
	}
	qsort(written, items + 1, sizeof(uint32_t), compare_words);
	qsort(read, items + 1, sizeof(uint32_t), compare_words);
	return !memcmp(written, read, sizeof(read)) && (operation == SET || last == in_order);
}

FIXTURE(atomics)
{
	struct rig rig;
};

FIXTURE_VARIANT(atomics)
{
	bool is_signed;
	bool is_local;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(atomics, global_int) { true, false };
FIXTURE_VARIANT_ADD(atomics, global_uint) { false, false };
FIXTURE_VARIANT_ADD(atomics, local_int) { true, true };
FIXTURE_VARIANT_ADD(atomics, local_uint) { false, true };
/* clang-format on */

FIXTURE_SETUP(atomics)
{
	rig_open(&self->rig, 0);
}

FIXTURE_TEARDOWN(atomics)
{
	rig_close(&self->rig);
}

static cl_kernel build_updates(struct rig *rig, bool is_signed, bool is_local)
{
	const char *type = is_signed ? "int" : "uint";
	char source[8192] = "";
	FILE *text = fmemopen(source, sizeof(source), "w");

	fprintf(text, "#define T %s\n#define ATOMIC atomic_%s\n#define IS_LOCAL %d\n", type, type,
		is_local);
	fprintf(text, "#define SPACE %s\n#define WORDS %s\n", is_local ? "local" : "global",
		is_local ? "shared" : "last");
	fprintf(text, "#define UPDATES %zu\n#define FIRST %u\n%s", UPDATES, FIRST, prologue);
	for (size_t i = 0; i < UPDATES; i++)
		fprintf(text, "old[%zu + i] = %s;\np++;\n", i * ITEMS, updates[i].call);
	fputs(epilogue, text);
	fclose(text);
	return rig_kernel(rig, source, "run", "-cl-std=CL3.0");
}

TEST_F(atomics, form_a_chain)
{
	struct rig *rig = &self->rig;
	cl_kernel kernel = build_updates(rig, variant->is_signed, variant->is_local);
	size_t items = variant->is_local ? GROUP_SIZE : ITEMS;
	uint32_t values[ITEMS], old[UPDATES][ITEMS], last[UPDATES];
	unsigned short seed[3] = { 1, 2, 3 };
	cl_mem old_buffer, last_buffer;

	for (size_t i = 0; i < ITEMS; i++)
		values[i] = jrand48(seed);
	for (size_t i = 0; i < UPDATES; i++)
		last[i] = FIRST;
	old_buffer = rig_buffer(rig, sizeof(old), NULL);
	last_buffer = rig_buffer(rig, sizeof(last), last);
	SET_ARG(kernel, 0, rig_buffer(rig, sizeof(values), values));
	SET_ARG(kernel, 1, old_buffer);
	SET_ARG(kernel, 2, last_buffer);
	rig_run(rig, kernel, items, GROUP_SIZE);
	rig_read(rig, old_buffer, old, sizeof(old));
	rig_read(rig, last_buffer, last, sizeof(last));

	for (size_t i = 0; i < UPDATES; i++) {
		EXPECT_TRUE(is_chain(updates[i].operation, variant->is_signed, values, old[i],
				     last[i], items))
		TH_LOG("%s", updates[i].call);
	}
}

static const char flag_source[] = NAMES
	"kernel void run(global int *winners, global atomic_float *number) {\n"
	"	local atomic_flag flag;\n"
	"	local atomic_int word;\n"
	"	for (int turn = 0; turn < 2; turn++) {\n"
	"		if (get_local_id(0) == 5) {\n"
	"			atomic_flag_clear_explicit(&flag, RELAXED, SCOPE);\n"
	"			atomic_init(&word, 10 + turn);\n"
	"			write_mem_fence(CLK_LOCAL_MEM_FENCE);\n"
	"		}\n"
	"		barrier(CLK_LOCAL_MEM_FENCE);\n"
	"		if (!atomic_flag_test_and_set_explicit(&flag, RELAXED, SCOPE)) {\n"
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
	kernel = rig_kernel(&rig, flag_source, "run", "-cl-std=CL3.0");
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
