// SPDX-License-Identifier: MIT
/*
 * The real cost of the scheduler, on simulated devices of each size.
 *
 * A run is cut into spans of real time, and the same seed gives the same spans. So each run is
 * repeated, and each span counts with the median of its times. An interrupt or another process that
 * lengthens a span in one round then shows neither in the mean nor in the maximum.
 */

#include <malloc.h>
#include <stdio.h>
#include <sys/mman.h>

#include <linux/minmax.h>

#include "sim/meter.h"
#include "sim/sim.h"

#define LENGTH(array) (sizeof(array) / sizeof(*(array)))

#define MAX_ROUNDS 31
#define MAX_SPANS (1 << 19)
#define HUGE_PAGE_SIZE (2UL << 20)
#define HEAP_SIZE (256UL << 20)
#define MAX_CLIENTS 4
#define MEASURED_SLICES 10000
#define CALIBRATION_SPANS 10000
#define UNIT_NS (100 * US)

static const u32 cu_counts[] = { 2, 16, 256 };
static const u32 queue_counts[] = { 1, 32, 1000 };
static unsigned int nr_rounds = 5;

struct workload {
	const char *name;
	void (*start)(struct queue *queue);
};

struct figures {
	double slice_ns;
	double locked_ns; /* for each slice, as the next three are */
	double holds;
	double wakes;
	double timer_starts;
	double mean_hold_ns;
	double p99_hold_ns;
	double max_hold_ns;
	double busy; /* the part of the virtual time for which the lock would be held */
};

struct round {
	struct meter_record record;
	u64 nr_slices;
	u64 virtual_ns;
};

static struct round all_rounds[LENGTH(cu_counts)][MAX_ROUNDS];

static void start_long(struct queue *queue)
{
	job_submit(queue, (struct job_model){ .units = MANY_UNITS, .unit_ns = UNIT_NS });
}

static void start_urgent(struct queue *queue)
{
	struct stream_model stream = {
		.job = { .units = 1, .unit_ns = UNIT_NS },
		.nr_jobs = U64_MAX,
		.pause_ns = QUANTUM_NS / 2,
		.guest = true,
	};

	start_long(queue);
	if (!queue->index)
		stream_start(queue_create(queue->client, HALTER_PRIORITY_HIGH, 0), stream);
}

static void start_parked(struct queue *queue)
{
	struct job_model job = { .units = sim.options.nr_cus, .unit_ns = 4 * QUANTUM_NS };

	stream_start(queue, (struct stream_model){ .job = job, .nr_jobs = U64_MAX });
}

static void start_short(struct queue *queue)
{
	struct job_model job = { .units = sim.options.nr_cus, .unit_ns = UNIT_NS };

	stream_start(queue, (struct stream_model){ .job = job, .nr_jobs = U64_MAX });
}

static void start_expiring(struct queue *queue)
{
	struct job_model job = {
		.units = sim.options.nr_cus,
		.unit_ns = ENDLESS_NS,
		.limit_ns = QUANTUM_NS / 2,
	};

	stream_start(queue, (struct stream_model){ .job = job, .nr_jobs = U64_MAX });
}

static const struct workload workloads[] = {
	{ "long", start_long },	    { "parked", start_parked },	    { "short", start_short },
	{ "urgent", start_urgent }, { "expiring", start_expiring },
};

static void run_slices(u64 count)
{
	for (u64 end = sim.nr_slices + count; sim.nr_slices < end;)
		machine_run(QUANTUM_NS / 4);
}

static void round_run(struct round *round, const struct workload *workload, u32 nr_cus,
		      u32 nr_queues)
{
	struct client *clients[MAX_CLIENTS];

	sim_start((struct sim_options){ .seed = 1, .nr_cus = nr_cus, .unwatched = true });
	for (u32 i = 0; i < nr_queues; i++) {
		if (i < MAX_CLIENTS)
			clients[i] = client_create((struct client_model){});
		workload->start(queue_create(clients[i % MAX_CLIENTS], HALTER_PRIORITY_NORMAL, 0));
	}
	run_slices(MEASURED_SLICES / 2);

	round->nr_slices = sim.nr_slices;
	round->virtual_ns = machine_now();
	meter = &round->record;
	run_slices(MEASURED_SLICES);
	meter = NULL;
	round->nr_slices = sim.nr_slices - round->nr_slices;
	round->virtual_ns = machine_now() - round->virtual_ns;
	sim_end();
}

static void rounds_reset(struct round *rounds)
{
	for (unsigned int i = 0; i < nr_rounds; i++) {
		struct meter_span *spans = rounds[i].record.spans;

		if (!spans)
			spans = machine_alloc(MAX_SPANS, sizeof(*spans));
		rounds[i].record = (struct meter_record){ .spans = spans, .room = MAX_SPANS };
	}
}

static int compare_u32(const void *a, const void *b)
{
	return (*(const u32 *)a > *(const u32 *)b) - (*(const u32 *)a < *(const u32 *)b);
}

static u32 span_median(const struct round *rounds, size_t span)
{
	u32 times[MAX_ROUNDS];

	for (unsigned int i = 0; i < nr_rounds; i++) {
		require(rounds[i].record.nr_spans == rounds->record.nr_spans, "the rounds differ");
		times[i] = rounds[i].record.spans[span].ns;
	}
	qsort(times, nr_rounds, sizeof(*times), compare_u32);
	return times[nr_rounds / 2];
}

