// SPDX-License-Identifier: MIT
/* Structures, vectors and pointers as arguments, in memory and across barriers. */
#include "kselftest_harness.h"

#include "items.h"

struct mixed {
	cl_char tag;
	cl_float4 vector;
	cl_short table[5];
	cl_double real;
};

TEST(arguments_of_every_kind)
{
	static const char source[] =
		"struct mixed { char tag; float4 vector; short table[5]; double real; };"
		"kernel void k(char c, struct mixed m, local int *a, long16 wide, int3 three,"
		"              constant int *fixed, local int *b, global long *out) {"
		"local int own[32]; int l = get_local_id(0);"
		"a[l] = l; b[l] = 100 * l; own[l] = 10000 * l; m.table[l % 5] += l;" BARRIER
		"out[l] = c + m.tag + (int)m.vector.w + m.table[l % 5] + (int)m.real + wide.sf +"
		"         three.z + fixed[1] + a[31 - l] + b[31 - l] + own[31 - l]; }";
	struct mixed mixed = { 2, { { 0, 0, 0, 4 } }, { 10, 20, 30, 40, 50 }, 8 };
	cl_long16 wide = { .s[15] = 1L << 40 };
	cl_int3 three = { .s[2] = 16 };
	cl_long got[32];
	cl_kernel kernel;
	struct rig rig;
	cl_mem out;

	rig_open(&rig, 0);
	kernel = rig_kernel(&rig, source, "k", NULL);
	out = rig_buffer(&rig, sizeof(got), NULL);
	SET_ARG(kernel, 0, (cl_char)-1);
	SET_ARG(kernel, 1, mixed);
	SET_LOCAL_ARG(kernel, 2, 32 * sizeof(cl_int));
	SET_ARG(kernel, 3, wide);
	SET_ARG(kernel, 4, three);
	SET_ARG(kernel, 5, rig_buffer(&rig, 2 * sizeof(cl_int), (cl_int[]){ 0, 32 }));
	SET_LOCAL_ARG(kernel, 6, 32 * sizeof(cl_int));
	SET_ARG(kernel, 7, out);
	rig_run(&rig, kernel, 32, 32);
	rig_read(&rig, out, got, sizeof(got));
	for (int l = 0; l < 32; l++)
		EXPECT_EQ((1L << 40) + 61 + mixed.table[l % 5] + l + 10101L * (31 - l), got[l]);
	rig_close(&rig);
}

static int mirror_sum(int id, int size)
{
	return 6 * (size - 1 - id);
}

TEST(structures_are_copied_whole)
{
	static const char source[] =
		"typedef struct { uchar a; int3 b; long c[3]; } S;"
		"S make(int x) { S s = { x, (int3)(0, x, 2 * x), { 0, 0, 2 * x } }; return s; }" ITEM_KERNEL(
			"local S from[40], to[40]; from[l] = make(l);" BARRIER
			"to[l] = from[size - 1 - l];" BARRIER "S s = to[l];"
			"out[i] = s.a + s.b.y + s.b.z + s.c[n];");

	EXPECT_TRUE(items_give(source, 40, 2, mirror_sum));
}

TEST(vectors_live_across_barriers)
{
	static const char source[] =
		ITEM_KERNEL("local float3 slot[32]; double2 sum = 0;"
			    "for (int j = 0; j < n; j++) { slot[l] = (float3)(l, j, 2 * l);" BARRIER
			    "sum += convert_double2(slot[size - 1 - l].xz);" BARRIER "}"
			    "out[i] = sum.x + sum.y;");

	EXPECT_TRUE(items_give(source, 32, 2, mirror_sum));
}

static int picked(int id, int size)
{
	return (id % 2 ? 10 : 20) + id % 3 + (int[]){ 100, 200, 300, 400 }[id % 4];
}

TEST(pointers_to_private_and_constant_arrays)
{
	static const char source[] = "constant int table[] = { 100, 200, 300, 400 };" ITEM_KERNEL(
		"int a[3] = { 10, 11, 12 }, b[3] = { 20, 21, 22 }; a[n] += n;"
		"int *p = l % 2 ? a : b;" BARRIER "out[i] = p[l % 3] + table[l % 4];");

	EXPECT_TRUE(items_give(source, 48, 0, picked));
}

static int twice(int id, int size)
{
	return 2 * id;
}

TEST(a_kernel_calls_a_kernel)
{
	static const char source[] =
		"kernel void memset(global int *p) { *p += get_local_id(0); }" ITEM_KERNEL(
			"memset(&out[i]); memset(&out[i]);");

	EXPECT_TRUE(items_give(source, 16, 0, twice));
}

TEST(local_addresses_in_constants)
{
	static const char source[] =
		ITEM_KERNEL("local int a[16], b[16]; local int *both[] = { a, b };"
			    "ulong2 at = (ulong2)((ulong)a, (ulong)b); a[l] = l; b[l] = l;"
			    "out[i] = ((local int *)at[l % 2])[l] + both[l % 2][l];");

	EXPECT_TRUE(items_give(source, 16, 0, twice));
}

TEST(events_in_an_array)
{
	static const char source[] = ITEM_KERNEL(
		"local int slot[32]; event_t events[4]; slot[l] = 2 * l;" BARRIER
		"for (int j = 0; j < n; j++)"
		"events[j] = async_work_group_copy(out + i - l + 8 * j, slot + 8 * j, 8, 0);"
		"wait_group_events(n, events);");

	EXPECT_TRUE(items_give(source, 32, 4, twice));
}

static int parity(int id, int size)
{
	return 1 + id % 2;
}

TEST(a_constant_table_of_pointers)
{
	EXPECT_TRUE(items_give(
		"constant int a[] = { 1 }, b[] = { 2 }; constant int *constant both[] = { a, b };" ITEM_KERNEL(
			"out[i] = both[l % 2][n];"),
		16, 0, parity));
}

TEST(all_of_a_gpus_local_memory_is_there_and_none_is_at_null)
{
	EXPECT_TRUE(items_give(
		ITEM_KERNEL(
			"local int all[12288]; local int *volatile p = all; all[12287 - l] = l % 2;" BARRIER
			"out[i] = !!p + p[12287 - l];"),
		16, 0, parity));
}

TEST_HARNESS_MAIN
