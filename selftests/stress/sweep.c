// SPDX-License-Identifier: MIT
/*
 * A seed gives a scene, which is a new client after some random calls, and one more call. That call
 * is first made undisturbed. Then, for n = 1, 2 and so on, the scene is set again and the call's
 * nth allocation or copy is failed. If the call fails for it, all that can be seen must be as it
 * was, and a second try must give just what the undisturbed call gave.
 */

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "call.h"
#include "fault.h"
#include "sweep.h"

#define SCENE_CALLS 8
/* How many calls that succeed are swept, and how many scenes are tried to find them. */
#define SWEEPS 3
#define MAX_SCENES 400

struct answer {
	int result;
	char args[CALL_ARGS_SIZE];
};

static struct client client;
static struct call call;

/* No executor takes a slice in it and no question is open, so nothing changes with time. */
static void scene_set(uint64_t seed, const struct call_type *type)
{
	random_seed(seed);
	client_open(&client, false);
	call_furnish(&call);
	for (int i = 0; i < SCENE_CALLS; i++) {
		const struct call_type *step = call_random_type();

		if (step->request != DRM_IOCTL_HALTER_EXECUTOR_NEXT &&
		    step->request != DRM_IOCTL_HALTER_STALL_ASK)
			call_make(&call, step);
	}
	call_prepare(&call, type);
}

static uint64_t visible_state(void)
{
	int next_fd = MUST(dup(STDOUT_FILENO));

	close(next_fd);
	return client_digest(&client) + next_fd;
}

static struct answer ask(void)
{
	struct answer answer = { .result = call_issue(&call) };

	memcpy(answer.args, call.memory, sizeof(answer.args));
	return answer;
}

/* The DRM core copies results out when the deed is done, too late to fail. It is asked not to. */
static int issue_disturbed(unsigned int nth, bool *came)
{
	unsigned long request = call.request & ~((unsigned long)_IOC_READ << _IOC_DIRSHIFT);
	int ret;

	fault_arm(nth);
	ret = client_ioctl(&client, request, call.memory);
	*came = fault_disarm();
	return ret;
}

/* Returns whether the call has an @nth point at which to fail. */
static bool disturb(uint64_t seed, unsigned int nth, const struct answer *wanted)
{
	uint64_t before = visible_state();
	struct answer answer;
	char where[96];
	bool came;
	int ret = issue_disturbed(nth, &came);

	/* The kernel gets round some failures. */
	if (ret == wanted->result)
		return came;

	snprintf(where, sizeof(where), "%s in scene %#" PRIx64 ", fault %u", call.type->name, seed,
		 nth);
	REQUIRE(came && (ret == -ENOMEM || ret == -EFAULT), "%s: gave %d, not %d", where, ret,
		wanted->result);
	REQUIRE(visible_state() == before, "%s: gave %d, but changed something", where, ret);
	answer = ask();
	REQUIRE(answer.result == wanted->result, "%s: a second try gave %d, not %d", where,
		answer.result, wanted->result);
	REQUIRE(!memcmp(answer.args, wanted->args, sizeof(answer.args)),
		"%s: a second try had other results", where);
	return true;
}

static unsigned int sweep_scene(uint64_t seed, const struct call_type *type,
				const struct answer *wanted)
{
	for (unsigned int nth = 1;; nth++) {
		bool more;

		scene_set(seed, type);
		more = disturb(seed, nth, wanted);
		client_close(&client);
		if (!more)
			return nth - 1;
	}
}

void sweep_call(void *type)
{
	unsigned int sweeps = 0, faults = 0;
	uint64_t seed = random_word();

	call_open(&call, &client);
	for (int i = 0; i < MAX_SCENES && sweeps < SWEEPS; i++, seed++) {
		struct answer wanted;

		scene_set(seed, type);
		wanted = ask();
		client_close(&client);
		/* A ring is refused only after much has been done that must be undone. */
		if (wanted.result && wanted.result != -EDEADLK)
			continue;
		faults += sweep_scene(seed, type, &wanted);
		sweeps += !wanted.result;
	}
	REQUIRE(sweeps && faults, "%u calls succeeded, and %u faults came", sweeps, faults);
	printf("# %-24s %9u faults\n", call.type->name, faults);
}

static bool disturb_open(unsigned int nth)
{
	bool came;
	int fd;

	fault_arm(nth);
	fd = client_open_node();
	came = fault_disarm();
	REQUIRE(fd >= 0 || came, "cannot open the node");
	if (fd >= 0)
		close(fd);
	return came;
}

static bool disturb_mmap(unsigned int nth, const struct object *pool)
{
	void *memory;
	bool came;

	fault_arm(nth);
	memory = mmap(NULL, pool->size, PROT_READ, MAP_SHARED, client.fd, (off_t)pool->offset);
	came = fault_disarm();
	REQUIRE(memory != MAP_FAILED || came, "cannot map a pool");
	if (memory == MAP_FAILED)
		return true;

	REQUIRE(!memcmp(memory, pool->memory, pool->size), "fault %u: another pool was mapped",
		nth);
	munmap(memory, pool->size);
	return came;
}

void sweep_file(void *unused)
{
	unsigned int opens = 1, maps = 1;
	struct object pool;

	while (disturb_open(opens))
		opens++;

	call_open(&call, &client);
	client_open(&client, false);
	MUST(call_make(&call, call_find_type(DRM_IOCTL_HALTER_POOL_CREATE)));
	pool = client_pick(&client, POOL);
	while (disturb_mmap(maps, &pool))
		maps++;

	REQUIRE(opens > 1 && maps > 1, "no fault came");
	printf("# %-24s %9u faults\n", "open and mmap", opens + maps - 2);
}
