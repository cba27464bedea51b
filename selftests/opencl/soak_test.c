// SPDX-License-Identifier: MIT
/*
 * A long series of kernels, as an autotuner would make them: each is built, run and released. Every
 * one must end as its kind should, and the process must not grow. SOAK_KERNELS says how many.
 */
#include "fixture.h"
#include "usage.h"

#define ITEMS 4096
/* On average, a source comes back so often. */
#define REPEATS 10

/* The allocator, the table of reports and the lanes all have some play. */
#define SPARE_MAPPINGS 16
#define SPARE_HEAP_KIB 256
#define SPARE_RESIDENT_KIB 4096

static const char source[] = "kernel void k(global uint *p, int n) {"
			     "  uint i = get_global_id(0); local uint shared[64];"
			     "  shared[i % 64] = i * N; barrier(CLK_LOCAL_MEM_FENCE);"
			     "  p[i] = shared[(i + 1) % 64]; if (i % 256 == N % 256) { BODY; } }";

static const struct kind {
	const char *name, *body;
	cl_int status;
	unsigned int weight;
} kinds[] = {
	{ "good", "", CL_COMPLETE, 7 },
	{ "endless", "for(;;)", CL_ERROR_KERNEL_TIMEOUT_TI, 4 },
	{ "wild", "p[n]=i", CL_OUT_OF_RESOURCES, 3 },
	{ "trapping", "__builtin_trap()", CL_OUT_OF_RESOURCES, 1 },
	{ "cancelled", "while(n)", CL_COMMAND_CANCELED_HALTER, 4 },
	{ "not compiling", "p[i]=absent", CL_BUILD_PROGRAM_FAILURE, 1 },
};

struct soak {
	cl_context context;
	cl_command_queue queue;
	unsigned int seed, variants;
	unsigned int counts[ARRAY_SIZE(kinds)];
};

static bool has_right_result(struct soak *soak, cl_mem buffer, unsigned int n)
{
	cl_uint result[ITEMS];

	CHECK(clEnqueueReadBuffer(soak->queue, buffer, CL_TRUE, 0, sizeof(result), result, 0, NULL,
				  NULL));
	for (cl_uint i = 0; i < ITEMS; i++) {
		if (result[i] != (i / 64 * 64 + (i + 1) % 64) * n)
			return false;
	}
	return true;
}

static cl_int run(struct soak *soak, const struct kind *kind, cl_program program, cl_mem buffer)
{
	const size_t global = ITEMS, local = 64;
	cl_kernel kernel = clCreateKernel(program, "k", NULL);
	cl_event event;
	cl_int status;

	SET_ARG(kernel, 0, buffer);
	SET_ARG(kernel, 1, -(1 << 28) - rand_r(&soak->seed) % (1 << 30));
	if (kind->status == CL_ERROR_KERNEL_TIMEOUT_TI)
		CHECK(__ti_set_kernel_timeout_ms(kernel, 1 + rand_r(&soak->seed) % 3));
	CHECK(clEnqueueNDRangeKernel(soak->queue, kernel, 1, NULL, &global, &local, 0, NULL,
				     &event));
	if (kind->status == CL_COMMAND_CANCELED_HALTER) {
		usleep(rand_r(&soak->seed) % 3000);
		CHECK(clCancelCommandHALTER(event));
	}
	status = final_status(event);
	CHECK(clReleaseEvent(event));
	CHECK(clReleaseKernel(kernel));
	return status;
}

static bool ends_right(struct soak *soak, const struct kind *kind)
{
	cl_program program =
		clCreateProgramWithSource(soak->context, 1, (const char *[]){ source }, NULL, NULL);
	cl_mem buffer = clCreateBuffer(
		soak->context, 0, sizeof(cl_uint) * ITEMS << rand_r(&soak->seed) % 6, NULL, NULL);
	unsigned int n = 1 + rand_r(&soak->seed) % soak->variants;
	char options[64];
	cl_int status;
	bool right;

	snprintf(options, sizeof(options), "-DN=%uu -DBODY=%s", n, kind->body);
	status = clBuildProgram(program, 0, NULL, options, NULL, NULL) ?:
			 run(soak, kind, program, buffer);
	right = status == kind->status && (status || has_right_result(soak, buffer, n));
	if (!right)
		printf("# a %s kernel, with %s, gave %d\n", kind->name, options, status);
	CHECK(clReleaseMemObject(buffer));
	CHECK(clReleaseProgram(program));
	soak->counts[kind - kinds]++;
	return right;
}

static const struct kind *draw(struct soak *soak)
{
	for (;;) {
		const struct kind *kind = &kinds[rand_r(&soak->seed) % ARRAY_SIZE(kinds)];

		if ((unsigned int)rand_r(&soak->seed) % kinds[0].weight < kind->weight)
			return kind;
	}
}

/* The same kernel comes last each time, and the thread that waits for the compiler has left. */
static struct usage settle(struct soak *soak, const char *when)
{
	struct usage usage;

	if (!ends_right(soak, &kinds[0]))
		abort();
	usleep(200000);
	usage = usage_now();
	printf("# %s: %ld descriptors, %ld threads, %ld mappings, %ld KiB of heap, %ld resident\n",
	       when, usage.descriptors, usage.threads, usage.mappings, usage.heap_kib,
	       usage.resident_kib);
	return usage;
}

#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 7200

TEST(every_kernel_ends_as_it_should_and_nothing_grows)
{
	const unsigned int count = strtoul(getenv("SOAK_KERNELS") ?: "120", NULL, 10);
	struct soak soak = { .seed = 1, .variants = 1 + count / REPEATS / ARRAY_SIZE(kinds) };
	struct usage start, end;
	cl_platform_id platform;
	cl_device_id device;

	setenv("HALTER_LOG", "/dev/null", 1);
	CHECK(clGetPlatformIDs(1, &platform, NULL));
	CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
	soak.context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	soak.queue = clCreateCommandQueue(soak.context, device, LIMITED, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(kinds) + 20; i++)
		ASSERT_TRUE(ends_right(&soak, &kinds[i < ARRAY_SIZE(kinds) ? i : i % 2]));

	start = settle(&soak, "start");
	for (unsigned int i = 0; i < count; i++)
		ASSERT_TRUE(ends_right(&soak, draw(&soak)));
	end = settle(&soak, "end");
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		printf("# %u %s\n", soak.counts[i], kinds[i].name);

	EXPECT_EQ(start.descriptors, end.descriptors);
	EXPECT_EQ(start.threads, end.threads);
	/* A sanitizer holds freed memory back, and looks for leaks itself. */
#ifndef __SANITIZE_ADDRESS__
	EXPECT_GE(start.mappings + SPARE_MAPPINGS, end.mappings);
	EXPECT_GE(start.heap_kib + SPARE_HEAP_KIB, end.heap_kib);
	EXPECT_GE(start.resident_kib + SPARE_RESIDENT_KIB, end.resident_kib);
#endif
	CHECK(clReleaseCommandQueue(soak.queue));
	CHECK(clReleaseContext(soak.context));
}

TEST_HARNESS_MAIN
