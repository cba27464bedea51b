// SPDX-License-Identifier: MIT
/* Each work-item keeps a 4x4 tile of the product in registers. A row has n4 vectors. */
kernel void sgemm_float4(global float4 *c, global const float4 *a, global const float4 *b, int n4)
{
	int col = get_global_id(0), row = 4 * get_global_id(1);
	float4 acc[4] = { (float4)(0.0f), (float4)(0.0f), (float4)(0.0f), (float4)(0.0f) };
	for (int k = 0; k < n4; k++) {
		float4 b0 = b[(4 * k) * n4 + col], b1 = b[(4 * k + 1) * n4 + col];
		float4 b2 = b[(4 * k + 2) * n4 + col], b3 = b[(4 * k + 3) * n4 + col];
		for (int r = 0; r < 4; r++) {
			float4 v = a[(row + r) * n4 + k];
			acc[r] += v.x * b0 + v.y * b1 + v.z * b2 + v.w * b3;
		}
	}
	for (int r = 0; r < 4; r++)
		c[(row + r) * n4 + col] = acc[r];
}
