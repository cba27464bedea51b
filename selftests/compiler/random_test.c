// SPDX-License-Identifier: MIT
/*
 * Random kernels against an interpreter. For a longer run, set RANDOM_KERNELS to their number and
 * RANDOM_SEED to the first one's seed.
 */
#include "kselftest_harness.h"

#include "model.h"
#include "support.h"

#define QUICK_KERNELS 10
#define TIME_LIMIT_S 86400

/* Rows, flat groups, groups that fill no vector, and a lone work-item. */
static const size_t local_sizes[][2] = {
	{ 16, 1 }, { 64, 1 }, { 32, 2 }, { 16, 3 }, { 8, 8 }, { 4, 4 }, { 128, 1 },
	{ 37, 1 }, { 20, 3 }, { 5, 7 },	 { 1, 32 }, { 3, 1 }, { 1, 1 }, { 24, 1 },
};

/* Some put the end of the range of a char, an int or a uint inside a sub-group. */
static const size_t offsets[] = { 0, 0, 3, 100, 0x7fffffe7, 0xffffffe5 };

/* Left to itself, the compiler would give many of these kernels a width of 1. */
#define WIDTH(lanes) "-w -DATTRIBUTES=__attribute__((intel_reqd_sub_group_size(" #lanes ")))"
static const char *const options[] = {
	"-w -DATTRIBUTES=", WIDTH(1), WIDTH(4), WIDTH(8), WIDTH(16), WIDTH(32),
};

static unsigned long setting(const char *name, unsigned long otherwise)
{
	const char *text = getenv(name);

	return text ? strtoul(text, NULL, 0) : otherwise;
}

static void random_dispatch(struct dispatch *dispatch, uint64_t *state)
{
	const size_t *local = local_sizes[model_random(state) % ARRAY_SIZE(local_sizes)];

	for (int i = 0; i < 2; i++) {
		dispatch->offset[i] = offsets[model_random(state) % ARRAY_SIZE(offsets)];
		dispatch->local[i] = local[i];
		dispatch->global[i] = local[i] * (3 - i);
	}
	dispatch->argument = model_random(state) % 40;
	for (int i = 0; i < INPUT_WORDS; i++)
		dispatch->input[i] = model_random(state) >> model_random(state) % 32;
}

static bool same_words(const uint32_t *got, const uint32_t *want, size_t count, const char *what)
{
	for (size_t i = 0; i < count; i++) {
		if (got[i] != want[i]) {
			printf("# %s[%zu] is %#x, not %#x\n", what, i, got[i], want[i]);
			return false;
		}
	}
	return true;
}

static bool dispatch_agrees(struct rig *rig, cl_kernel kernel, const struct stmt *body,
			    uint64_t *state)
{
	uint32_t want[6 * MAX_GROUP * OUTPUT_WORDS] = {}, got[ARRAY_SIZE(want)], sums[ARRAY_WORDS];
	cl_mem output = rig_buffer(rig, sizeof(got), NULL);
	cl_mem sum_buffer = rig_buffer(rig, sizeof(sums), NULL);
	struct dispatch dispatch = { .output = want };

	random_dispatch(&dispatch, state);
	model_run(body, &dispatch);
	SET_ARG(kernel, 0, output);
	SET_ARG(kernel, 1, sum_buffer);
	SET_ARG(kernel, 2, rig_buffer(rig, sizeof(dispatch.input), dispatch.input));
	SET_ARG(kernel, 3, dispatch.argument);
	rig_launch(rig, kernel, 2, dispatch.offset, dispatch.global, dispatch.local);
	rig_read(rig, output, got, sizeof(got));
	rig_read(rig, sum_buffer, sums, sizeof(sums));
	if (same_words(got, want, ARRAY_SIZE(got), "out") &&
	    same_words(sums, dispatch.sums, ARRAY_WORDS, "sums"))
		return true;
	printf("# with local size %zu x %zu\n", dispatch.local[0], dispatch.local[1]);
	return false;
}

static bool kernel_agrees(uint64_t seed, const char *option)
{
	uint64_t state = seed * 0x9e3779b97f4a7c15;
	struct stmt *body = model_generate(&state);
	/* Enough local sizes, now and then, to get the code that serves any. */
	int dispatches = seed % 5 ? 1 : 8;
	bool agrees = true;
	cl_kernel kernel;
	struct rig rig;
	char *source;
	size_t size;
	FILE *file = open_memstream(&source, &size);

	model_print(file, body);
	fclose(file);
	rig_open(&rig, 0);
	kernel = rig_kernel(&rig, source, "model", option);
	while (agrees && dispatches--)
		agrees = dispatch_agrees(&rig, kernel, body, &state);
	if (!agrees)
		fprintf(stderr, "%s", source);
	rig_close(&rig);
	free(source);
	model_free(body);
	return agrees;
}

FIXTURE(random){};

FIXTURE_SETUP(random)
{
}

FIXTURE_TEARDOWN(random)
{
}

TEST_F_TIMEOUT(random, kernels_agree_with_the_interpreter, TIME_LIMIT_S)
{
	unsigned long first = setting("RANDOM_SEED", 1);

	for (unsigned long seed = first; seed < first + setting("RANDOM_KERNELS", QUICK_KERNELS);
	     seed++) {
		for (size_t i = 0; i < ARRAY_SIZE(options); i++) {
			EXPECT_TRUE(kernel_agrees(seed, options[i]))
			TH_LOG("RANDOM_SEED=%lu with %s", seed, options[i]);
		}
	}
}

TEST_HARNESS_MAIN
