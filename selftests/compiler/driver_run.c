// SPDX-License-Identifier: MIT
/* Runs a dispatch in slices of random length and order, and preempts them as abi.h allows. */
#include "driver.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "native.h"

#define PAGE 4096
#define GUARD (16 * PAGE)
#define MAX_PARKED 2
#define MAX_JOINED 12
#define ROUND_UP(size, unit) (((size) + (unit) - 1) / (unit) * (unit))

enum {
	LOCAL_MEMORY,
	PRIVATE_MEMORY,
	SAVED_MEMORY,
	MEMORIES
};

struct run {
	const struct halter_code *code;
	struct halter_dispatch range;
	uint64_t state;
	struct preemptions *count;
	const uint32_t *out;
	uint32_t items, level;

	uint32_t groups, unclaimed;
	bool claimed[MAX_ITEMS];

	unsigned int running; /* slices, of which all but one are parked */
	size_t bytes[MEMORIES];
	void *memory[MAX_PARKED + 1][MEMORIES];
};

struct slice {
	struct halter_worker worker;
	struct run *run;
};

static const uint32_t go_on, stop = 1;

static void *guarded_map(size_t size)
{
	size_t whole = ROUND_UP(size, PAGE);
	char *base = mmap(NULL, whole + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (base == MAP_FAILED || mprotect(base + GUARD, whole, PROT_READ | PROT_WRITE))
		abort();
	return base + GUARD + whole - size;
}

static void guarded_unmap(void *memory, size_t size)
{
	size_t whole = ROUND_UP(size, PAGE);

	munmap((char *)memory + size - whole - GUARD, whole + 2 * GUARD);
}

static uint32_t roll(struct run *run, uint32_t sides)
{
	return model_random(&run->state) % sides;
}

static void hand_back(struct slice *slice, uint64_t end)
{
	struct run *run = slice->run;

	run->count->cuts += end < slice->worker.end;
	for (; slice->worker.end > end; run->unclaimed++)
		run->claimed[--slice->worker.end] = false;
}

/*
 * A stop word that is set parks the group at every poll. A work-item's result is a word that the
 * kernel itself sets, somewhere on its way through the dispatch.
 */
static const uint32_t *pick_stop_word(struct run *run)
{
	uint32_t choice = roll(run, 4);

	if (choice == 0)
		return &go_on;
	return choice == 1 ? &run->out[roll(run, run->items)] : &stop;
}

static void run_slice(struct run *run);

static void park(struct halter_worker *worker)
{
	struct slice *slice = (struct slice *)worker;
	struct run *run = slice->run;

	run->count->parks++;
	if (roll(run, 16) == 0)
		hand_back(slice, worker->group + 1 + roll(run, 3));
	if (roll(run, 8) == 0 && run->unclaimed && run->running <= MAX_PARKED) {
		run->count->overtakes++;
		run_slice(run);
	}
	if (roll(run, 16) == 0)
		worker->stop = pick_stop_word(run);
	native_clobber_registers(run->level);
}

static void run_slice(struct run *run)
{
	struct slice slice = { .worker = { .stop = pick_stop_word(run), .yield = park },
			       .run = run };
	uint64_t first = roll(run, run->groups), most = 1 + roll(run, run->groups), next;
	void **memory = run->memory[run->running];

	while (run->claimed[first])
		first = (first + 1) % run->groups;
	while (first && !run->claimed[first - 1] && roll(run, 4))
		first--;
	for (next = first; next < run->groups && next < first + most && !run->claimed[next]; next++)
		run->claimed[next] = true;
	run->unclaimed -= next - first;
	slice.worker.end = next;
	for (int i = 0; i < MEMORIES; i++)
		memset(memory[i], (int)roll(run, 256), run->bytes[i]);

	run->running++;
	next = run->code->run(&run->range, &slice.worker, memory[LOCAL_MEMORY],
			      memory[PRIVATE_MEMORY], memory[SAVED_MEMORY], first);
	run->running--;
	if (next <= first || next > slice.worker.end) {
		fprintf(stderr, "# groups %lu up to %lu ended at %lu\n", first, slice.worker.end,
			next);
		abort();
	}
	hand_back(&slice, next);
}

static void plan_run(struct run *run, const struct driver_program *program,
		     const struct dispatch *dispatch)
{
	const struct halter_code *code = run->code;
	size_t size = dispatch->local[0] * dispatch->local[1] * dispatch->local[2];
	size_t sub_groups = ROUND_UP(size, code->width) / code->width;

	for (int i = 0; i < 3; i++) {
		run->range.global_size[i] = dispatch->global[i];
		run->range.global_offset[i] = dispatch->offset[i];
		run->range.group_count[i] = dispatch->global[i] / dispatch->local[i];
		run->range.enqueued_size[i] = dispatch->local[i];
		run->range.local_size[i] = dispatch->local[i];
	}
	run->range.dimensions = dispatch->dimensions;
	run->range.local_bytes = program->local_bytes;
	run->range.private_bytes = code->private_bytes * (code->has_barriers ? sub_groups : 1);
	run->bytes[LOCAL_MEMORY] = ROUND_UP(run->range.local_bytes, HALTER_KERNEL_ALIGN);
	run->bytes[PRIVATE_MEMORY] = ROUND_UP(run->range.private_bytes, HALTER_KERNEL_ALIGN);
	run->bytes[SAVED_MEMORY] = ROUND_UP(code->saved_bytes * sub_groups, HALTER_KERNEL_ALIGN);
	run->items = dispatch->items;
	run->range.joined = 1 + roll(run, code->joined < MAX_JOINED ? code->joined : MAX_JOINED);
	run->groups = ROUND_UP(run->range.group_count[0], run->range.joined) / run->range.joined *
		      run->range.group_count[1] * run->range.group_count[2];
	run->count->strips += run->range.joined > 1;
	run->unclaimed = run->groups;
}

static void run_groups(struct run *run)
{
	for (int i = 0; i <= MAX_PARKED; i++)
		for (int k = 0; k < MEMORIES; k++)
			run->memory[i][k] = guarded_map(run->bytes[k]);
	while (run->unclaimed)
		run_slice(run);
	for (int i = 0; i <= MAX_PARKED; i++)
		for (int k = 0; k < MEMORIES; k++)
			guarded_unmap(run->memory[i][k], run->bytes[k]);
}

bool driver_agrees(const struct driver_program *program, const struct halter_code *code,
		   const struct dispatch *dispatch, uint64_t state, struct preemptions *count)
{
	const size_t bytes[] = { dispatch->out_bytes, SUM_WORDS * sizeof(uint32_t),
				 sizeof(dispatch->in) };
	struct run run = { .code = code, .state = state, .count = count, .level = driver_level() };
	_Alignas(HALTER_KERNEL_ALIGN) char args[HALTER_KERNEL_ALIGN];
	void *buffers[ARRAY_SIZE(bytes)];
	struct results got;
	bool agrees;

	for (size_t i = 0; i < ARRAY_SIZE(buffers); i++) {
		buffers[i] = guarded_map(bytes[i]);
		memcpy(args + program->arg_offset[i], &buffers[i], sizeof(buffers[i]));
	}
	for (size_t i = 0; i < ARRAY_SIZE(dispatch->scalars); i++)
		memcpy(args + program->arg_offset[ARRAY_SIZE(buffers) + i], &dispatch->scalars[i],
		       sizeof(dispatch->scalars[i]));
	got = (struct results){ buffers[0], buffers[1] };
	results_start(dispatch, got);
	memcpy(buffers[2], dispatch->in, sizeof(dispatch->in));
	mprotect(buffers[2], sizeof(dispatch->in), PROT_READ);

	run.range.args = args;
	run.out = got.out;
	plan_run(&run, program, dispatch);
	run_groups(&run);
	agrees = results_agree(dispatch, got);
	for (size_t i = 0; i < ARRAY_SIZE(buffers); i++)
		guarded_unmap(buffers[i], bytes[i]);
	return agrees;
}
