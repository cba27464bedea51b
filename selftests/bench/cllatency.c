// SPDX-License-Identifier: MIT
/*
 * The runtime's overheads: cllatency [NAME]...
 *
 * Prints "name value unit" for each figure. With no argument it runs all but "first", which makes
 * sense only alone, in a fresh process. CPU time and peak memory are those of this process, not of
 * a runtime's helper processes.
 */
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "dag.h"
#include "measure.h"
#include "target.h"
#include "transfer.h"

#define BUSY_GROUP 64

static double main_started;

static cl_kernel warm_empty_kernel(const struct target *target)
{
	cl_kernel kernel = build_kernel(target, "kernel void empty(void) {}", "empty");

	for (int i = 0; i < SIZE(200, 2); i++)
		timed_launch(target->queue, kernel, 1, 1);
	return kernel;
}

static void roundtrip(const struct target *target)
{
	static double samples[10000];
	const size_t count = SIZE(ARRAY_SIZE(samples), 100);
	cl_kernel kernel = warm_empty_kernel(target);

	for (size_t i = 0; i < count; i++)
		samples[i] = 1e6 * timed_launch(target->queue, kernel, 1, 1);
	report("roundtrip", "median", percentile(samples, count, 50), "us");
	report("roundtrip", "p99", percentile(samples, count, 99), "us");
	CHECK(clReleaseKernel(kernel));
}

static void burst(const struct target *target)
{
	const int count = SIZE(100000, 1000);
	cl_kernel kernel = warm_empty_kernel(target);
	double start = now();

	for (int i = 0; i < count; i++)
		launch(target->queue, kernel, 1, 1, NULL);
	CHECK(clFinish(target->queue));
	report("burst", "per_launch", 1e6 * (now() - start) / count, "us");

	start = now();
	for (int i = 0; i < count; i++) {
		cl_event event;

		launch(target->queue, kernel, 1, 1, &event);
		CHECK(clReleaseEvent(event));
	}
	CHECK(clFinish(target->queue));
	report("burst", "with_event", 1e6 * (now() - start) / count, "us");
	CHECK(clReleaseKernel(kernel));
}

/* A kernel that adds one to each of @items ints, which begin as zeros. */
struct adder {
	const struct target *target;
	size_t items;
	cl_int *values;
	cl_kernel kernel;
	cl_mem buffer;
};

static struct adder open_adder(const struct target *target, size_t items)
{
	static const char source[] = "kernel void add(global int *v) { v[get_global_id(0)] += 1; }";
	struct adder adder = { target, items, .values = zalloc(items * sizeof(cl_int)) };

	adder.kernel = build_kernel(target, source, "add");
	adder.buffer = new_buffer(target, items * sizeof(cl_int), adder.values);
	SET_ARG(adder.kernel, 0, adder.buffer);
	return adder;
}

/* In microseconds. */
static double median_launch(const struct adder *adder, size_t count)
{
	double *samples = zalloc(count * sizeof(*samples)), median;

	for (size_t i = 0; i < count; i++)
		samples[i] = timed_launch(adder->target->queue, adder->kernel, adder->items, 64);
	median = percentile(samples, count, 50);
	free(samples);
	return 1e6 * median;
}

static void close_adder(struct adder *adder, size_t launches)
{
	read_buffer(adder->target->queue, adder->buffer, adder->items * sizeof(cl_int),
		    adder->values);
	for (size_t i = 0; i < adder->items; i++)
		require(adder->values[i] == (cl_int)launches, "the adding kernel's result");
	CHECK(clReleaseKernel(adder->kernel));
	CHECK(clReleaseMemObject(adder->buffer));
	free(adder->values);
}

/* A round trip and a burst with a few work-groups of real work, which could be shared out. */
static void small(const struct target *target)
{
	const size_t count = SIZE(5000, 50);
	struct adder adder = open_adder(target, 1024);
	double median = median_launch(&adder, count), start = now();

	for (size_t i = 0; i < 4 * count; i++)
		launch(target->queue, adder.kernel, adder.items, 64, NULL);
	CHECK(clFinish(target->queue));
	report("small", "burst", 1e6 * (now() - start) / (4 * count), "us");
	report("small", "roundtrip", median, "us");
	close_adder(&adder, 5 * count);
}

/* Work that is worth every unit, yet lasts only a few times as long as waking a thread does. */
static void medium(const struct target *target)
{
	const size_t count = SIZE(2000, 5);
	struct adder adder = open_adder(target, 1 << 19);

	report("medium", "median", median_launch(&adder, count), "us");
	close_adder(&adder, count);
}

static void transfer(const struct target *target)
{
	measure_transfers(target, "transfer1m", SIZE(1 << 20, 1 << 12), SIZE(200, 1));
	measure_transfers(target, "transfer128m", SIZE(128 << 20, 3 << 20), SIZE(4, 1));
}

