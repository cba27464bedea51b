// SPDX-License-Identifier: MIT
/* A dispatch is cut into slices, and no work-item can tell. */
#include "fixture.h"

struct item {
	cl_ulong global_id[3], global_size[3], offset[3];
	cl_ulong group_id[3], group_count[3], local_id[3], local_size[3];
	cl_uint dimensions, runs;
};

static const char source[] =
	"struct item {\n"
	"	ulong global_id[3], global_size[3], offset[3];\n"
	"	ulong group_id[3], group_count[3], local_id[3], local_size[3];\n"
	"	uint dimensions, runs;\n"
	"};\n"
	"size_t place(uint d) { return get_global_id(d) - get_global_offset(d); }\n"
	"size_t linear(void)\n"
	"{\n"
	"	return (place(2) * get_global_size(1) + place(1)) * get_global_size(0) + place(0);\n"
	"}\n"
	"kernel void describe(global struct item *items)\n"
	"{\n"
	"	global struct item *item = items + linear();\n"
	"	for (uint d = 0; d < 3; d++) {\n"
	"		item->global_id[d] = get_global_id(d);\n"
	"		item->global_size[d] = get_global_size(d);\n"
	"		item->offset[d] = get_global_offset(d);\n"
	"		item->group_id[d] = get_group_id(d);\n"
	"		item->group_count[d] = get_num_groups(d);\n"
	"		item->local_id[d] = get_local_id(d);\n"
	"		item->local_size[d] = get_local_size(d);\n"
	"	}\n"
	"	item->dimensions = get_work_dim();\n"
	"	atomic_inc(&item->runs);\n"
	"}\n"
	"kernel void number(global uint *out) { out[linear()] += linear() + get_local_size(0); }\n"
	"kernel void count(global uint *runs) { atomic_inc(runs + linear()); }\n";

/* A local size of zeros leaves the choice to the implementation. */
struct shape {
	cl_uint dimensions;
	size_t global[3], local[3], offset[3];
};

static struct item expected_item(const struct shape *shape, const cl_ulong *local, size_t index)
{
	struct item item = { .dimensions = shape->dimensions, .runs = 1 };

	for (int d = 0; d < 3; d++) {
		size_t place = index % shape->global[d];

		item.global_id[d] = place + shape->offset[d];
		item.global_size[d] = shape->global[d];
		item.offset[d] = shape->offset[d];
		item.group_id[d] = place / local[d];
		item.group_count[d] = shape->global[d] / local[d];
		item.local_id[d] = place % local[d];
		item.local_size[d] = local[d];
		index /= shape->global[d];
	}
	return item;
}

static void expect_whole(struct __test_metadata *_metadata, struct rig *rig, struct shape shape)
{
	size_t count = shape.global[0] * shape.global[1] * shape.global[2];
	cl_kernel kernel = rig_kernel(rig, source, "describe", NULL);
	cl_mem buffer = rig_buffer(rig, count * sizeof(struct item), NULL);
	struct item *items = calloc(count, sizeof(*items));

	ASSERT_NE(NULL, items);
	SET_ARG(kernel, 0, buffer);
	rig_launch(rig, kernel, shape.dimensions, shape.offset, shape.global,
		   shape.local[0] ? shape.local : NULL);
	rig_read(rig, buffer, items, count * sizeof(*items));
	for (int d = 0; d < 3; d++) {
		ASSERT_NE(0, items->local_size[d]);
		ASSERT_EQ(0, shape.global[d] % items->local_size[d]);
		ASSERT_EQ(shape.local[d] ?: items->local_size[d], items->local_size[d]);
	}
	for (size_t i = 0; i < count; i++) {
		struct item item = expected_item(&shape, items->local_size, i);

		ASSERT_EQ(0, memcmp(&item, &items[i], sizeof(item)))
		TH_LOG("item %zu ran %u times", i, items[i].runs);
	}
	free(items);
}

#define TEST_SHAPE(name, ...)                                                       \
	TEST_F(cl, name)                                                            \
	{                                                                           \
		expect_whole(_metadata, &self->rig, (struct shape){ __VA_ARGS__ }); \
	}

