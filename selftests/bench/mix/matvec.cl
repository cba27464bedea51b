// SPDX-License-Identifier: MIT
/* A dense matrix times a vector, one row for each work-item. */
kernel void matvec(global float *y, global const float *matrix, global const float *x, int rows,
		   int columns)
{
	int row = get_global_id(0);
	if (row < rows) {
		float sum = 0.0f;
		for (int j = 0; j < columns; j++)
			sum += matrix[row * columns + j] * x[j];
		y[row] = sum;
	}
}
