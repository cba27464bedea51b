// SPDX-License-Identifier: MIT
/* CSR matrix times vector, one row per work-item. */
kernel void spmv(global float *y, global const int *start, global const int *column,
		 global const float *value, global const float *x, int rows)
{
	int row = get_global_id(0);
	if (row >= rows)
		return;
	float acc = 0.0f;
	for (int j = start[row], end = start[row + 1]; j < end; j++)
		acc += value[j] * x[column[j]];
	y[row] = acc;
}
