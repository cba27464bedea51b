// SPDX-License-Identifier: MIT
#define BOUNCES 4
#define EPSILON 1e-3f

typedef struct {
	float3 centre;
	float3 colour;
	float radius;
	float mirror;
} Sphere;

typedef struct {
	float3 origin;
	float3 direction;
} Ray;

/* The nearest sphere on the ray, or -1. */
int nearest(const Ray *ray, global const Sphere *spheres, int count, float *distance)
{
	int hit = -1;
	*distance = INFINITY;
	for (int i = 0; i < count; i++) {
		float3 to = spheres[i].centre - ray->origin;
		float along = dot(to, ray->direction);
		float square = along * along - dot(to, to) + spheres[i].radius * spheres[i].radius;
		if (square < 0.0f)
			continue;
		float t = along - sqrt(square);
		if (t > EPSILON && t < *distance) {
			*distance = t;
			hit = i;
		}
	}
	return hit;
}

/* Spheres, some of them mirrors, with shadows from one distant light. */
kernel void raytrace(global float4 *out, global const Sphere *spheres, int count, int w, int h)
{
	int x = get_global_id(0), y = get_global_id(1);
	if (x >= w || y >= h)
		return;
	const float3 light = (float3)(0.48f, 0.64f, -0.6f), sky = (float3)(0.3f, 0.5f, 0.8f);
	Ray ray = { (float3)(0.0f), normalize((float3)(x - 0.5f * w, 0.5f * h - y, w)) };
	float3 colour = 0.0f;
	float weight = 1.0f, t;
	for (int bounce = 0; bounce < BOUNCES; bounce++) {
		int hit = nearest(&ray, spheres, count, &t);
		if (hit < 0) {
			colour += weight * sky;
			break;
		}
		Sphere sphere = spheres[hit];
		float3 point = ray.origin + t * ray.direction;
		float3 normal = normalize(point - sphere.centre);
		Ray shadow = { point, light };
		float lit = dot(normal, light);
		if (lit < 0.0f || nearest(&shadow, spheres, count, &t) >= 0)
			lit = 0.0f;
		colour += weight * (1.0f - sphere.mirror) * (0.1f + lit) * sphere.colour;
		if (sphere.mirror == 0.0f)
			break;
		weight *= sphere.mirror;
		ray.origin = point;
		ray.direction -= 2.0f * dot(ray.direction, normal) * normal;
	}
	out[y * w + x] = (float4)(colour, 1.0f);
}