static void dag10k(const struct target *target)
{
	measure_dag(target, "dag10k", SIZE(10000, 100));
}

static void dag100k(const struct target *target)
{
	measure_dag(target, "dag100k", SIZE(100000, 1000));
}

/* A few microseconds of dependent arithmetic for each work-item. The store never happens. */
static cl_kernel busy_kernel(const struct target *target, cl_mem *sink)
{
	static const char source[] =
		"kernel void busy(global uint *sink, uint never)\n"
		"{\n"
		"    uint x = get_global_id(0) | 1;\n"
		"    for (int i = 0; i < 1000; i++) x = (x ^ (x >> 13)) * 0x9e3779b1u;\n"
		"    if (x == never) *sink = x;\n"
		"}\n";
	cl_kernel kernel = build_kernel(target, source, "busy");
	cl_uint zero = 0;

	*sink = new_buffer(target, sizeof(zero), &zero);
	SET_ARG(kernel, 0, *sink);
	SET_ARG(kernel, 1, zero);
	return kernel;
}

static double time_groups(cl_command_queue queue, cl_kernel busy, size_t groups)
{
	return timed_launch(queue, busy, groups * BUSY_GROUP, BUSY_GROUP);
}

/* The number of work-groups that keeps the device busy for about @seconds. */
static size_t groups_lasting(cl_command_queue queue, cl_kernel busy, double seconds)
{
	for (size_t groups = SIZE(2048, 16);; groups *= 2) {
		double once = time_groups(queue, busy, groups);
		double best = fmin(once, time_groups(queue, busy, groups));

		if (best >= seconds / 10)
			return ceil(groups * seconds / best);
	}
}

struct long_job {
	cl_command_queue queue;
	cl_kernel kernel;
	size_t groups, local;
	atomic_int *flag; /* if not NULL, the kernel runs until this is set */
	double seconds;
	atomic_bool done;
};

static void *set_flag_later(void *flag)
{
	pause_for(SIZE(2.0, 0.1));
	atomic_store((atomic_int *)flag, 1);
	return NULL;
}

static void *run_long_job(void *arg)
{
	struct long_job *job = arg;
	pthread_t timer;

	if (job->flag) {
		require(!pthread_create(&timer, NULL, set_flag_later, job->flag),
			"cannot start a thread");
		pthread_detach(timer);
	}
	job->seconds = timed_launch(job->queue, job->kernel, job->groups * job->local, job->local);
	atomic_store(&job->done, true);
	return NULL;
}

/* Times @tiny again and again while @job runs. Returns the number of samples. */
static size_t sample_beside(struct long_job *job, cl_command_queue queue, cl_kernel tiny,
			    double *samples, size_t room)
{
	/* At small sizes only results count, and a busy machine must not make one wrong. */
	size_t count = 0, least = SIZE(0, 1);
	pthread_t thread;

	require(!pthread_create(&thread, NULL, run_long_job, job), "cannot start a thread");
	pause_for(SIZE(0.1, 0.01));
	while (count < least || (count < room && !atomic_load(&job->done))) {
		samples[count++] = 1e3 * timed_launch(queue, tiny, 1, 1);
		pause_for(0.01);
	}
	pthread_join(thread, NULL);
	require(count, "the long NDRange ended before the first sample");
	return count;
}

/* Reports how long a one-item kernel takes on the target's queue while @job runs on another. */
static void report_beside(const struct target *target, const char *name, struct long_job *job)
{
	static const char source[] = "kernel void tick(global uint *n) { *n += 1; }";
	static double samples[4096];
	cl_kernel tiny = build_kernel(target, source, "tick");
	cl_uint ticks = 0;
	cl_mem counter;
	size_t count;

	counter = new_buffer(target, sizeof(ticks), &ticks);
	SET_ARG(tiny, 0, counter);
	timed_launch(target->queue, tiny, 1, 1);
	count = sample_beside(job, target->queue, tiny, samples, ARRAY_SIZE(samples));
	read_buffer(target->queue, counter, sizeof(ticks), &ticks);
	require(ticks == count + 1, "a tiny kernel did not run");
	report(name, "median", percentile(samples, count, 50), "ms");
	report(name, "max", percentile(samples, count, 100), "ms");
	report(name, "samples", count, "count");
	CHECK(clReleaseKernel(tiny));
	CHECK(clReleaseMemObject(counter));
}

/*
 * One thread runs a 2 s NDRange on queue A. From 100 ms in, this one runs a one-item kernel on
 * queue B, sleeps 10 ms, and repeats. A runtime that makes B wait for A yields one or two samples,
 * so read the median together with the sample count.
 */
