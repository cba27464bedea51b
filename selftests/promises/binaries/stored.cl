// SPDX-License-Identifier: MIT
/*
 * The source of each format_N.bin, which is never made again once its version is released:
 *
 *	halter cc --options -cl-std=CL3.0 --output format_N.bin stored.cl
 *
 * It has one of each thing whose form in the IR a later compiler might forget.
 */
struct pair {
	char tag;
	float2 scale;
};

constant int primes[] = { 2, 3, 5, 7 };
constant sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
global int launches = 100;

int twice(const int *value)
{
	return 2 * *value;
}

kernel __attribute__((reqd_work_group_size(32, 1, 1))) void
stored(global int *out, local int *shared, struct pair pair, read_only image1d_t image)
{
	local int first;
	int id = get_local_id(0);

	shared[id] = twice(&id) + primes[id % 4];
	if (!id)
		first = atomic_inc(&launches);
	barrier(CLK_LOCAL_MEM_FENCE);
	out[id] = shared[31 - id] + first + pair.tag + (int)ldexp(pair.scale.y, 2) +
		  read_imagei(image, nearest, id).x + sub_group_reduce_add(1) +
		  work_group_reduce_max(id);
}
