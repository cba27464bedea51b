// SPDX-License-Identifier: MIT

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/fsuid.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "rig.h"

struct rig *rig;

void must(int result, const char *call, const char *file, int line)
{
	if (!result)
		return;
	fprintf(stderr, "# %s:%d: %s gave %d\n", file, line, call, result);
	abort();
}

void nap(int64_t ns)
{
	struct timespec time = { .tv_sec = ns / (1000 * MS), .tv_nsec = ns % (1000 * MS) };

	while (nanosleep(&time, &time))
		;
}

bool module_is_expected(void)
{
	const char *device = getenv("HALTER_DEVICE");

	return device && !strcasecmp(device, "module");
}

static struct rig *rig_create(struct halter_device *device)
{
	struct rig *self = calloc(1, sizeof(*self));

	if (!self)
		abort();
	self->device = device;
	for (size_t i = 0; i < COUNT(self->queues); i++)
		MUST(halter_device_queue_create(device, 0, &self->queues[i]));
	MUST(halter_device_pool_create(device, RIG_FENCES, &self->pool));
	for (int cu = 0; cu < RIG_CUS; cu++)
		MUST(halter_device_executor_create(device, 0, cu, 0, &self->executors[cu]));
	return self;
}

struct rig *rig_open(enum halter_device_kind kind)
{
	char reason[HALTER_DEVICE_REASON_SIZE];
	struct halter_device *device;
	int ret = halter_device_open(kind, RIG_CUS, &device, reason);

	must(ret, reason, __FILE__, __LINE__);
	return rig_create(device);
}

struct rig *rig_join(struct rig *first)
{
	struct halter_device *device;

	MUST(halter_device_reopen(first->device, &device));
	return rig_create(device);
}

struct rig *rig_join_as(uid_t user)
{
	uid_t self = geteuid();
	int fd = rig_export_pool(rig);
	struct rig *other;

	MUST(seteuid(user));
	setfsuid(self);
	other = rig_join(rig);
	MUST(seteuid(self));
	rig_import_pool(other, fd);
	close(fd);
	return other;
}

/* Destroys nothing first, so every test also shows that a client's end frees what it holds. */
void rig_close(struct rig *self)
{
	if (self->device)
		halter_device_close(self->device);
	for (size_t i = 0; i < COUNT(self->queues); i++)
		halter_device_unmap(&self->queues[i].mapping);
	halter_device_unmap(&self->pool.mapping);
	for (int cu = 0; cu < RIG_CUS; cu++)
		halter_device_unmap(&self->executors[cu].mapping);
	free(self);
}

static void job_fill_defaults(struct rig *self, struct drm_halter_job *job)
{
	struct drm_halter_fence_op *ops = (void *)(uintptr_t)job->fence_ops.pointer;

	job->grain = job->grain ?: 1;
	for (uint32_t i = 0; i < job->fence_ops.count; i++)
		ops[i].pool = ops[i].pool ?: self->pool.handle;
}

int rig_submit(struct rig *self, int queue, struct drm_halter_array jobs, uint32_t flags)
{
	for (uint32_t i = 0; i < jobs.count; i++)
		job_fill_defaults(self, (struct drm_halter_job *)(uintptr_t)jobs.pointer + i);

	self->submitted = (struct drm_halter_submit){
		.jobs = jobs,
		.ring = HALTER_ARRAY(self->ring, RIG_RING_ROOM),
		.queue = self->queues[queue].handle,
		.flags = flags,
	};
	return halter_device_submit(self->device, &self->submitted);
}

uint64_t rig_retired(struct rig *self, int queue)
{
	return halter_device_queue_retired(&self->queues[queue]);
}

void rig_set(struct rig *self, uint32_t fence, uint32_t type)
{
	MUST(halter_device_fence_set(self->device, self->pool.handle, fence, type));
}

uint32_t rig_state(struct rig *self, uint32_t fence)
{
	return HALTER_FENCE_STATE(halter_device_fence_word(&self->pool.fences[fence]));
}

uint32_t rig_error(struct rig *self, uint32_t fence)
{
	return HALTER_FENCE_ERROR(halter_device_fence_word(&self->pool.fences[fence]));
}

uint32_t rig_count(struct rig *self, uint32_t fence)
{
	return HALTER_FENCE_COUNT(halter_device_fence_word(&self->pool.fences[fence]));
}

struct drm_halter_fence_watch rig_watch(struct rig *self, uint32_t fence)
{
	return (struct drm_halter_fence_watch){
		.pool = self->pool.handle,
		.index = fence,
		.count = rig_count(self, fence),
	};
}

uint64_t rig_used(struct rig *self, uint32_t resource)
{
	uint64_t cap, used;

	MUST(halter_device_cap(self->device, resource, &cap, &used));
	return used;
}

int rig_export_pool(struct rig *self)
{
	int fd = halter_device_pool_export(self->device, &self->pool);

	MUST(fd < 0 ? fd : 0);
	return fd;
}

void rig_resize_pool(struct rig *self, uint32_t count)
{
	MUST(halter_device_pool_destroy(self->device, &self->pool));
	MUST(halter_device_pool_create(self->device, count, &self->pool));
}

