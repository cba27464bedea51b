// SPDX-License-Identifier: MIT
/* Rectangular transfers, against a byte-by-byte model. */
#include "fixture.h"

#define SIZE 1024

struct layout {
	size_t origin[3], row, slice;
};

static struct layout random_layout(const size_t *region)
{
	struct layout layout = { .origin = { random() % 5, random() % 3, random() % 2 } };

	layout.row = region[0] + random() % 6;
	layout.slice = layout.row * (region[1] + random() % 3);
	return layout;
}

static void random_region(size_t *region)
{
	region[0] = 1 + random() % 7;
	region[1] = 1 + random() % 4;
	region[2] = 1 + random() % 3;
}

static size_t volume(const size_t *region)
{
	return region[0] * region[1] * region[2];
}

/* The offset of the region's byte number @i. */
static size_t place(const struct layout *layout, const size_t *region, size_t i)
{
	return layout->origin[0] + i % region[0] +
	       (layout->origin[1] + i / region[0] % region[1]) * layout->row +
	       (layout->origin[2] + i / region[0] / region[1]) * layout->slice;
}

static void model_copy(char *to, const struct layout *at, const char *from, const struct layout *of,
		       const size_t *region)
{
	for (size_t i = 0; i < volume(region); i++)
		to[place(at, region, i)] = from[place(of, region, i)];
}

static bool model_overlap(const struct layout *a, const struct layout *b, const size_t *region)
{
	bool taken[SIZE] = {}, overlap = false;

	for (size_t i = 0; i < volume(region); i++)
		taken[place(a, region, i)] = true;
	for (size_t i = 0; i < volume(region); i++)
		overlap |= taken[place(b, region, i)];
	return overlap;
}

static void scramble(char *bytes)
{
	for (int i = 0; i < SIZE; i++)
		bytes[i] = (char)random();
}

TEST_F(cl, write_copy_and_read_match_the_model)
{
	char host[SIZE], model_a[SIZE] = {}, model_b[SIZE] = {}, model_host[SIZE], seen[SIZE];
	struct rig *rig = &self->rig;
	cl_mem a = rig_buffer(rig, SIZE, NULL), b = rig_buffer(rig, SIZE, NULL);

	srandom(1);
	for (int round = 0; round < 100; round++) {
		struct layout h, p, q;
		size_t region[3];

		random_region(region);
		h = random_layout(region);
		p = random_layout(region);
		q = random_layout(region);
		scramble(host);
		model_copy(model_a, &p, host, &h, region);
		model_copy(model_b, &q, model_a, &p, region);
		memcpy(model_host, host, SIZE);
		model_copy(model_host, &p, model_b, &q, region);

		CHECK(clEnqueueWriteBufferRect(rig->queue, a, CL_FALSE, p.origin, h.origin, region,
					       p.row, p.slice, h.row, h.slice, host, 0, NULL,
					       NULL));
		CHECK(clEnqueueCopyBufferRect(rig->queue, a, b, p.origin, q.origin, region, p.row,
					      p.slice, q.row, q.slice, 0, NULL, NULL));
		CHECK(clEnqueueReadBufferRect(rig->queue, b, CL_TRUE, q.origin, p.origin, region,
					      q.row, q.slice, p.row, p.slice, host, 0, NULL, NULL));
		ASSERT_EQ(0, memcmp(model_host, host, SIZE));
		rig_read(rig, b, seen, SIZE);
		ASSERT_EQ(0, memcmp(model_b, seen, SIZE));
	}
}

TEST_F(cl, only_rectangles_that_share_a_byte_overlap)
{
	struct rig *rig = &self->rig;
	char model[SIZE], seen[SIZE];
	int refused = 0;
	cl_mem buffer;

	srandom(2);
	scramble(model);
	buffer = rig_buffer(rig, SIZE, model);
	for (int round = 0; round < 300; round++) {
		struct layout p, q;
		size_t region[3];
		bool overlap;

		random_region(region);
		p = random_layout(region);
		q = random_layout(region);
		q.row = p.row;
		q.slice = p.slice;
		overlap = model_overlap(&p, &q, region);
		ASSERT_EQ(overlap ? CL_MEM_COPY_OVERLAP : CL_SUCCESS,
			  clEnqueueCopyBufferRect(rig->queue, buffer, buffer, p.origin, q.origin,
						  region, p.row, p.slice, q.row, q.slice, 0, NULL,
						  NULL));
		if (!overlap)
			model_copy(model, &q, model, &p, region);
		refused += overlap;
	}
	rig_read(rig, buffer, seen, SIZE);
	EXPECT_EQ(0, memcmp(model, seen, SIZE));
	EXPECT_TRUE(refused > 30 && refused < 270);
}

TEST_F(cl, pitches_of_zero_are_tight)
{
	const size_t zero[3] = {}, origin[] = { 0, 0, 1 }, region[] = { 2, 2, 2 };
	cl_mem buffer = rig_buffer(&self->rig, 12, "abcdefghijkl");
	char seen[9] = {};

	CHECK(clEnqueueReadBufferRect(self->rig.queue, buffer, CL_TRUE, origin, zero, region, 0, 0,
				      0, 0, seen, 0, NULL, NULL));
	EXPECT_STREQ("efghijkl", seen);
}

TEST_F(cl, bad_rectangles)
{
	static const struct {
		const char *cause;
		size_t region[3];
		struct layout layout;
	} cases[] = {
		{ "empty", { 4, 0, 1 }, {} },
		{ "row pitch 3", { 4, 2, 1 }, { .row = 3 } },
		{ "slice pitch 4", { 4, 2, 1 }, { .slice = 4 } },
		{ "slice pitch 9", { 4, 2, 1 }, { .slice = 9 } },
		{ "do not fit", { 4, 2, 1 }, { .row = SIZE - 3 } },
		{ "do not fit", { 4, 2, 1 }, { .origin = { 1, 0, SIZE / 8 - 1 } } },
		{ "overflows", { 4, 2, 1 }, { .origin = { 0, 1ull << 62, 0 } } },
		{ "overflows", { 4, 1ull << 62, 1 }, {} },
		{ "overflows", { 4, 1, (1ull << 62) + 1 }, {} },
	};
	const size_t zero[3] = {}, far[] = { 512, 0, 0 }, region[] = { 4, 2, 2 };
	cl_mem buffer = rig_buffer(&self->rig, SIZE, NULL);
	cl_command_queue queue = self->rig.queue;
	char host[SIZE];

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const struct layout *layout = &cases[i].layout;

		EXPECT_REFUSED(CL_INVALID_VALUE, cases[i].cause,
			       clEnqueueReadBufferRect(queue, buffer, CL_TRUE, layout->origin, zero,
						       cases[i].region, layout->row, layout->slice,
						       0, 0, host, 0, NULL, NULL));
	}
	EXPECT_REFUSED(CL_INVALID_VALUE, "origin is NULL",
		       clEnqueueCopyBufferRect(queue, buffer, buffer, zero, NULL, region, 0, 0, 0,
					       0, 0, NULL, NULL));
	EXPECT_REFUSED(CL_INVALID_VALUE, "pitches differ",
		       clEnqueueCopyBufferRect(queue, buffer, buffer, zero, far, region, 4, 8, 8,
					       16, 0, NULL, NULL));
}

TEST_HARNESS_MAIN
