// SPDX-License-Identifier: MIT
/* The kernels of the tests of lists and their commands. */

kernel void add(global int *data, int value)
{
	data[get_global_id(0)] += value;
}

/* Runs until the host sets words[0]. It has started once words[1] is set. */
kernel void spin(global volatile int *words)
{
	words[1] = 1;
	while (!words[0])
		;
}

/* Ends only if all groups run side by side. */
kernel void meet(global volatile int *arrived)
{
	atomic_inc(arrived);
	while (*arrived < get_num_groups(0))
		;
}

kernel void shape(global uint *out)
{
	for (uint d = 0; d < 3; d++) {
		out[d] = get_num_groups(d);
		out[3 + d] = get_local_size(d);
		out[6 + d] = get_global_offset(d);
	}
	out[9] = get_work_dim();
}

kernel void follow(global ulong *address, global int *out)
{
	*out = *(global int *)*address;
}

/* Has 4 MiB of private memory for each work-item. */
kernel void hoard(global int *words)
{
	int hoard[1 << 20];

	hoard[words[0]] = 1;
	barrier(CLK_GLOBAL_MEM_FENCE);
	words[1] = hoard[words[0]] + hoard[words[2]];
}

/* Counts its turns in words[1] until the host sets words[0], and then stores in words[2] its own. */
kernel void tally(global volatile int *words)
{
	uint turns = 0;

	for (; !words[0]; turns++)
		words[1] = (uint)words[1] + 1;
	words[2] = turns;
}
