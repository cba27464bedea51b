// SPDX-License-Identifier: MIT
/* Barriers in control flow that has broken other compilers, and in kernels that misuse them. */
#include "kselftest_harness.h"

#include "items.h"

static int id_plus_one(int id, int size)
{
	return id + 1;
}

static int neighbour(int id, int size)
{
	return (id + 1) % size;
}

static int group_size(int id, int size)
{
	return size;
}

TEST(after_a_return_that_nobody_takes)
{
	EXPECT_TRUE(items_give(ITEM_KERNEL("if (l == n) return;" BARRIER "out[i] = l + 1;"), 8, 99,
			       id_plus_one));
}

static int four_and_four(int id, int size)
{
	return 404;
}

TEST(conditional_in_nested_loops)
{
	static const char source[] =
		ITEM_KERNEL("int before = 0, after = 0;"
			    "for (int a = 0; a < n; a++)"
			    "for (int b = 0; b < n; b++) {"
			    "before++;"
			    "if (n > 1)" BARRIER "if (n < 3)" BARRIER "after++; }"
			    "if (n > 0)" BARRIER "out[i] = 100 * before + after;");

	EXPECT_TRUE(items_give(source, 32, 2, four_and_four));
}

TEST(three_in_a_row)
{
	static const char source[] = ITEM_KERNEL("local int slot[64]; slot[l] = l;" BARRIER
						 "int next = slot[(l + 1) % size];" BARRIER
						 "slot[l] = next;" BARRIER "out[i] = slot[l];");

	EXPECT_TRUE(items_give(source, 64, 0, neighbour));
}

TEST(around_a_compare_exchange_loop)
{
	static const char source[] = ITEM_KERNEL(
		"volatile local int count; count = 0;" BARRIER "int old;"
		"do old = count; while (atomic_cmpxchg(&count, old, old + 1) != old);" BARRIER
		"out[i] = count;");

	EXPECT_TRUE(items_give(source, 10, 0, group_size));
}

TEST(with_a_large_private_array_in_the_largest_group)
{
	static const char source[] =
		ITEM_KERNEL("int kept[500], wrong = 0;"
			    "for (int j = 0; j < n; j++) kept[j] = i * j;" BARRIER
			    "for (int j = 0; j < n; j++) wrong |= kept[j] - i * j;"
			    "out[i] = wrong ? -1 : l + 1;");

	EXPECT_TRUE(items_give(source, 4096, 500, id_plus_one));
}

TEST(with_a_restrict_pointer)
{
	static const char source[] =
		"int pass(local int *restrict slot, int l) {"
		"if (l == 40) *slot = 0;" BARRIER "int first = *slot;" BARRIER
		"if (l == 40) *slot = 64;" BARRIER
		"return first + *slot; }" ITEM_KERNEL("local int slot; out[i] = pass(&slot, l);");

	EXPECT_TRUE(items_give(source, 64, 0, group_size));
}

/* The work-items get to the barrier after different numbers of trips round one loop. */
TEST(in_a_loop_that_items_pass_unevenly)
{
	static const char source[] = ITEM_KERNEL("local int slot[32]; int wait = l % 5, round = 0;"
						 "again: if (wait > 0) { wait -= n; goto again; }"
						 "if (round == 0) slot[l] = l;"
						 "else out[i] = slot[(l + 1) % size];" BARRIER
						 "wait = l % 3; if (++round <= n) goto again;");

	EXPECT_TRUE(items_give(source, 32, 1, neighbour));
}

TEST(in_a_loop_that_rows_pass_unevenly)
{
	static const char source[] =
		"kernel void k(global int *out, int n) { local int slot[16];"
		"int l = get_local_linear_id(), wait = get_local_id(1), round = 0;"
		"again: if (wait > 0) { wait -= n; goto again; }"
		"if (round == 0) slot[l] = l + 1; else out[l] = slot[15 - l];" BARRIER
		"wait = get_local_id(1); if (++round <= n) goto again; }";
	const size_t size[] = { 4, 4 };
	cl_kernel kernel;
	struct rig rig;
	cl_int got[16];
	cl_mem out;

	rig_open(&rig, 0);
	kernel = rig_kernel(&rig, source, "k", "-cl-std=CL3.0");
	out = rig_buffer(&rig, sizeof(got), NULL);
	SET_ARG(kernel, 0, out);
	SET_ARG(kernel, 1, 1);
	rig_launch(&rig, kernel, 2, NULL, size, size);
	rig_read(&rig, out, got, sizeof(got));
	for (int l = 0; l < 16; l++)
		EXPECT_EQ(16 - l, got[l]);
	rig_close(&rig);
}

static int first_twenty_mirrored(int id, int size)
{
	return id < 20 ? 19 - id : 0;
}

TEST(items_that_returned_count_as_arrived)
{
	static const char source[] =
		ITEM_KERNEL("local int slot[64]; if (l >= n) return;"
			    "slot[l] = l;" BARRIER "out[i] = slot[n - 1 - l];");

	EXPECT_TRUE(items_give(source, 64, 20, first_twenty_mirrored));
}

TEST(items_at_another_barrier_count_as_arrived)
{
	static const char source[] = ITEM_KERNEL(
		"local int slot[48];"
		"if (l % n) { slot[l] = l;" BARRIER "out[i] = slot[(l + 1) % size]; }"
		"else { atomic_xchg(&slot[l], l);" BARRIER "atomic_add(&out[i], slot[l + 1]); }");

	EXPECT_TRUE(items_give(source, 48, 3, neighbour));
}

TEST(items_that_disagree_on_the_count_finish)
{
	EXPECT_TRUE(
		items_give(ITEM_KERNEL("for (int j = 0; j <= l; j += n) { out[i]++;" BARRIER "}"),
			   40, 1, id_plus_one));
}

TEST_HARNESS_MAIN
