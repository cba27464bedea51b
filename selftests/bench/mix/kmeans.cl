// SPDX-License-Identifier: MIT
/* Assigns each point to its nearest centre. */
kernel void kmeans(global int *cluster, global const float *points, constant float *centres, int n,
		   int k, int dimensions)
{
	int i = get_global_id(0);
	if (i >= n)
		return;
	float least = FLT_MAX;
	int best = 0;
	for (int c = 0; c < k; c++) {
		float square = 0.0f;
		for (int d = 0; d < dimensions; d++) {
			float delta = points[i * dimensions + d] - centres[c * dimensions + d];
			square += delta * delta;
		}
		if (square < least) {
			least = square;
			best = c;
		}
	}
	cluster[i] = best;
}
