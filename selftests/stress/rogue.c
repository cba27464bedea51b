// SPDX-License-Identifier: MIT
/*
 * A client that keeps no rule. Some of its threads make random calls, others play executors,
 * badly, and one uses io_uring. The first thread interrupts them, forks, and at last closes the
 * device or exits under their feet. Most of what this can show is in the kernel's log.
 */

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/fsuid.h>
#include <sys/mman.h>
#include <unistd.h>

#include "call.h"
#include "descriptor.h"
#include "fault.h"
#include "rogue.h"
#include "uring.h"

#define CALLERS 2
#define PERFORMERS 3
#define NOBODY 65534

/* A spoilt size can make a buffer of gigabytes. At the default cap, two would fill the guest. */
#define MEMORY_CAP (64 << 20)

/* What the module shows of itself and its clients. */
#define VIEWS "{/sys/kernel/debug/{accel,dri}/*/*,/sys/kernel/tracing/trace}"

static struct client client;
static glob_t views;

static void make_call(struct call *call)
{
	int ret;

	if (one_in(5))
		call_mutate(call);
	else if (one_in(16))
		call_garble(call);

	if (one_in(24))
		fault_arm(1 + random_below(16));
	ret = call_issue(call);
	fault_disarm();
	call_conclude(call, ret);
}

static void write_through_proc(void *memory)
{
	int fd = open("/proc/self/mem", O_WRONLY);
	uint64_t junk = random_word();

	if (fd < 0)
		return;
	REQUIRE(pwrite(fd, &junk, sizeof(junk), (off_t)memory) < 0,
		"/proc/self/mem wrote to a status area");
	close(fd);
}

static void scribble_on_status(const struct object *object)
{
	const int writable = PROT_READ | PROT_WRITE;
	int type = (int)PICK(MAP_SHARED, MAP_PRIVATE);

	REQUIRE(mprotect(object->memory, object->size, writable), "a status area became writable");
	REQUIRE(mmap(NULL, object->size, writable, type, client.fd, (off_t)object->offset) ==
			MAP_FAILED,
		"a status area was mapped for writing");
	REQUIRE(getentropy(object->memory, 1), "the kernel wrote to a status area for its user");
	write_through_proc(object->memory);
}

static void scribble(void)
{
	enum kind kind = random_below(NR_KINDS);
	const struct object *object;

	pthread_mutex_lock(&client.lock);
	object = client_pick_locked(&client, kind);
	if (object->memory && kind != BUFFER)
		scribble_on_status(object);
	else if (object->memory)
		/* Through the kernel, so that a page that cannot be had is no SIGBUS. */
		getentropy((char *)object->memory + random_word() % object->size, 1);
	pthread_mutex_unlock(&client.lock);
}

/* Any size, at or near an offset that means something. */
static void map_wildly(int fd, uint64_t offset)
{
	size_t page = getpagesize(), size = page << PICK(0, 0, 1, 4, 20);
	void *memory;

	offset += page * PICK(0, 0, 1, -1, random_word());
	memory = mmap(NULL, size, (int)random_below(8), (int)PICK(MAP_SHARED, MAP_PRIVATE), fd,
		      (off_t)offset);
	if (memory == MAP_FAILED)
		return;

	madvise(memory, page, MADV_POPULATE_READ);
	madvise(memory, page, (int)PICK(MADV_DONTNEED, MADV_DOFORK, MADV_POPULATE_WRITE));
	madvise(memory, page, MADV_POPULATE_READ);
	MUST(munmap(memory, size));
}

static void map_device(void)
{
	map_wildly(client.fd, client_pick(&client, random_below(NR_KINDS)).offset);
}

static void map_descriptor(void)
{
	map_wildly(descriptor_pick(&client, one_in(4) ? POOL_FILE : DMA_BUF), 0);
}

static void trade(void)
{
	market_trade(&client);
}

static void advance(void)
{
	descriptor_advance(&client);
}

static void read_view(void)
{
	char text[4096];
	int fd;

	if (one_in(2)) {
		snprintf(text, sizeof(text), "/proc/self/fdinfo/%d", client.fd);
		fd = open(text, O_RDONLY);
	} else {
		fd = open(views.gl_pathv[random_below(views.gl_pathc)], O_RDONLY);
	}
	if (fd < 0)
		return;

	while (read(fd, text, PICK(1, 100, sizeof(text))) > 0 && !one_in(8))
		;
	close(fd);
}

