// SPDX-License-Identifier: MIT
/*
 * Abuses the module for STRESS_SECONDS, as STRESS_SEED decides, beside a client that behaves well.
 * The seed fixes each thread's dice, but not how the threads interleave. If the kernel can inject
 * faults, each allocation of each call is first failed in turn.
 */

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "call.h"
#include "descriptor.h"
#include "fault.h"
#include "kselftest.h"
#include "rogue.h"
#include "sweep.h"
#include "witness.h"

#define DEFAULT_SEED 1
#define DEFAULT_SECONDS 5
#define ROGUES 4

struct crowd {
	pid_t witness, rogues[ROGUES];
	bool witness_failed, rogue_failed;
	unsigned int lives;
};

static uint64_t setting(const char *name, uint64_t fallback)
{
	const char *text = getenv(name);

	if (!text || !*text)
		return fallback;
	if (text[strspn(text, "0123456789")])
		ksft_exit_fail_msg("%s must be a whole number, not '%s'\n", name, text);
	return strtoull(text, NULL, 10);
}

static bool succeeds(void (*run)(void *), void *arg)
{
	int status;

	MUST(waitpid(start_process(run, arg), &status, 0));
	return !status;
}

/* The DRM core reads the arguments only of an ioctl that the driver has. */
static void compare_ioctls(void *unused)
{
	struct client client;

	client_open(&client, false);
	for (unsigned int nr = DRM_COMMAND_BASE; nr < DRM_COMMAND_END; nr++) {
		unsigned long request = DRM_IOWR(nr, uint64_t);
		bool exists = client_ioctl(&client, request, NULL) == -EFAULT;

		REQUIRE(exists == !!call_find_type(request), "ioctl %#x is only in the %s",
			nr - DRM_COMMAND_BASE, exists ? "module" : "stress");
	}
}

static void test_faults(void)
{
	ksft_test_result(succeeds(sweep_file, NULL), "faults.open_and_mmap\n");
	for (size_t i = 0; i < nr_call_types; i++)
		ksft_test_result(succeeds(sweep_call, (void *)&call_types[i]), "faults.%s\n",
				 call_types[i].name);
}

/* Returns whether a process had ended. The rogues' orphans end here too. */
static bool reap(struct crowd *crowd, int options)
{
	int status;
	pid_t pid = waitpid(-1, &status, options);

	if (pid <= 0)
		return false;

	if (WIFSIGNALED(status) && WTERMSIG(status) != SIGKILL)
		ksft_print_msg("process %d died: %s\n", pid, strsignal(WTERMSIG(status)));

	if (pid == crowd->witness) {
		crowd->witness = 0;
		crowd->witness_failed = status;
	} else if (status && !(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)) {
		crowd->rogue_failed = true;
	}
	for (int i = 0; i < ROGUES; i++) {
		if (crowd->rogues[i] == pid)
			crowd->rogues[i] = 0;
	}
	return true;
}

static void harass(struct crowd *crowd)
{
	pid_t *rogue = &crowd->rogues[random_below(ROGUES)];

	if (*rogue) {
		MUST(kill(*rogue, one_in(80) ? SIGKILL : one_in(8) ? SIGSTOP : SIGCONT));
	} else {
		*rogue = start_process(rogue_run, NULL);
		crowd->lives++;
	}
}

static void set_tracing(bool on)
{
	int fd = MUST(open("/sys/kernel/tracing/events/halter/enable", O_WRONLY));

	MUST(write(fd, on ? "1" : "0", 1));
	close(fd);
}

/* The rogues stay until the witness has finished, so it must do so in spite of them. */
static void test_abuse(uint64_t seconds)
{
	int64_t end = halter_device_now() + (int64_t)seconds * 1000 * MS;
	struct crowd crowd = {};

	MUST(prctl(PR_SET_CHILD_SUBREAPER, 1));
	/* This patches the module's code, which an emulator cannot safely do while that runs. */
	set_tracing(true);
	crowd.witness = start_process(witness_run, &end);
	market_open();
	while (crowd.witness) {
		harass(&crowd);
		nap_up_to(60 * MS);
		while (reap(&crowd, WNOHANG))
			;
	}

	for (int i = 0; i < ROGUES; i++) {
		if (crowd.rogues[i])
			MUST(kill(crowd.rogues[i], SIGKILL));
	}
	while (reap(&crowd, 0))
		;
	set_tracing(false);
	market_close();

	ksft_print_msg("%u rogues lived\n", crowd.lives);
	call_print_tally();
	ksft_test_result(!crowd.rogue_failed, "rogues_are_refused\n");
	ksft_test_result(!crowd.witness_failed, "witness_is_served\n");
}

int main(void)
{
	uint64_t seconds = setting("STRESS_SECONDS", DEFAULT_SECONDS);
	uint64_t seed = setting("STRESS_SEED", DEFAULT_SEED);
	bool faults;

	ksft_print_header();
	client_init();
	faults = fault_init();
	ksft_set_plan(3 + (faults ? 1 + nr_call_types : 0));
	ksft_print_msg("STRESS_SEED=%" PRIu64 " STRESS_SECONDS=%" PRIu64 ", %s fault injection\n",
		       seed, seconds, faults ? "with" : "without");
	random_seed(seed);
	call_init_tally();

	ksft_test_result(succeeds(compare_ioctls, NULL), "every_ioctl_is_known\n");
	if (faults)
		test_faults();

	/* Only the rogues' calls are to be counted. */
	call_init_tally();
	test_abuse(seconds);
	ksft_finished();
}
