// SPDX-License-Identifier: MIT
/* The kernels of the tests of memory, modules and kernels. */

global int counter = 5;

kernel void add(global int *data, int amount)
{
	data[get_global_id(0)] += amount;
}

kernel void count(global int *out)
{
	*out = ++counter;
}

/* Field case 1: a return that no item takes, before a barrier. */
kernel void after_barrier(global int *out, int limit)
{
	if (get_local_id(0) >= limit)
		return;
	barrier(CLK_GLOBAL_MEM_FENCE);
	out[get_local_id(0)] = get_local_id(0) + 1;
}

struct mixed {
	char small;
	long large;
};

kernel __attribute__((reqd_work_group_size(4, 1, 1))) void
arguments(global long *out, local long *scratch, struct mixed mixed, int3 vector, global int *null)
{
	size_t id = get_local_id(0);

	scratch[id] = mixed.small + mixed.large + vector.z + id + !null;
	barrier(CLK_LOCAL_MEM_FENCE);
	out[id] = scratch[3 - id];
}

/* It reaches memory that is no argument of its own. */
kernel void follow(global ulong *link, global int *out)
{
	*out = *(global int *)*link;
}

kernel void endless(void)
{
	for (;;)
		;
}