/* What a span takes in which nothing is done. */
static double empty_span_ns(struct round *rounds)
{
	double sum = 0;

	rounds_reset(rounds);
	for (unsigned int i = 0; i < nr_rounds; i++) {
		meter = &rounds[i].record;
		for (int j = 0; j < CALIBRATION_SPANS; j++)
			meter_enter(METER_INSIDE);
		meter_enter(METER_OUTSIDE);
		meter = NULL;
	}
	for (int j = 0; j < CALIBRATION_SPANS; j++)
		sum += span_median(rounds, j);
	return sum / CALIBRATION_SPANS;
}

static struct figures rounds_figures(const struct round *rounds, double empty_ns)
{
	const struct meter_record *record = &rounds->record;
	u32 *holds = machine_alloc(record->nr_spans, sizeof(*holds));
	double all_ns = 0, locked_ns = 0, nr_slices = rounds->nr_slices;
	struct figures figures;
	size_t nr_holds = 0, p99;

	for (size_t i = 0; i < record->nr_spans; i++) {
		u32 ns = span_median(rounds, i);

		all_ns += ns - empty_ns;
		if (record->spans[i].state == METER_LOCKED) {
			locked_ns += ns - empty_ns;
			holds[nr_holds++] = ns;
		}
	}
	require(nr_holds, "the lock is never taken");
	qsort(holds, nr_holds, sizeof(*holds), compare_u32);
	p99 = nr_holds * 99 / 100;

	figures = (struct figures){
		.slice_ns = all_ns / nr_slices,
		.locked_ns = locked_ns / nr_slices,
		.holds = nr_holds / nr_slices,
		.wakes = record->nr_wakes / nr_slices,
		.timer_starts = record->nr_timer_starts / nr_slices,
		.mean_hold_ns = locked_ns / nr_holds,
		.p99_hold_ns = holds[p99] - empty_ns,
		.max_hold_ns = holds[nr_holds - 1] - empty_ns,
		.busy = locked_ns / rounds->virtual_ns,
	};
	free(holds);
	return figures;
}

/* Prints a row for each number of CUs. Returns the ratio of the last one's cost to the first's. */
static double measure(const struct workload *workload, u32 nr_queues)
{
	double empty_ns = empty_span_ns(all_rounds[0]), smallest_ns = 0, ratio = 0;

	for (size_t i = 0; i < LENGTH(cu_counts); i++)
		rounds_reset(all_rounds[i]);
	/* The sizes take turns, so that a change in the machine's speed falls on all alike. */
	for (unsigned int j = 0; j < nr_rounds; j++) {
		for (size_t i = 0; i < LENGTH(cu_counts); i++)
			round_run(&all_rounds[i][j], workload, cu_counts[i], nr_queues);
	}

	for (size_t i = 0; i < LENGTH(cu_counts); i++) {
		struct figures f = rounds_figures(all_rounds[i], empty_ns);

		smallest_ns = i ? smallest_ns : f.slice_ns;
		ratio = f.slice_ns / smallest_ns;
		printf("| %s | %u | %u | %.0f | %.2f | %.0f | %.0f | %.0f | %.2f%% |",
		       workload->name, nr_queues, cu_counts[i], f.slice_ns, ratio, f.mean_hold_ns,
		       f.p99_hold_ns, f.max_hold_ns, 100 * f.busy);
		printf(" %.2f | %.2f | %.2f |\n", f.holds, f.wakes, f.timer_starts);
		fflush(stdout);
	}
	return ratio;
}

/*
 * A kernel's objects lie in huge pages. Here they lie among the stacks of a thousand threads, and in
 * small pages the misses of the TLB would cost more than the scheduler does.
 */
static bool heap_use_huge_pages(void)
{
	void *heap;
	int ret;

	mallopt(M_MMAP_MAX, 0);
	mallopt(M_TRIM_THRESHOLD, -1);
	heap = aligned_alloc(HUGE_PAGE_SIZE, HEAP_SIZE);
	require(heap, "out of memory");
	ret = madvise(heap, HEAP_SIZE, MADV_HUGEPAGE);
	free(heap);
	return !ret;
}

static bool parse_rounds(const char *text)
{
	char *end;
	unsigned long value = strtoul(text, &end, 10);

	nr_rounds = value;
	return !*end && value % 2 && value <= MAX_ROUNDS;
}

int main(int argc, char **argv)
{
	double worst = 0;

	if (argc > 2 || (argc == 2 && !parse_rounds(argv[1]))) {
		fprintf(stderr, "usage: simbench [ROUNDS], an odd number up to %d\n", MAX_ROUNDS);
		return 2;
	}
	if (!heap_use_huge_pages())
		fputs("simbench: no huge pages, so large devices will seem slower\n", stderr);

	puts("| Work | Queues | CUs | Slice | Ratio | Hold | 99% | Longest | Busy | Holds | Wakes | Timers |");
	puts("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
	for (size_t i = 0; i < LENGTH(workloads); i++) {
		for (size_t j = 0; j < LENGTH(queue_counts); j++)
			worst = max_t(double, worst, measure(&workloads[i], queue_counts[j]));
	}
	printf("\nAt worst, a slice costs %.2f times as much with %u CUs as with %u.\n", worst,
	       cu_counts[LENGTH(cu_counts) - 1], cu_counts[0]);
	return 0;
}
