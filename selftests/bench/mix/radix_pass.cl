// SPDX-License-Identifier: MIT
#define DIGITS 16
#define GROUP 64

/* Each work-group sorts its block by one digit, stably: count, scan, scatter. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
radix_pass(global uint *out, global const uint *in, int per_item, int shift)
{
	local int count[DIGITS][GROUP], total[DIGITS];
	int lid = get_local_id(0), first = get_global_id(0) * per_item;
	for (int d = 0; d < DIGITS; d++)
		count[d][lid] = 0;
	for (int i = 0; i < per_item; i++)
		count[(in[first + i] >> shift) & (DIGITS - 1)][lid]++;
	barrier(CLK_LOCAL_MEM_FENCE);
	if (lid < DIGITS) {
		int sum = 0;
		for (int i = 0; i < GROUP; i++) {
			int here = count[lid][i];
			count[lid][i] = sum;
			sum += here;
		}
		total[lid] = sum;
	}
	barrier(CLK_LOCAL_MEM_FENCE);
	int next[DIGITS], start = get_group_id(0) * GROUP * per_item;
	for (int d = 0; d < DIGITS; d++) {
		next[d] = start + count[d][lid];
		start += total[d];
	}
	for (int i = 0; i < per_item; i++) {
		uint key = in[first + i];
		out[next[(key >> shift) & (DIGITS - 1)]++] = key;
	}
}
