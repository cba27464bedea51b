// SPDX-License-Identifier: MIT
/* The position of each query in a sorted table, or -1. */
kernel void binary_search(global int *found, global const int *table, global const int *query,
			  int size)
{
	int i = get_global_id(0), key = query[i], low = 0, high = size - 1, position = -1;
	while (low <= high) {
		int middle = (low + high) / 2, value = table[middle];
		if (value == key) {
			position = middle;
			break;
		}
		if (value < key)
			low = middle + 1;
		else
			high = middle - 1;
	}
	found[i] = position;
}