static void caller(void *unused)
{
	static void (*const pranks[])(void) = {
		scribble, map_device, map_descriptor, read_view, trade, trade, advance,
	};
	struct call call;

	call_open(&call, &client);
	for (;;) {
		call_prepare(&call, call_random_type());
		make_call(&call);
		if (one_in(5))
			pranks[random_below(COUNT(pranks))]();
		if (one_in(8))
			nap_up_to(2 * MS);
	}
}

/* It never looks at its stop word, but often enough happens to answer in time. */
static void answer(struct drm_halter_executor_next *next,
		   const struct drm_halter_executor_next *held)
{
	uint64_t part = held->count ? random_word() % held->count : 0;

	if (one_in(4))
		nap_up_to(one_in(16) ? 100 * MS : 3 * MS);

	if (one_in(20)) {
		next->outcome = HALTER_OUTCOME_FAILED;
	} else if (held->type == HALTER_SLICE_COUNT) {
		next->outcome = HALTER_OUTCOME_COUNTED;
		next->done = PICK(0, 1, 100, UINT64_MAX);
	} else if (one_in(3)) {
		next->outcome = HALTER_OUTCOME_PARKED;
		next->done = PICK(0, part);
	} else {
		next->outcome = HALTER_OUTCOME_RAN;
		next->done = PICK(held->count, held->count, held->count, part, 0);
	}
}

/* Serves one executor for as long as it is given slices. */
static void perform(struct call *call)
{
	const struct call_type *type = call_find_type(DRM_IOCTL_HALTER_EXECUTOR_NEXT);
	struct drm_halter_executor_next *next = call_prepare(call, type);
	struct drm_halter_executor_next ask = *next, held;
	int ret = call_issue(call);

	/* Another thread may have walked away from a slice. */
	if (ret == -EINVAL) {
		next->outcome = HALTER_OUTCOME_FAILED;
		ret = call_issue(call);
	}
	for (call_conclude(call, ret); !ret && next->type; call_conclude(call, ret)) {
		held = *next;
		*next = ask;
		answer(next, &held);
		if (one_in(32))
			call_mutate(call);
		ret = call_issue(call);
	}

	if (ret == -ESHUTDOWN) {
		type = call_find_type(DRM_IOCTL_HALTER_EXECUTOR_DESTROY);
		((struct drm_halter_destroy *)call_prepare(call, type))->handle = ask.executor;
		make_call(call);
	}
}

static void performer(void *unused)
{
	struct call call;

	call_open(&call, &client);
	for (;;) {
		perform(&call);
		nap_up_to(4 * MS);
	}
}

/* It holds the file open, perhaps for longer than its parent lives, but can do nothing with it. */
static void heir(void *unused)
{
	struct drm_halter_engine_info info = {};
	int ret = client_ioctl(&client, DRM_IOCTL_HALTER_ENGINE_INFO, &info);

	REQUIRE(ret == -EACCES, "a forked child's call gave %d", ret);
	nap_up_to(500 * MS);
}

static void interrupted(int number)
{
}

/* The number stays taken, so that the threads cannot call on some other file. */
static void close_device(void)
{
	int null = open("/dev/null", O_RDONLY);

	if (null >= 0)
		dup2(null, client.fd);
}

static void limit_memory(void)
{
	struct drm_halter_client_cap cap = {
		.resource = HALTER_RESOURCE_MEMORY,
		.flags = HALTER_CAP_LOWER,
		.cap = MEMORY_CAP,
	};

	MUST(client_ioctl(&client, DRM_IOCTL_HALTER_CLIENT_CAP, &cap));
}

void rogue_run(void *unused)
{
	int64_t end = halter_device_now() + MS * random_below(PICK(500, 4000, 15000));
	pthread_t threads[CALLERS + PERFORMERS + 1];
	struct call call;

	MUST(sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = interrupted }, NULL));
	MUST(-glob(VIEWS, GLOB_BRACE, NULL, &views));
	/* Some are another user's. Those keep the right to open files, but not to be preferred. */
	if (one_in(4)) {
		MUST(seteuid(NOBODY));
		setfsuid(0);
	}
	client_open(&client, true);
	limit_memory();
	call_open(&call, &client);
	call_furnish(&call);

	for (int i = 0; i < CALLERS + PERFORMERS; i++)
		threads[i] = start_thread(i < CALLERS ? caller : performer, NULL);
	threads[CALLERS + PERFORMERS] = start_thread(uring_run, &client);

	while (halter_device_now() < end) {
		nap_up_to(20 * MS);
		pthread_kill(threads[random_below(COUNT(threads))], SIGUSR1);
		if (one_in(100))
			start_process(heir, NULL);
	}

	if (one_in(2)) {
		close_device();
		nap_up_to(20 * MS);
	}
}
