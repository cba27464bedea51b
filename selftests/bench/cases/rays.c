// SPDX-License-Identifier: MIT
/* The scene of raytrace.cl, and the same tracer in doubles. */
#include <math.h>
#include <stdlib.h>

#include "cases.h"

#define SPHERES 16
#define BOUNCES 4
#define EPSILON 1e-3

struct sphere {
	cl_float3 centre, colour;
	cl_float radius, mirror;
};

struct vector {
	double x, y, z;
};

static struct vector widen(cl_float3 v)
{
	return (struct vector){ v.s[0], v.s[1], v.s[2] };
}

static double dot(struct vector a, struct vector b)
{
	return a.x * b.x + a.y * b.y + a.z * b.z;
}

static struct vector add_scaled(struct vector a, double scale, struct vector b)
{
	return (struct vector){ a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z };
}

static struct vector unit(struct vector v)
{
	return add_scaled((struct vector){}, 1 / sqrt(dot(v, v)), v);
}

static const struct sphere *nearest(const struct sphere *scene, struct vector origin,
				    struct vector direction, double *distance)
{
	const struct sphere *hit = NULL;

	*distance = INFINITY;
	for (const struct sphere *s = scene; s < scene + SPHERES; s++) {
		struct vector to = add_scaled(widen(s->centre), -1, origin);
		double along = dot(to, direction);
		double square = along * along - dot(to, to) + s->radius * s->radius;
		double t = square < 0 ? 0 : along - sqrt(square);

		if (t > EPSILON && t < *distance) {
			*distance = t;
			hit = s;
		}
	}
	return hit;
}

static struct vector trace(const struct sphere *scene, struct vector direction)
{
	const struct vector light = { 0.48, 0.64, -0.6 }, sky = { 0.3, 0.5, 0.8 };
	struct vector point = {}, colour = {}, normal;
	double weight = 1, t, lit;

	for (int bounce = 0; bounce < BOUNCES && weight > 0; bounce++) {
		const struct sphere *hit = nearest(scene, point, direction, &t);

		if (!hit)
			return add_scaled(colour, weight, sky);
		point = add_scaled(point, t, direction);
		normal = unit(add_scaled(point, -1, widen(hit->centre)));
		lit = nearest(scene, point, light, &t) ? 0 : fmax(dot(normal, light), 0);
		colour = add_scaled(colour, weight * (1 - hit->mirror) * (0.1 + lit),
				    widen(hit->colour));
		weight *= hit->mirror;
		direction = add_scaled(direction, -2 * dot(direction, normal), normal);
	}
	return colour;
}

/* A shaken grid before the camera, in which two spheres of three are mirrors. */
static const struct sphere *arg_scene(struct bench *bench)
{
	struct sphere *scene = zalloc(SPHERES * sizeof(*scene));

	for (int i = 0; i < SPHERES; i++) {
		float *r = random_floats(bench, 7, 0, 1);
		int column = i % 4, row = i / 4;

		scene[i] = (struct sphere){
			.centre.s = { 2 * column - 3.5f + r[0], 1.5f * row - 2.75f + r[1],
				      7 + 3 * r[2] },
			.colour.s = { r[3], r[4], r[5] },
			.radius = 0.6f + 0.5f * r[6],
			.mirror = 0.4f * (i % 3),
		};
		free(r);
	}
	return arg_buffer(bench, scene, SPHERES * sizeof(*scene), false);
}

bool raytrace(struct bench *bench)
{
	const int w = SIZE(512, 60), h = SIZE(384, 45);
	const float *out = arg_output(bench, w * h * sizeof(cl_float4));
	const struct sphere *scene = arg_scene(bench);
	int differing = 0;

	arg_int(bench, SPHERES);
	arg_int(bench, w);
	arg_int(bench, h);
	run_tiles(bench, w, h, 8, 8);
	declare_work(bench, 0, buffer_bytes(bench));

	for (int i = 0; i < w * h; i++) {
		int x = i % w, y = i / w;
		struct vector want =
			trace(scene, unit((struct vector){ x - 0.5 * w, 0.5 * h - y, w }));
		struct vector got = { out[4 * i], out[4 * i + 1], out[4 * i + 2] };
		struct vector error = add_scaled(got, -1, want);

		differing += dot(error, error) > 1e-4;
	}
	/* Rounding decides a ray that grazes a sphere: accept 0.5%. */
	return sum_floats(bench, out, 4 * w * h) && differing <= w * h / 200;
}
