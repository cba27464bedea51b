// SPDX-License-Identifier: MIT
/* The CRC-32 of one packet for each work-item, a byte at a time. */
kernel void crc32(global uint *out, global const uchar *data, constant uint *table, int length)
{
	int id = get_global_id(0);
	global const uchar *packet = data + id * length;
	uint crc = 0xffffffff;
	for (int i = 0; i < length; i++)
		crc = table[(crc ^ packet[i]) & 0xff] ^ (crc >> 8);
	out[id] = ~crc;
}
