// SPDX-License-Identifier: MIT
/* Sub-group functions and work-group collectives, with whole and partial sub-groups. */
#include "kselftest_harness.h"

#include "support.h"

#define MOST_ITEMS 128

/* Where a work-item stands: in its group, and its sub-group's lanes as ids in that group. */
struct place {
	int id, size, width, first, end;
};

static int min(int a, int b)
{
	return a < b ? a : b;
}

static int value(int id)
{
	return (id * 37 + 11) % 23 - 9;
}

/* The lanes that take part in the divergent calls. */
static bool is_active(int id)
{
	return id % 3 != 1;
}

static int sum(int first, int end, bool only_active)
{
	int total = 0;

	for (int id = first; id < end; id++)
		total += only_active && !is_active(id) ? 0 : value(id);
	return total;
}

static int most(int first, int end)
{
	int result = INT32_MIN;

	for (int id = first; id < end; id++)
		result = value(id) > result ? value(id) : result;
	return result;
}

static int least(int end)
{
	int result = INT32_MAX;

	for (int id = 0; id < end; id++)
		result = min(result, value(id));
	return result;
}

static int ballot(const struct place *at)
{
	unsigned int bits = 0;

	for (int id = at->first; id < at->end; id++)
		bits |= (unsigned int)(is_active(id) && value(id) > 0) << (id - at->first);
	return (int)bits;
}

/* What a kernel computes from x and lane, and what it should get. */
#define EVERYWHERE(X)                                                                             \
	X(get_sub_group_id(), at->id / at->width)                                                 \
	X(lane, at->id - at->first)                                                               \
	X(get_sub_group_size(), at->end - at->first)                                              \
	X(get_max_sub_group_size(), at->width)                                                    \
	X(get_num_sub_groups(), (at->size + at->width - 1) / at->width)                           \
	X(sub_group_reduce_add(x), sum(at->first, at->end, false))                                \
	X(sub_group_reduce_max((double)x), most(at->first, at->end))                              \
	X(sub_group_scan_inclusive_add((float)x), sum(at->first, at->id + 1, false))              \
	X(sub_group_scan_exclusive_max(x), most(at->first, at->id))                               \
	X(sub_group_broadcast((char)x, 0), value(at->first))                                      \
	X(sub_group_shuffle((long)x, get_sub_group_size() - 1 - lane),                            \
	  value(at->end - 1 - (at->id - at->first)))                                              \
	X(get_sub_group_size() < WIDTH ? x : sub_group_rotate(x, 1),                              \
	  value(at->end - at->first < at->width ? at->id : at->first + (at->id + 1) % at->width)) \
	X(sub_group_any(x > 11), most(at->first, at->end) > 11)                                   \
	X(sub_group_clustered_reduce_add(x, 1), value(at->id))                                    \
	X(sub_group_ballot_find_msb(~0u), at->width - 1)                                          \
	X(sub_group_ballot_bit_count(~0u), at->end - at->first)                                   \
	X(work_group_reduce_add(x), sum(0, at->size, false))                                      \
	X(work_group_scan_exclusive_add((long)x), sum(0, at->id, false))                          \
	X(work_group_scan_inclusive_max((float)x), most(0, at->id + 1))                           \
	X(work_group_broadcast(x, get_local_size(0) - 1), value(at->size - 1))                    \
	X(work_group_all(x > -9), least(at->size) > -9)

#define DIVERGENT(X)                                                                        \
	X(sub_group_non_uniform_reduce_add(x), sum(at->first, at->end, true))               \
	X(sub_group_ballot(x > 0).x, ballot(at))                                            \
	X(sub_group_non_uniform_scan_exclusive_add((short)x), sum(at->first, at->id, true)) \
	X(sub_group_broadcast_first(x), value(at->first + !is_active(at->first)))           \
	X(sub_group_elect(), at->id == at->first + !is_active(at->first))                   \
	X(get_max_sub_group_size() < 4 ? 0 : sub_group_clustered_reduce_add(x, 4),          \
	  at->width < 4 ? 0 : sum(at->id & ~3, min((at->id & ~3) + 4, at->size), true))

#define STORE(call, want) "*out++ = " #call ";\n"
#define NAME(call, want) #call,
#define WANT(call, want) want,
#define WANT_IF_ACTIVE(call, want) is_active(at->id) ? (want) : 0,

static const char *const names[] = { EVERYWHERE(NAME) DIVERGENT(NAME) };

#define RESULTS (sizeof(names) / sizeof(*names))

static const char source[] =
	"__attribute__((intel_reqd_sub_group_size(WIDTH))) kernel void k(global int *out, int n) {\n"
	"int id = get_local_id(0), x = (id * 37 + 11) % 23 - 9, lane = get_sub_group_local_id();\n"
	"out += get_global_id(0) * n;\n" EVERYWHERE(STORE) "if (id % 3 != 1) {\n" DIVERGENT(
		STORE) "}}";

static bool is_right(const struct place *at, const int *got)
{
	const int want[] = { EVERYWHERE(WANT) DIVERGENT(WANT_IF_ACTIVE) };

	for (size_t i = 0; i < RESULTS; i++) {
		if (got[i] == want[i])
			continue;
		printf("# item %d: %s is %d, not %d\n", at->id, names[i], got[i], want[i]);
		return false;
	}
	return true;
}

FIXTURE(groups){};
FIXTURE_SETUP(groups)
{
}
FIXTURE_TEARDOWN(groups)
{
}
FIXTURE_VARIANT(groups)
{
	int width, size;
};
FIXTURE_VARIANT_ADD(groups, one_lane){ 1, 5 };
FIXTURE_VARIANT_ADD(groups, eight){ 8, 64 };
FIXTURE_VARIANT_ADD(groups, sixteen_and_a_rest){ 16, 37 };
FIXTURE_VARIANT_ADD(groups, thirty_two_and_a_rest){ 32, 50 };

TEST_F_TIMEOUT(groups, agree_with_plain_loops, 300)
{
	const int size = variant->size, width = variant->width;
	static int got[MOST_ITEMS][RESULTS];
	char options[64];
	cl_kernel kernel;
	struct rig rig;
	cl_mem out;

	rig_open(&rig, 0);
	snprintf(options, sizeof(options), "-cl-std=CL3.0 -DWIDTH=%d", width);
	kernel = rig_kernel(&rig, source, "k", options);
	out = rig_buffer(&rig, sizeof(got), NULL);
	SET_ARG(kernel, 0, out);
	SET_ARG(kernel, 1, (int)RESULTS);
	rig_run(&rig, kernel, 2 * (size_t)size, size);
	rig_read(&rig, out, got, sizeof(got));
	for (int i = 0; i < 2 * size; i++) {
		int id = i % size, first = id / width * width;
		const struct place at = { id, size, width, first, min(first + width, size) };

		ASSERT_TRUE(is_right(&at, got[i]));
	}
	rig_close(&rig);
}

TEST_HARNESS_MAIN
