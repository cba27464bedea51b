// SPDX-License-Identifier: MIT
/* Sorts, scans and searches. */
#include <stdlib.h>
#include <string.h>

#include "cases.h"

#define UNSEEN (-1)

bool bitonic_step(struct bench *bench)
{
	const int n = SIZE(1 << 22, 1 << 12), span = 1024, distance = 64;
	uint32_t *before = random_words(bench, n);
	const uint32_t *keys = arg_copy(bench, before, n * sizeof(*keys));
	bool right = true;

	arg_int(bench, span);
	arg_int(bench, distance);
	run_1d(bench, n, ANY_SIZE);
	declare_work(bench, 0, 2 * buffer_bytes(bench));

	hash_words(bench, keys, n);
	for (int i = 0; i < n; i++) {
		uint32_t mine = before[i], other = before[i ^ distance];
		bool takes_less = !(i & distance) == !(i & span);

		right &= keys[i] == ((mine < other) == takes_less ? mine : other);
	}
	free(before);
	return right;
}

static int compare_keys(const void *left, const void *right)
{
	uint32_t l = *(const uint32_t *)left, r = *(const uint32_t *)right;

	return (l > r) - (l < r);
}

bool bitonic_local(struct bench *bench)
{
	const int n = SIZE(1 << 18, 1 << 11);
	uint32_t block[512];
	const int size = ARRAY_SIZE(block);
	const uint32_t *out = arg_output(bench, n * sizeof(*out));
	const uint32_t *in = arg_words(bench, n);
	bool right = true;

	arg_local(bench, sizeof(block));
	run_1d(bench, n / 2, size / 2);
	declare_work(bench, 0, buffer_bytes(bench));

	hash_words(bench, out, n);
	for (int base = 0; base < n; base += size) {
		qsort(memcpy(block, in + base, sizeof(block)), size, sizeof(*block), compare_keys);
		right &= !memcmp(out + base, block, sizeof(block));
	}
	return right;
}

bool radix_pass(struct bench *bench)
{
	const int n = SIZE(1 << 21, 1 << 12), group = 64, per_item = 16, shift = 8;
	const int block = group * per_item;
	const uint32_t *out = arg_output(bench, n * sizeof(*out));
	const uint32_t *in = arg_words(bench, n);
	bool right = true;

	arg_int(bench, per_item);
	arg_int(bench, shift);
	run_1d(bench, n / per_item, group);
	declare_work(bench, 0, buffer_bytes(bench));

	hash_words(bench, out, n);
	for (int base = 0; base < n; base += block)
		for (uint32_t digit = 0; digit < 16; digit++)
			for (int i = base; i < base + block; i++)
				if ((in[i] >> shift) % 16 == digit)
					right &= *out++ == in[i];
	return right;
}

bool scan_blelloch(struct bench *bench)
{
	const int n = SIZE(1 << 20, 1 << 11), block = 256;
	const uint32_t *out = arg_output(bench, n * sizeof(*out));
	const uint32_t *totals = arg_output(bench, n / block * sizeof(*totals));
	const uint32_t *in = arg_words(bench, n);
	bool right = true;

	arg_local(bench, block * sizeof(*in));
	run_1d(bench, n / 2, block / 2);
	declare_work(bench, 0, buffer_bytes(bench));

	hash_words(bench, out, n);
	for (int base = 0; base < n; base += block) {
		uint32_t sum = 0;

		for (int i = base; i < base + block; i++) {
			right &= out[i] == sum;
			sum += in[i];
		}
		right &= totals[base / block] == sum;
	}
	return right;
}

bool scan_hillis(struct bench *bench)
{
	const int n = SIZE(1000000, 1000), group = 256;
	const float *out = arg_output(bench, n * sizeof(float));
	const float *in = arg_floats(bench, n, 0, 1);
	double sum = 0;
	bool right;

	arg_local(bench, group * sizeof(float));
	arg_int(bench, n);
	run_1d(bench, n, group);
	declare_work(bench, n, buffer_bytes(bench));

	right = sum_floats(bench, out, n);
	for (int i = 0; i < n; i++) {
		sum = (i % group ? sum : 0) + in[i];
		right &= close_to(out[i], sum, 1e-5);
	}
	return right;
}

static const int *arg_below(struct bench *bench, int count, uint32_t limit)
{
	uint32_t *values = random_words(bench, count);

	for (int i = 0; i < count; i++)
		values[i] %= limit;
	return arg_buffer(bench, values, count * sizeof(*values), false);
}

/* A quarter of the vertices are the frontier, a quarter lie behind it, and the rest are unseen. */
bool bfs_level(struct bench *bench)
{
	const int n = SIZE(250000, 2000), level = 3;
	const int depths[] = { level - 1, level, UNSEEN, UNSEEN };
	const int *depth, *changed, *start, *neighbour;
	int *want = zalloc(n * sizeof(*want));
	bool right;

	for (int v = 0; v < n; v++)
		want[v] = depths[next_random(&bench->random) % ARRAY_SIZE(depths)];
	depth = arg_copy(bench, want, n * sizeof(*want));
	changed = arg_output(bench, sizeof(*changed));
	start = arg_row_starts(bench, n, 15);
	neighbour = arg_below(bench, start[n], n);
	arg_int(bench, level);
	arg_int(bench, n);
	run_1d(bench, n, 256);
	declare_work(bench, 0, buffer_bytes(bench));

	hash_words(bench, depth, n);
	for (int v = 0; v < n; v++)
		for (int e = start[v]; want[v] == level && e < start[v + 1]; e++)
			if (want[neighbour[e]] == UNSEEN)
				want[neighbour[e]] = level + 1;
	right = *changed == 1 && !memcmp(depth, want, n * sizeof(*want));
	free(want);
	return right;
}

bool binary_search(struct bench *bench)
{
	const int n = SIZE(1 << 17, 1 << 10), size = SIZE(1 << 18, 1 << 9);
	const int *found = arg_output(bench, n * sizeof(*found));
	const int *table = arg_row_starts(bench, size - 1, 3);
	const int *query = arg_below(bench, n, table[size - 1] + 2);
	bool right = true;

	arg_int(bench, size);
	run_1d(bench, n, ANY_SIZE);
	declare_work(bench, 0, buffer_bytes(bench));

	hash_words(bench, found, n);
	for (int i = 0; i < n; i++) {
		const int *entry = bsearch(&query[i], table, size, sizeof(*table), compare_keys);

		right &= found[i] == (entry ? entry - table : -1);
	}
	return right;
}