static void responsive(const struct target *target)
{
	struct long_job job = { .queue = new_queue(target, 0), .local = BUSY_GROUP };
	double alone;
	cl_mem sink;

	job.kernel = busy_kernel(target, &sink);
	job.groups = groups_lasting(target->queue, job.kernel, SIZE(2.0, 0.2));
	alone = time_groups(job.queue, job.kernel, job.groups);
	report_beside(target, "responsive", &job);
	report("responsive", "long_alone", 1e3 * alone, "ms");
	report("responsive", "long_shared", 1e3 * job.seconds, "ms");

	CHECK(clReleaseKernel(job.kernel));
	CHECK(clReleaseMemObject(sink));
	CHECK(clReleaseCommandQueue(job.queue));
}

/*
 * The same behind one work-group for each unit, which spins until the host sets a flag after 2 s.
 * A runtime that cannot preempt reports about that time, where it would otherwise never return.
 * The device must see the host's store while the kernel runs, as CPU devices do.
 */
static void endless(const struct target *target)
{
	static const char source[] =
		"kernel void spin(volatile global int *flag) { while (!*flag); }";
	static _Alignas(4096) atomic_int flag;
	struct long_job job = { .queue = new_queue(target, 0),
				.groups = unit_count(target),
				.local = 1,
				.flag = &flag };
	cl_int status;
	cl_mem buffer;

	flag = 1;
	buffer = clCreateBuffer(target->context, CL_MEM_USE_HOST_PTR, sizeof(flag), &flag, &status);
	CHECK(status);
	job.kernel = build_kernel(target, source, "spin");
	SET_ARG(job.kernel, 0, buffer);
	timed_launch(job.queue, job.kernel, job.groups, 1);
	flag = 0;
	report_beside(target, "endless", &job);

	CHECK(clReleaseKernel(job.kernel));
	CHECK(clReleaseMemObject(buffer));
	CHECK(clReleaseCommandQueue(job.queue));
}

static void idle(const struct target *target)
{
	cl_kernel busy;
	double before;
	cl_mem sink;

	busy = busy_kernel(target, &sink);
	for (int i = 0; i < SIZE(20, 2); i++)
		time_groups(target->queue, busy, 256);
	before = cpu_time();
	pause_for(SIZE(1.0, 0.05));
	report("idle", "cpu", 1e3 * (cpu_time() - before), "ms");
	CHECK(clReleaseKernel(busy));
	CHECK(clReleaseMemObject(sink));
}

/* Builds one small kernel from source, runs it and checks the result. */
static void first(const struct target *target)
{
	static const char source[] = "kernel void ramp(global float *v) "
				     "{ int i = get_global_id(0); v[i] = 2.0f * i + 1.0f; }";
	cl_kernel kernel = build_kernel(target, source, "ramp");
	float values[1024] = {};
	struct rusage usage;
	double elapsed;
	cl_mem buffer;

	buffer = new_buffer(target, sizeof(values), values);
	SET_ARG(kernel, 0, buffer);
	launch(target->queue, kernel, ARRAY_SIZE(values), 64, NULL);
	read_buffer(target->queue, buffer, sizeof(values), values);
	elapsed = now() - main_started;

	for (size_t i = 0; i < ARRAY_SIZE(values); i++)
		require(values[i] == 2 * i + 1, "the first kernel's result");
	getrusage(RUSAGE_SELF, &usage);
	report("first", "result", 1e3 * elapsed, "ms");
	report("first", "peak_rss", usage.ru_maxrss / 1024.0, "MiB");
	CHECK(clReleaseKernel(kernel));
	CHECK(clReleaseMemObject(buffer));
}

static const struct mode {
	const char *name;
	void (*measure)(const struct target *target);
} modes[] = {
	{ .name = "roundtrip", .measure = roundtrip },
	{ .name = "burst", .measure = burst },
	{ .name = "small", .measure = small },
	{ .name = "medium", .measure = medium },
	{ .name = "transfer", .measure = transfer },
	{ .name = "dag10k", .measure = dag10k },
	{ .name = "dag100k", .measure = dag100k },
	{ .name = "responsive", .measure = responsive },
	{ .name = "endless", .measure = endless },
	{ .name = "idle", .measure = idle },
	{ .name = "first", .measure = first },
};

/* Exits if there is none. */
static const struct mode *find_mode(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(modes); i++)
		if (!strcmp(name, modes[i].name))
			return &modes[i];

	fputs("usage: cllatency [NAME...], with NAME one of:", stderr);
	for (size_t i = 0; i < ARRAY_SIZE(modes); i++)
		fprintf(stderr, " %s", modes[i].name);
	fputc('\n', stderr);
	exit(EXIT_SETUP);
}

int main(int argc, char **argv)
{
	struct target target;

	main_started = now();
	for (int i = 1; i < argc; i++)
		find_mode(argv[i]);

	open_target(&target);
	for (int i = 1; i < argc; i++)
		find_mode(argv[i])->measure(&target);
	for (size_t i = 0; argc == 1 && i < ARRAY_SIZE(modes); i++)
		if (modes[i].measure != first)
			modes[i].measure(&target);
	close_target(&target);
	return EXIT_SUCCESS;
}