TEST_SHAPE(s1_one_item, 1, { 1, 1, 1 }, {}, {})
TEST_SHAPE(s1_prime_size, 1, { 10007, 1, 1 }, {}, { 13 })
TEST_SHAPE(s1_odd_groups, 1, { 7 * 1009, 1, 1 }, { 7, 1, 1 }, {})
TEST_SHAPE(s1_offset_beyond_32_bits, 1, { 64 * 101, 1, 1 }, { 64, 1, 1 }, { (1ull << 32) - 100 })
TEST_SHAPE(s1_two_dimensions, 2, { 16 * 11, 3 * 17, 1 }, { 16, 3, 1 }, { 5, 1000 })
TEST_SHAPE(s1_two_dimensions_chosen, 2, { 130, 77, 1 }, {}, { 0, 9 })
TEST_SHAPE(s1_three_dimensions, 3, { 3 * 7, 5 * 3, 2 * 13 }, { 3, 5, 2 }, { 1, 2, 3 })
TEST_SHAPE(s1_three_dimensions_chosen, 3, { 1, 31, 96 }, {}, { 7, 0, 1ull << 40 })

TEST_F(cl, s1_many_slices_run_each_item_once)
{
	struct rig *rig = &self->rig;
	const size_t global[] = { 1009, 3 * 113, 5 }, local[] = { 1, 3, 1 };
	const size_t count = global[0] * global[1] * global[2];
	cl_kernel kernel = rig_kernel(rig, source, "count", NULL);
	cl_uint *runs = calloc(count, sizeof(*runs));
	size_t wrong = 0;

	ASSERT_NE(NULL, runs);
	SET_ARG(kernel, 0, rig_host_buffer(rig, count * sizeof(*runs), runs));
	rig_launch(rig, kernel, 3, NULL, global, local);
	for (size_t i = 0; i < count; i++)
		wrong += runs[i] != 1;
	EXPECT_EQ(0, wrong);
	free(runs);
}

TEST_F(cl, empty_dispatch_runs_nothing)
{
	struct rig *rig = &self->rig;
	cl_kernel kernel = rig_kernel(rig, source, "count", NULL);
	const size_t global[] = { 4, 0 };
	cl_uint runs[4] = {};

	SET_ARG(kernel, 0, rig_host_buffer(rig, sizeof(runs), runs));
	rig_launch(rig, kernel, 2, NULL, global, NULL);
	rig_launch(rig, kernel, 1, NULL, NULL, NULL);
	EXPECT_EQ(0, runs[0]);
}

/* This kernel cannot tell its groups apart, so they run in strips. */
TEST_F(cl, s1_strips_run_each_work_item_once)
{
	static const struct shape shapes[] = {
		{ 1, { 100003, 1, 1 }, { 1, 1, 1 }, { 5 } },
		{ 2, { 1010, 130, 1 }, { 10, 10, 1 }, { 3, 7 } },
		{ 2, { 4112, 64, 1 }, { 16, 4, 1 }, {} },
		{ 3, { 69, 40, 60 }, { 3, 2, 5 }, { 1, 2, 3 } },
	};
	struct rig *rig = &self->rig;
	cl_kernel kernel = rig_kernel(rig, source, "number", NULL);

	for (const struct shape *shape = shapes; shape < shapes + ARRAY_SIZE(shapes); shape++) {
		size_t count = shape->global[0] * shape->global[1] * shape->global[2], wrong = 0;
		cl_uint *got = calloc(count + 1, sizeof(*got));
		cl_mem buffer = rig_buffer(rig, (count + 1) * sizeof(*got), got);

		SET_ARG(kernel, 0, buffer);
		rig_launch(rig, kernel, shape->dimensions, shape->offset, shape->global,
			   shape->local);
		rig_read(rig, buffer, got, (count + 1) * sizeof(*got));
		for (size_t i = 0; i <= count; i++)
			wrong += got[i] != (i < count ? i + shape->local[0] : 0);
		EXPECT_EQ(0, wrong);
		free(got);
	}
}

TEST_HARNESS_MAIN