void rig_import_pool(struct rig *self, int fd)
{
	uint32_t count;

	MUST(halter_device_pool_destroy(self->device, &self->pool));
	MUST(halter_device_pool_import(self->device, fd, &self->pool, &count));
	MUST(count != RIG_FENCES);
}

struct drm_halter_executor_next rig_take(struct rig *self, int cu)
{
	struct drm_halter_executor_next args = { .executor = self->executors[cu].handle };

	MUST(halter_device_executor_next(self->device, &args));
	return args;
}

void rig_report(struct rig *self, int cu, uint32_t outcome, uint64_t done)
{
	struct drm_halter_executor_next args = {
		.executor = self->executors[cu].handle,
		.flags = HALTER_NEXT_LEAVE,
		.outcome = outcome,
		.done = done,
	};

	MUST(halter_device_executor_next(self->device, &args));
	MUST(args.type != HALTER_SLICE_NONE);
}

uint64_t rig_run(struct rig *self)
{
	struct drm_halter_executor_next slice = rig_take(self, 0);

	if (slice.type != HALTER_SLICE_NONE)
		rig_report(self, 0, HALTER_OUTCOME_RAN, slice.count);
	return slice.cookie;
}

void rig_fail_job(struct rig *self, int queue, uint32_t fence)
{
	SUBMIT(self, queue, JOB(99, 1, OPS(SIGNAL(fence))));
	MUST(rig_take(self, 0).cookie != 99);
	rig_report(self, 0, HALTER_OUTCOME_FAILED, 0);
}

uint32_t rig_stop_word(struct rig *self, int cu)
{
	return __atomic_load_n(self->executors[cu].stop, __ATOMIC_RELAXED);
}

uint32_t rig_await_stop(struct rig *self, int cu)
{
	while (!rig_stop_word(self, cu))
		nap(MS / 10);
	return rig_stop_word(self, cu);
}

int next_descriptor(void)
{
	int fd = open("/dev/null", O_RDONLY);

	close(fd);
	return fd;
}

bool exits_cleanly(pid_t child)
{
	int status;

	return waitpid(child, &status, 0) == child && WIFEXITED(status) && !WEXITSTATUS(status);
}

bool is_readable(int fd)
{
	return poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, 0) == 1;
}

static int open_formatted(int flags, const char *format, va_list args)
{
	char path[PATH_MAX];

	vsnprintf(path, sizeof(path), format, args);
	return open(path, flags);
}

const char *text_of(const char *path, ...)
{
	static char text[1 << 16];
	size_t length = 0;
	va_list args;
	ssize_t got;
	int fd;

	va_start(args, path);
	fd = open_formatted(O_RDONLY, path, args);
	va_end(args);
	must(fd < 0 ? -errno : 0, path, __FILE__, __LINE__);

	while ((got = read(fd, text + length, sizeof(text) - 1 - length)) > 0)
		length += got;
	text[length] = '\0';
	close(fd);
	return text;
}

int write_text(const char *text, const char *path, ...)
{
	va_list args;
	int fd, ret;

	va_start(args, path);
	fd = open_formatted(O_WRONLY, path, args);
	va_end(args);
	if (fd < 0)
		return -errno;

	ret = write(fd, text, strlen(text)) < 0 ? -errno : 0;
	close(fd);
	return ret;
}

void thread_status(pid_t tid, const char *name, char value[32])
{
	char path[64], line[256];
	FILE *file;

	snprintf(path, sizeof(path), "/proc/self/task/%d/status", tid);
	file = fopen(path, "r");
	must(!file, "the thread has ended: fopen()", __FILE__, __LINE__);

	value[0] = '\0';
	while (file && fgets(line, sizeof(line), file)) {
		if (!strncmp(line, name, strlen(name)))
			snprintf(value, 32, "%.*s", (int)strcspn(line + strlen(name) + 1, "\n"),
				 line + strlen(name) + 1);
	}
	if (file)
		fclose(file);
}

static void *sleeper_main(void *data)
{
	struct sleeper *sleeper = data;

	__atomic_store_n(&sleeper->tid, gettid(), __ATOMIC_RELEASE);
	sleeper->result = halter_device_call(sleeper->device, sleeper->request, sleeper->args);
	return NULL;
}

long sleeper_settle(struct sleeper *sleeper)
{
	char state[32], sleeps[32];
	long before, after = -1;

	do {
		before = after;
		nap(MS);
		thread_status(sleeper->tid, "State:", state);
		thread_status(sleeper->tid, "voluntary_ctxt_switches:", sleeps);
		after = state[0] == 'S' ? strtol(sleeps, NULL, 10) : -1;
	} while (after < 0 || after != before);
	return after;
}

void sleeper_start(struct sleeper *sleeper, struct rig *owner, unsigned long request, void *args)
{
	*sleeper = (struct sleeper){ .device = owner->device, .request = request, .args = args };
	MUST(pthread_create(&sleeper->thread, NULL, sleeper_main, sleeper));
	while (!__atomic_load_n(&sleeper->tid, __ATOMIC_ACQUIRE))
		nap(MS / 10);
	sleeper_settle(sleeper);
}

int sleeper_join(struct sleeper *sleeper)
{
	MUST(pthread_join(sleeper->thread, NULL));
	return sleeper->result;
}
