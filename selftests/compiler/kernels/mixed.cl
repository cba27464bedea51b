// SPDX-License-Identifier: MIT
/* What the SPIR-V translator gives otherwise than clang does. */
struct pair {
	char scale;
	int4 offsets;
};

constant int squares[] = { 0, 1, 4, 9 };
global int launches = 40;

static void add_to(int *place, int amount)
{
	*place += amount;
}

kernel void mixed(global int *out, local int *ring, struct pair pair)
{
	int l = get_local_id(0), sum = 0;
	event_t copied = async_work_group_copy(ring, out, get_local_size(0), 0);

	wait_group_events(1, &copied);
	add_to(&sum, ring[(l + 1) % get_local_size(0)] * pair.scale);
	add_to(&sum, pair.offsets.w + squares[l & 3] + (int)sqrt((float)squares[3]));
	barrier(CLK_GLOBAL_MEM_FENCE);
	out[l] = sum;
	atomic_inc(&launches);
}

kernel void spin(void)
{
	for (;;)
		;
}
