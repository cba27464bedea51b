// SPDX-License-Identifier: MIT
/* Each kernel is given zeros in p[0] and p[1], and may write p[2]. */

kernel void empty_loop(global int *p)
{
	for (;;)
		;
}

kernel void goto_loop_with_two_entries(global int *p)
{
	uint x = p[0];
	if (get_global_id(0) & 1)
		goto second;
first:
	x = x * 3 + 2;
second:
	x ^= 6;
	if (x != p[1] + 1)
		goto first;
	p[2] = x;
}

kernel void loop_with_a_barrier(global int *p)
{
	local int ring[64];
	size_t i = get_local_id(0);
	int x = p[0];
	do {
		ring[i] = x;
		barrier(CLK_LOCAL_MEM_FENCE);
		x = ring[(i + 1) % 64];
		barrier(CLK_LOCAL_MEM_FENCE);
	} while (!p[1]);
	p[2] = x;
}

kernel void spin_on_an_atomic(global int *p)
{
	while (atomic_cmpxchg(p, 1, 2) != 1)
		;
}

kernel void loop_of_one_item(global int *p)
{
	if (get_global_id(0) == 77)
		while (!p[0])
			;
}

__attribute__((noinline)) int climb(uint x, int goal)
{
	while (x != goal)
		x = x * 5 + 2;
	return x;
}

kernel void loop_in_a_function(global int *p)
{
	p[2] = climb(p[0], p[1] + 1);
}

kernel void a_billion_short_items(global int *p)
{
	atomic_xchg(p + 2, get_global_id(0));
}
