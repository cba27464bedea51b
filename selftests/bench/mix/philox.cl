// SPDX-License-Identifier: MIT
uint4 philox4x32(uint4 counter, uint2 key)
{
	for (int round = 0; round < 10; round++) {
		uint high0 = mul_hi(0xd2511f53u, counter.x), low0 = 0xd2511f53u * counter.x;
		uint high1 = mul_hi(0xcd9e8d57u, counter.z), low1 = 0xcd9e8d57u * counter.z;
		counter = (uint4)(high1 ^ counter.y ^ key.x, low1, high0 ^ counter.w ^ key.y, low0);
		key += (uint2)(0x9e3779b9u, 0xbb67ae85u);
	}
	return counter;
}

/* Fills a buffer with random words from Philox4x32-10. */
kernel void philox(global uint4 *out, uint seed)
{
	int i = get_global_id(0);
	out[i] = philox4x32((uint4)(i, 0, 0, 0), (uint2)(seed, 0));
}
