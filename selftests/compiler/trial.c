// SPDX-License-Identifier: MIT
#include "trial.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support.h"

#define DISPATCHES 10
/* Enough local sizes for the runtime to turn to the code that serves any. */
#define MANY_DISPATCHES 8
#define CPU_LIMIT_S 120
#define FIRST_PREEMPTION_PURPOSE 64

/* The first is the compiler's own choice. */
static const unsigned int widths[] = { 0, 1, 4, 8, 16, 32 };

static void note(struct trial *trial, const char *how, unsigned int width, const struct dispatch *d)
{
	snprintf(
		trial->doing, sizeof(trial->doing),
		"%s, width %u; local %zu,%zu,%zu global %zu,%zu,%zu offset %#zx,%zu,%zu; n %u w %u few %u edge %#x",
		how, width, d->local[0], d->local[1], d->local[2], d->global[0], d->global[1],
		d->global[2], d->offset[0], d->offset[1], d->offset[2], d->scalars[0],
		d->scalars[1], d->scalars[2], d->scalars[3]);
}

/* Returns the width that the code has, or 0 if it disagrees. */
static unsigned int try_width(struct trial *trial, const struct driver_program *program,
			      struct dispatch *const *dispatches, unsigned int width)
{
	const size_t *size = dispatches[0]->local;
	bool may_join = trial->model->seed % 4;
	char local[32], how[64];
	struct driver_code code;
	unsigned int got;

	if (trial->model->sizes == ONE_SIZE)
		snprintf(local, sizeof(local), "%zu,%zu,%zu", size[0], size[1], size[2]);
	else
		snprintf(local, sizeof(local), trial->model->sizes == ROW_SIZES ? "row" : "any");
	snprintf(how, sizeof(how), "--isa=%s --local=%s%s", driver_isa(), local,
		 may_join ? " --join" : "");
	note(trial, how, width, dispatches[0]);
	code = driver_load(program, local, width, may_join);
	got = code.code->width;
	trial->codes++;
	trial->narrowed += width && got != width;
	for (unsigned int i = 0; got && i < DISPATCHES; i++) {
		uint64_t state = model_state(trial->model->seed,
					     FIRST_PREEMPTION_PURPOSE + width * DISPATCHES + i);

		note(trial, how, width, dispatches[i]);
		if (!driver_agrees(program, code.code, dispatches[i], state, &trial->preemptions))
			got = 0;
	}
	driver_unload(code);
	return got;
}

static bool every_width_agrees(struct trial *trial)
{
	char *source = model_source(trial->model, 0);
	struct dispatch *dispatches[DISPATCHES];
	struct driver_program program;
	unsigned int chosen;
	bool agrees;

	driver_build(&program, source);
	for (unsigned int i = 0; i < DISPATCHES; i++)
		dispatches[i] = model_dispatch(trial->model, i);
	chosen = try_width(trial, &program, dispatches, widths[0]);
	agrees = chosen;
	for (size_t i = 1; agrees && i < ARRAY_SIZE(widths); i++)
		agrees = widths[i] == chosen || try_width(trial, &program, dispatches, widths[i]);
	for (unsigned int i = 0; i < DISPATCHES; i++)
		dispatch_free(dispatches[i]);
	close(program.ir);
	free(source);
	return agrees;
}

static bool launch_agrees(struct rig *rig, cl_kernel kernel, const struct dispatch *dispatch,
			  const size_t *local)
{
	uint32_t sums[SUM_WORDS];
	struct results got = { model_alloc(dispatch->out_bytes), sums };
	cl_mem out_buffer, sum_buffer;
	bool agrees;

	results_start(dispatch, got);
	out_buffer = rig_buffer(rig, dispatch->out_bytes, got.out);
	sum_buffer = rig_buffer(rig, sizeof(sums), sums);
	SET_ARG(kernel, 0, out_buffer);
	SET_ARG(kernel, 1, sum_buffer);
	SET_ARG(kernel, 2, rig_buffer(rig, sizeof(dispatch->in), dispatch->in));
	for (size_t i = 0; i < ARRAY_SIZE(dispatch->scalars); i++)
		SET_ARG(kernel, 3 + i, dispatch->scalars[i]);
	rig_launch(rig, kernel, dispatch->dimensions, dispatch->offset, dispatch->global, local);
	rig_read(rig, out_buffer, got.out, dispatch->out_bytes);
	rig_read(rig, sum_buffer, sums, sizeof(sums));
	agrees = results_agree(dispatch, got);
	free(got.out);
	return agrees;
}

bool trial_is_on_gpu(void)
{
	return !strcmp(getenv("HALTER_ENGINE") ?: "", "gpu");
}

static bool opencl_agrees(struct trial *trial)
{
	const struct model *model = trial->model;
	unsigned int width = trial_is_on_gpu() ? 0 : widths[model->seed % ARRAY_SIZE(widths)];
	unsigned int count = model->sizes == ANY_SIZES ? MANY_DISPATCHES : 1;
	const char *how = model->sees_groups ? "OpenCL" : "OpenCL with no local size";
	char *source = model_source(model, width);
	bool agrees = true;
	cl_kernel kernel;
	struct rig rig;

	snprintf(trial->doing, sizeof(trial->doing), "building through OpenCL");
	rig_open(&rig, 0);
	kernel = rig_kernel(&rig, source, "model", "-w");
	for (unsigned int i = 0; agrees && i < count; i++) {
		struct dispatch *dispatch = model_dispatch(model, i);

		note(trial, how, width, dispatch);
		agrees = launch_agrees(&rig, kernel, dispatch,
				       model->sees_groups ? dispatch->local : NULL);
		dispatch_free(dispatch);
	}
	rig_close(&rig);
	free(source);
	return agrees;
}

static _Noreturn void run_trial(struct trial *trial, bool is_quiet)
{
	bool agrees;

	/* Nothing else ends a kernel that the driver runs. */
	setrlimit(RLIMIT_CPU, &(struct rlimit){ CPU_LIMIT_S, CPU_LIMIT_S });
	setrlimit(RLIMIT_CORE, &(struct rlimit){});
	if (is_quiet && (!freopen("/dev/null", "w", stdout) || !freopen("/dev/null", "w", stderr)))
		abort();
	agrees = (!trial->at_every_width || every_width_agrees(trial)) &&
		 (!trial->through_opencl || opencl_agrees(trial));
	fflush(stdout);
	_exit(!agrees);
}

void trial_start(struct trial *trial, bool is_quiet)
{
	pid_t process;

	snprintf(trial->doing, sizeof(trial->doing), "building");
	fflush(stdout);
	process = fork();
	if (process < 0)
		abort();
	if (!process)
		run_trial(trial, is_quiet);
	trial->process = process;
}
