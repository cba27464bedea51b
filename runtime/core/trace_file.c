// SPDX-License-Identifier: MIT
#include "core/trace_file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

#include "core/descriptor.h"
#include "core/file.h"
#include "core/json.h"
#include "core/report.h"
#include "core/settings.h"
#include "core/util.h"
#include "device/streams.h"

#define OPENING "[\n"

atomic_bool core_is_tracing;

static struct core_descriptor file = { .fd = -1 };

/* A file of another kind is a mistake, such as the program after an option that lacks its value. */
static int make_ready(int fd, bool empties)
{
	char start[sizeof(OPENING)] = "";
	struct stat status;

	if (fstat(fd, &status))
		return -errno;
	if (!S_ISREG(status.st_mode))
		return -ENXIO;
	if (status.st_size &&
	    (pread(fd, start, strlen(OPENING), 0) < 0 || strcmp(start, OPENING) != 0))
		return -EEXIST;
	if (empties && ftruncate(fd, 0))
		return -errno;
	return empties || !status.st_size ? core_write_all(fd, OPENING, strlen(OPENING)) : 0;
}

/* The lock lets only one of the processes that start together find the file empty. */
int core_trace_file_open(const char *path, bool empties)
{
	const int flags = O_RDWR | O_CREAT | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
	int fd = HALTER_ABOVE_STREAMS(open(path, flags, 0666)), err;

	if (fd < 0)
		return -errno;
	TEMP_FAILURE_RETRY(flock(fd, LOCK_EX));
	err = make_ready(fd, empties);
	flock(fd, LOCK_UN);
	if (err)
		close(fd);
	return err ?: fd;
}

const char *core_trace_file_error(int err)
{
	if (err == -EBADF)
		return "the program has closed its descriptor";
	if (err == -EEXIST)
		return "it holds something other than a trace";
	return err == -ENXIO ? "it is not a regular file" : strerror(-err);
}

static void report_failure(int err)
{
	core_report(NULL, CORE_REPORT_ERROR, "cannot write the trace, %s: %s",
		    core_settings()->trace, core_trace_file_error(err));
}

void core_trace_file_start(void)
{
	const char *path = core_settings()->trace;
	int err = 0;

	if (!path)
		return;
	if (!core_descriptor_is_ours(&file)) {
		int fd = core_trace_file_open(path, false);

		err = fd < 0 ? fd : core_descriptor_keep(&file, fd);
	}
	core_is_tracing = !err;
	if (err)
		report_failure(err);
}

/* In microseconds, whatever the locale. */
void core_trace_event_time(struct core_trace_event *event, const char *key, uint64_t ns)
{
	fprintf(event->out, ",\"%s\":%llu.%03llu", key, ns / NS_PER_US, ns % NS_PER_US);
}

bool core_trace_event_begin(struct core_trace_event *event, char phase, uint32_t track,
			    uint64_t time_ns, const char *name)
{
	*event = (struct core_trace_event){};
	event->out = core_is_tracing ? open_memstream(&event->data, &event->size) : NULL;
	if (!event->out)
		return false;
	fprintf(event->out, "{\"ph\":\"%c\",\"pid\":%d,\"tid\":%" PRIu32, phase, getpid(), track);
	core_trace_event_time(event, "ts", time_ns);
	fputs(",\"name\":", event->out);
	core_json_string(event->out, name);
	return true;
}

static int append(const char *line, size_t size)
{
	if (!core_descriptor_is_ours(&file))
		return -EBADF;
	/* The limit on a file's size is checked from this position. */
	lseek(file.fd, 0, SEEK_END);
	return core_write_all(file.fd, line, size);
}

void core_trace_event_end(struct core_trace_event *event)
{
	bool is_whole = fputs("},\n", event->out) >= 0 && !ferror(event->out);
	int err;

	is_whole &= !fclose(event->out) && event->data;
	err = is_whole ? append(event->data, event->size) : -ENOMEM;
	free(event->data);
	if (err && atomic_exchange(&core_is_tracing, false))
		report_failure(err);
}
