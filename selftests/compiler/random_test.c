// SPDX-License-Identifier: MIT
/* Random kernels against an interpreter. Documentation/compiler.md has the settings. */
#include "kselftest_harness.h"

#include <sys/mman.h>

#include "trial.h"

#define QUICK_KERNELS 6
#define OPENCL_ONE_IN 49
#define PROGRESS_KERNELS 100
#define TIME_LIMIT_S 864000

struct campaign {
	unsigned long first, next, end; /* seeds */
	unsigned long done, failed, through_opencl, codes, narrowed;
	struct preemptions preemptions;
	struct trial *trials;
	struct model *models; /* one for each trial, where a leak checker can see it */
	unsigned long jobs;
};

static unsigned long setting(const char *name, unsigned long otherwise)
{
	const char *text = getenv(name);

	return text && *text ? strtoul(text, NULL, 0) : otherwise;
}

/* The driver uses no device and no cache, and a guest compiles very slowly. */
static bool only_opencl(void)
{
	return !strcmp(getenv("HALTER_DEVICE") ?: "", "module") || trial_is_on_gpu();
}

static void start(struct trial *trial, const struct model *model, bool is_quiet)
{
	*trial = (struct trial){
		.model = model,
		.at_every_width = !only_opencl(),
		.through_opencl = only_opencl() || model->seed <= QUICK_KERNELS ||
				  model->seed % OPENCL_ONE_IN == 0,
	};
	trial_start(trial, is_quiet);
}

static struct trial *map_trials(size_t count)
{
	struct trial *trials = mmap(NULL, count * sizeof(*trials), PROT_READ | PROT_WRITE,
				    MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (trials == MAP_FAILED)
		abort();
	return trials;
}

static void report(const struct trial *trial, int status)
{
	char *source = model_source(trial->model, 0);

	printf("# RANDOM_SEED=%lu fails (%s): %s\n", trial->model->seed,
	       WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "no signal", trial->doing);
	for (char *rest = source, *line; (line = strsep(&rest, "\n"));)
		printf("#\t%s\n", line);
	free(source);
}

static bool try_alone(const struct model *model, bool is_quiet)
{
	struct trial *trial = map_trials(1);
	int status = 0;

	start(trial, model, is_quiet);
	waitpid(trial->process, &status, 0);
	if (status && !is_quiet)
		report(trial, status);
	munmap(trial, sizeof(*trial));
	return !status;
}

static bool fails(const struct model *model)
{
	return !try_alone(model, true);
}

static void print_progress(const struct campaign *campaign)
{
	unsigned long resume = campaign->next;

	for (unsigned long i = 0; i < campaign->jobs; i++)
		if (campaign->trials[i].process && campaign->trials[i].model->seed < resume)
			resume = campaign->trials[i].model->seed;
	printf("# %lu done, %lu failed; to go on: RANDOM_SEED=%lu RANDOM_KERNELS=%lu\n",
	       campaign->done, campaign->failed, resume, campaign->end - resume);
}

static void add_up(struct campaign *campaign, const struct trial *trial)
{
	campaign->done++;
	campaign->through_opencl += trial->through_opencl;
	campaign->codes += trial->codes;
	campaign->narrowed += trial->narrowed;
	campaign->preemptions.parks += trial->preemptions.parks;
	campaign->preemptions.overtakes += trial->preemptions.overtakes;
	campaign->preemptions.cuts += trial->preemptions.cuts;
	campaign->preemptions.strips += trial->preemptions.strips;
}

static void finish_one(struct campaign *campaign)
{
	struct trial *trial = campaign->trials;
	struct model *model;
	int status;
	pid_t process = wait(&status);

	if (process < 0)
		abort();
	while (trial->process != process)
		trial++;
	trial->process = 0;
	model = &campaign->models[trial - campaign->trials];
	add_up(campaign, trial);
	campaign->failed += status != 0;
	if (status && setting("RANDOM_REDUCE", 0)) {
		model_reduce(model, fails);
		printf("# reduced:\n");
		try_alone(model, false);
	} else if (status) {
		report(trial, status);
	}
	model_free(model);
	if (campaign->done % PROGRESS_KERNELS == 0)
		print_progress(campaign);
}

static void fill_jobs(struct campaign *campaign)
{
	for (unsigned long i = 0; i < campaign->jobs && campaign->next < campaign->end; i++) {
		if (campaign->trials[i].process)
			continue;
		model_generate(&campaign->models[i], campaign->next++);
		start(&campaign->trials[i], &campaign->models[i], false);
	}
}

static void run_campaign(struct campaign *campaign)
{
	const struct preemptions *count = &campaign->preemptions;

	campaign->next = campaign->first;
	campaign->trials = map_trials(campaign->jobs);
	campaign->models = model_alloc(campaign->jobs * sizeof(*campaign->models));
	while (campaign->first + campaign->done < campaign->end) {
		fill_jobs(campaign);
		finish_one(campaign);
	}
	free(campaign->models);
	munmap(campaign->trials, campaign->jobs * sizeof(*campaign->trials));
	printf("# %lu of %lu kernels agree, seeds %lu to %lu on %s; %lu ran through OpenCL\n",
	       campaign->done - campaign->failed, campaign->done, campaign->first,
	       campaign->end - 1, driver_isa(), campaign->through_opencl);
	printf("# %lu codes, of which %lu are narrower than asked; %lu dispatches in strips\n",
	       campaign->codes, campaign->narrowed, count->strips);
	printf("# %lu parks inside groups, %lu with other groups run meanwhile; %lu slices cut\n",
	       count->parks, count->overtakes, count->cuts);
	fflush(stdout);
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
	struct campaign campaign = {
		.first = setting("RANDOM_SEED", 1),
		.jobs = setting("RANDOM_JOBS", 1) ?: 1,
	};

	campaign.end = campaign.first + setting("RANDOM_KERNELS", QUICK_KERNELS);
	run_campaign(&campaign);
	EXPECT_EQ(0, campaign.failed);
	/* A few kernels may have no poll among them. */
	if (campaign.done >= QUICK_KERNELS && !only_opencl()) {
		EXPECT_GT(campaign.preemptions.overtakes, 0);
		EXPECT_GT(campaign.preemptions.cuts, 0);
	}
}

TEST_HARNESS_MAIN
