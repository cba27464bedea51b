// SPDX-License-Identifier: MIT
/* All-pairs acceleration; bodies (xyz, mass in w) are staged through local memory. */
kernel void nbody(global float4 *accel, global const float4 *body, local float4 *tile, int n,
		  float softening)
{
	int i = get_global_id(0), lid = get_local_id(0), size = get_local_size(0);
	float4 me = body[i];
	float ax = 0.0f, ay = 0.0f, az = 0.0f;
	for (int base = 0; base < n; base += size) {
		tile[lid] = body[base + lid];
		barrier(CLK_LOCAL_MEM_FENCE);
		for (int j = 0; j < size; j++) {
			float4 other = tile[j];
			float dx = other.x - me.x, dy = other.y - me.y, dz = other.z - me.z;
			float inv = rsqrt(dx * dx + dy * dy + dz * dz + softening);
			float f = other.w * inv * inv * inv;
			ax += f * dx;
			ay += f * dy;
			az += f * dz;
		}
		barrier(CLK_LOCAL_MEM_FENCE);
	}
	accel[i] = (float4)(ax, ay, az, 0.0f);
}
