// SPDX-License-Identifier: MIT
/*
 * Random programs against an exhaustive interpreter. For a longer run, set MODEL_PROGRAMS to their
 * number and MODEL_SEED to the first one's seed. MODEL_PATIENCE is the seconds after which a
 * program that has no verdict counts as a silent hang.
 */
#include <err.h>

#include "kselftest_harness.h"

#include "model.h"

#define QUICK_PROGRAMS 200
#define PATIENCE_S 60
#define TIME_LIMIT_S 86400
/* Programs mostly sleep. */
#define AT_ONCE 12
#define MOST_DISAGREEMENTS 10
/* A process's exit status is this, plus its place in the tally. */
#define FIRST_STATUS 32

enum fate {
	MUST_FINISH,
	MAY_FINISH,
	CANNOT_FINISH,
	FATES
};

struct campaign {
	pid_t process[AT_ONCE];
	unsigned long seed[AT_ONCE];
	unsigned long tally[FATES][MODEL_DISAGREED];
	unsigned int running, disagreements;
};

static unsigned long number_from(const char *variable, unsigned long otherwise)
{
	return getenv(variable) ? strtoul(getenv(variable), NULL, 0) : otherwise;
}

static enum fate fate_of(const struct model_outlook *outlook)
{
	if (!outlook->can_finish)
		return CANNOT_FINISH;
	return outlook->can_stick ? MAY_FINISH : MUST_FINISH;
}

/* A ring that the host will open is safe only from a grace period that the host keeps within. */
static enum model_policy choose_policy(const struct model_outlook *outlook, unsigned long seed)
{
	static const enum model_policy policies[] = { MODEL_BREAK, MODEL_WARN, MODEL_BREAK,
						      MODEL_WARN, MODEL_REFUSE };
	enum model_policy policy = policies[seed % ARRAY_SIZE(policies)];
	bool ring = outlook->first_ring < MODEL_ACTIONS ||
		    (policy == MODEL_REFUSE && outlook->first_recorded_ring < MODEL_ACTIONS);

	return fate_of(outlook) == MUST_FINISH && ring && policy != MODEL_WARN ? MODEL_PATIENT :
										 policy;
}

/* Settings are read once, and equal reports are printed once, so each program has a process. */
static void run_program(unsigned long seed)
{
	unsigned int patience = number_from("MODEL_PATIENCE", PATIENCE_S);
	struct model_program program;
	struct model_outlook outlook;
	enum model_outcome outcome;
	char *text;
	size_t size;
	FILE *file = open_memstream(&text, &size);

	/* In case a query blocks, and the judge with it. */
	alarm(2 * patience + 2);
	model_generate(&program, seed);
	model_explore(&program, &outlook);
	outcome = model_judge(&program, &outlook, choose_policy(&outlook, seed), patience, file);
	if (outcome != MODEL_DISAGREED)
		_Exit(FIRST_STATUS + fate_of(&outlook) * MODEL_DISAGREED + outcome);
	fprintf(file, "# that was seed %lu\n", seed);
	fclose(file);
	/* In one piece, since other processes write too. */
	if (write(STDOUT_FILENO, text, size) < 0)
		warn("write");
	_Exit(EXIT_FAILURE);
}

static int find_slot(const struct campaign *campaign, pid_t process)
{
	for (int i = 0; i < AT_ONCE; i++) {
		if (campaign->process[i] == process)
			return i;
	}
	errx(EXIT_FAILURE, "unknown process %d", process);
}

static void start(struct campaign *campaign, unsigned long seed)
{
	int slot = find_slot(campaign, 0);
	pid_t process;

	fflush(stdout);
	process = fork();
	if (process < 0)
		err(EXIT_FAILURE, "fork");
	if (!process)
		run_program(seed);
	campaign->process[slot] = process;
	campaign->seed[slot] = seed;
	campaign->running++;
}

static void reap(struct campaign *campaign)
{
	int status, slot = find_slot(campaign, wait(&status));
	unsigned int place = WIFEXITED(status) ? WEXITSTATUS(status) - FIRST_STATUS : ~0u;

	campaign->process[slot] = 0;
	campaign->running--;
	if (place < FATES * MODEL_DISAGREED) {
		campaign->tally[place / MODEL_DISAGREED][place % MODEL_DISAGREED]++;
		return;
	}
	printf("# MODEL_SEED=%lu MODEL_PROGRAMS=1 ended with wait status %#x\n",
	       campaign->seed[slot], status);
	campaign->disagreements++;
}

static void print_tally(const struct campaign *campaign)
{
	static const char *const fates[] = { "must finish", "may finish", "cannot finish" };

	printf("# %-14s %10s %10s %10s %10s\n", "", "finished", "stall", "deadlock", "failed");
	for (int fate = 0; fate < FATES; fate++) {
		printf("# %-14s", fates[fate]);
		for (int outcome = 0; outcome < MODEL_DISAGREED; outcome++)
			printf(" %10lu", campaign->tally[fate][outcome]);
		putchar('\n');
	}
	fflush(stdout);
}

FIXTURE(model){};

FIXTURE_SETUP(model)
{
}

FIXTURE_TEARDOWN(model)
{
}

TEST_F_TIMEOUT(model, programs_agree_with_the_interpreter, TIME_LIMIT_S)
{
	unsigned long seed = number_from("MODEL_SEED", 1);
	unsigned long count = number_from("MODEL_PROGRAMS", QUICK_PROGRAMS);
	struct campaign campaign = {};

	for (unsigned long i = 0; i < count && campaign.disagreements < MOST_DISAGREEMENTS; i++) {
		start(&campaign, seed + i);
		if (campaign.running == AT_ONCE)
			reap(&campaign);
	}
	while (campaign.running)
		reap(&campaign);
	print_tally(&campaign);
	ASSERT_EQ(0, campaign.disagreements);
	if (count < QUICK_PROGRAMS)
		return;
	/* A generator that stopped making one kind of program would otherwise go unnoticed. */
	EXPECT_NE(0, campaign.tally[MUST_FINISH][MODEL_FINISHED]);
	EXPECT_NE(0, campaign.tally[CANNOT_FINISH][MODEL_STALLED]);
	EXPECT_NE(0, campaign.tally[CANNOT_FINISH][MODEL_DEADLOCKED]);
	EXPECT_NE(0, campaign.tally[CANNOT_FINISH][MODEL_FAILED]);
}

TEST_HARNESS_MAIN
