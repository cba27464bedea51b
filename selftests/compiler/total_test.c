// SPDX-License-Identifier: MIT
/* Nothing traps for a work-item that does not do it, and integer division never traps. */
#include "kselftest_harness.h"

#include "items.h"

static int one(int id, int size)
{
	return 1;
}

static int even_ones(int id, int size)
{
	return id % 2 == 0;
}

/* Every other work-item divides by zero or by -1; the rest must get their exact results. */
#define DIVISIONS                                                                             \
	"#define TRY(T, least) {"                                                             \
	"T d = (T)(l % 2 ? l % 4 / 2 * -n : 3 * n), a = (T)(l % 2 ? least : 100);"            \
	"T q = a / d, r = a % d;"                                                             \
	"volatile T kept = q + r;"                                                            \
	"right &= l % 2 || !any(((T##_)(q) != (T##_)(33)) | ((T##_)(r) != (T##_)(1))); }\n"   \
	"typedef int2 int_; typedef long2 long_; typedef uint2 uint_; typedef ulong2 ulong_;" \
	"typedef char2 char_; typedef int4 int4_; typedef long2 long2_; typedef char8 char8_;\n"

static const char divisions[] =
	DIVISIONS ITEM_KERNEL("int right = 1; TRY(int, INT_MIN) TRY(long, LONG_MIN) TRY(uint, 7)"
			      "TRY(ulong, 7) TRY(char, CHAR_MIN) TRY(int4, INT_MIN)"
			      "TRY(long2, LONG_MIN) TRY(char8, CHAR_MIN) out[i] = right;");

TEST(division_in_vectors_of_items)
{
	EXPECT_TRUE(items_give(divisions, 32, 1, one));
}

TEST(division_of_uniform_values)
{
	static const char source[] = ITEM_KERNEL("volatile long kept = l / n + l % n;"
						 "kept = (INT_MIN + n) / (n - 1);"
						 "kept = (LONG_MIN + n) % (n - 1); out[i] = 1;");

	EXPECT_TRUE(items_give(source, 16, 0, one));
}

static int minus_id(int id, int size)
{
	return -id;
}

TEST(division_by_minus_one_is_exact)
{
	EXPECT_TRUE(items_give(ITEM_KERNEL("out[i] = l / n + l % n;"), 16, -1, minus_id));
}

TEST(a_huge_index_in_items_that_do_not_load)
{
	static const char source[] = ITEM_KERNEL("long at = l % 2 ? (long)n << 40 : i;"
						 "out[i] = at < 2 * size ? out[at] + 1 : 0;");

	EXPECT_TRUE(items_give(source, 32, 5, even_ones));
}

TEST(a_null_pointer_in_a_branch_that_no_item_takes)
{
	static const char source[] = ITEM_KERNEL("global int *null = (global int *)(size_t)n;"
						 "if (l > size) *null = null[l] / *null;"
						 "out[i] = 1;");

	EXPECT_TRUE(items_give(source, 32, 0, one));
}

TEST(an_endless_loop_that_no_item_enters)
{
	EXPECT_TRUE(items_give(ITEM_KERNEL("if (l == n) for (;;); out[i] = 1;"), 32, -1, one));
	EXPECT_TRUE(items_give(ITEM_KERNEL("if (l != n) out[i] = 1; else for (;;);"), 32, -1, one));
}

TEST(a_branch_on_an_unset_value)
{
	static const char beyond[] = ITEM_KERNEL("int a[4] = { n, n, n, n }, sum = 0; out[i] = 1;"
						 "for (int j = 0; j <= 4; j++) sum += a[j];"
						 "if (sum > 3) atomic_or(&out[i], 1);");

	EXPECT_TRUE(items_give(beyond, 16, 0, one));
	EXPECT_TRUE(items_give(ITEM_KERNEL("int unset; out[i] = 1; if (unset) atomic_or(out, 1);"),
			       16, 0, one));
}

TEST(signed_arithmetic_wraps)
{
	EXPECT_TRUE(items_give(ITEM_KERNEL("out[i] = n + 1 < n;"), 16, INT32_MAX, one));
}

TEST(a_function_that_forgets_to_return)
{
	static const char source[] =
		"#pragma clang diagnostic ignored \"-Wreturn-type\"\n"
		"int f(global int *p, int n) { *p = 1; if (n) return 2; }\n" ITEM_KERNEL(
			"f(&out[i], n);");

	EXPECT_TRUE(items_give(source, 16, 0, one));
}

TEST_HARNESS_MAIN
