// SPDX-License-Identifier: MIT
/*
 * An input is a sequence of calls by the clients of one embedded device, with pauses between them.
 *
 * Its timers and tasks are those of selftests/sim/, on a virtual clock. So a wait costs no time, and
 * an input does the same each time. A call that may sleep has a thread of its own, and later calls
 * go on meanwhile.
 */
#include <sys/eventfd.h>

#include "call.h"
#include "draw.h"
#include "fuzz.h"
#include "sim/standins.h"
#include "timer.h"

#define NR_USERS 3
#define RACE_NS (20 * US)
#define MAX_REPEATS 128

/* The default lets a client hold more than libFuzzer lets the process. */
#define MEMORY_CAP (16 << 20)

/* A thread is woken promptly, or so late that it loses its turn. */
#define PROMPT_NS (50 * US)
#define TARDY_NS (50 * MS)

static struct user users[NR_USERS];
static struct process process;

int timer_thread_get(void)
{
	return 0;
}

void timer_thread_put(void)
{
}

void timer_thread_forget(void)
{
}

static int shared_eventfd(void)
{
	static int fd = -1;

	if (fd < 0)
		fd = eventfd(0, EFD_NONBLOCK);
	assert(fd >= 0);
	return fd;
}

static void cap_memory(struct user *user)
{
	struct call *call = call_new(user, DRM_IOCTL_HALTER_CLIENT_CAP);

	call->args->client_cap = (struct drm_halter_client_cap){
		.resource = HALTER_RESOURCE_MEMORY,
		.flags = HALTER_CAP_LOWER,
		.cap = MEMORY_CAP,
	};
	call_make(call);
}

/* A client starts with what a job needs, so that even a short input gets somewhere. */
static void user_open(struct user *user, struct halter_embedded_file *device, unsigned int nr_cus)
{
	struct call *call;

	if (halter_embedded_reopen(device, &user->file))
		abort();
	user->nr_cus = nr_cus;
	user->eventfd = shared_eventfd();
	cap_memory(user);
	call_make(call_new(user, DRM_IOCTL_HALTER_QUEUE_CREATE));
	call = call_new(user, DRM_IOCTL_HALTER_POOL_CREATE);
	call->args->pool_create.count = 4;
	call_make(call);
	call_make(call_new(user, DRM_IOCTL_HALTER_EXECUTOR_CREATE));
}

static void step(struct halter_embedded_file *device, unsigned int nr_cus)
{
	struct user *user = &users[draw(2) ? draw(NR_USERS) : 0];
	struct call *call;

	if (!user->file)
		user_open(user, device, nr_cus);
	if (draw(128) == 127 && !user->nr_calls) {
		user_close(user);
		return;
	}

	call = call_draw(user);
	if (call->request == DRM_IOCTL_HALTER_GRAPH_READ ||
	    (call->deadline_ns && *call->deadline_ns > 0))
		thread_create(&process, call_make, call);
	else
		call_make(call);
	machine_run(draw_duration());
}

/* Repeats make long queues and full logs of few bytes. */
static void run_steps(struct halter_embedded_file *device, unsigned int nr_cus)
{
	unsigned int spare = MAX_REPEATS;

	while (draw_has_more()) {
		unsigned int repeats = draw(128) == 127 ? draw(spare + 1) : 0;
		const uint8_t *mark = draw_mark();

		spare -= repeats;
		do {
			draw_rewind(mark);
			step(device, nr_cus);
		} while (repeats--);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct halter_embedded_file *device;
	unsigned int nr_cus;

	draw_from(data, size);
	nr_cus = 1 + draw(MAX_CUS);
	process.wake_ns = draw(8) == 7 ? TARDY_NS : PROMPT_NS;
	machine_start(draw(256));
	standins_start(draw(2) ? RACE_NS : 0);
	if (halter_embedded_open(nr_cus, &device))
		abort();

	run_steps(device, nr_cus);

	/* A call sleeps until its deadline, or for the rests after others' walks, and no longer. */
	for (unsigned int ms = 1000 + 2 * process.nr_threads; process.nr_threads; ms--) {
		assert(ms);
		machine_run(MS);
	}
	for (int i = 0; i < NR_USERS; i++) {
		if (users[i].file)
			user_close(&users[i]);
	}
	halter_embedded_close(device);
	standins_stop();
	machine_stop();
	return 0;
}

/* Any bytes are a fair sequence. */
void write_seeds(void)
{
	uint8_t bytes[1024];

	machine_start(1);
	for (size_t size = 64; size <= sizeof(bytes); size += 16) {
		for (size_t i = 0; i < size; i++)
			bytes[i] = machine_random(0, UINT8_MAX);
		seed(bytes, size);
	}
}
