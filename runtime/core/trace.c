// SPDX-License-Identifier: MIT
/*
 * A dependency is a flow between two marks of no length, which name one signal by the same number.
 * A command's event is known by its use. A sync may be signalled many times, and by other
 * processes, so its signal is known by its time.
 */
#include "core/trace.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

#include "core/item.h"
#include "core/json.h"
#include "core/util.h"

#define REPORT_TRACK 1
#define FIRST_CU_TRACK 2
#define FIRST_QUEUE_TRACK 100000

struct core_traced {
	uint64_t created_ns;
	atomic_bool has_told_waits;
	bool has_told_end;
	unsigned int wait_count;
	uint64_t waits[]; /* the signals of the commands in its wait list */
};

static const char *const status_names[] = {
	[CORE_COMPLETE] = "complete",
	[CORE_FAILED_TIMEOUT] = "timeout",
	[CORE_FAILED_DEPENDENCY] = "dependency",
	[CORE_FAILED_HOST] = "host",
	[CORE_FAILED_CANCELED] = "canceled",
	[CORE_FAILED_ABORTED] = "aborted",
	[CORE_FAILED_DEADLOCK] = "deadlock",
	[CORE_FAILED_STALLED] = "stalled",
	[CORE_FAILED_DEVICE] = "fault",
};

static void name_track(const char *what, uint32_t track, const char *name)
{
	struct core_trace_event event;

	if (!core_trace_event_begin(&event, 'M', track, 0, what))
		return;
	fputs(",\"args\":{\"name\":", event.out);
	core_json_string(event.out, name);
	fputc('}', event.out);
	core_trace_event_end(&event);
}

void core_trace_start(void)
{
	core_trace_file_start();
	name_track("process_name", REPORT_TRACK, program_invocation_short_name);
	name_track("thread_name", REPORT_TRACK, "Reports");
}

void core_trace_unit(uint32_t cu)
{
	char name[32];

	snprintf(name, sizeof(name), "%s %" PRIu32, cu < CORE_TRACE_GPU ? "CU" : "GPU",
		 cu % CORE_TRACE_GPU);
	name_track("thread_name", FIRST_CU_TRACK + cu, name);
}

void core_trace_report(const char *kind, const char *message)
{
	struct core_trace_event event;

	if (!core_trace_event_begin(&event, 'i', REPORT_TRACK, core_device_time(), kind))
		return;
	fputs(",\"cat\":\"report\",\"args\":{\"text\":", event.out);
	core_json_string(event.out, message);
	fputc('}', event.out);
	core_trace_event_end(&event);
}

static uint64_t event_signal(const struct core_event *event)
{
	const uint64_t parts[] = { getpid(), (uintptr_t)event, event->uses };

	return XXH3_64bits(parts, sizeof(parts));
}

static uint64_t sync_signal(const struct core_sync *sync, uint64_t time_ns)
{
	const uint64_t parts[] = { sync->index, time_ns };

	return XXH3_64bits(parts, sizeof(parts));
}

static uint32_t track_of(const struct core_event *command)
{
	return FIRST_QUEUE_TRACK + command->queue->handle.handle;
}

/* The caller writes further arguments, and closes them. */
static bool begin_for(struct core_trace_event *event, const struct core_event *command, char phase,
		      uint32_t track, uint64_t time_ns, const char *category)
{
	struct core_origin origin;
	const char *call;

	core_command_origin(command, &origin);
	call = origin.call.name ?: "command";
	if (!core_trace_event_begin(event, phase, track, time_ns,
				    *origin.kernel ? origin.kernel : call))
		return false;
	fprintf(event->out, ",\"cat\":\"%s\",\"args\":{\"queue\":%" PRIu32 ",\"command\":%" PRIu64,
		category, command->queue->handle.handle, command->seqno);
	return true;
}

static void mark_flow(const struct core_event *command, uint64_t time_ns, uint64_t signal,
		      bool is_wait)
{
	struct core_trace_event event;

	if (!begin_for(&event, command, 'X', track_of(command), time_ns,
		       is_wait ? "wait" : "signal"))
		return;
	fprintf(event.out, "},\"dur\":0,\"bind_id\":\"0x%" PRIx64 "\",\"flow_%s\":true", signal,
		is_wait ? "in" : "out");
	core_trace_event_end(&event);
}

void core_trace_create(struct core_event *command, const struct core_submit *submit)
{
	struct core_traced *traced =
		calloc(1, sizeof(*traced) + submit->wait_count * sizeof(*traced->waits));

	if (!traced)
		return;
	traced->created_ns = core_device_time();
	for (unsigned int i = 0; i < submit->wait_count; i++) {
		if (submit->waits[i]->queue)
			traced->waits[traced->wait_count++] = event_signal(submit->waits[i]);
	}
	command->trace = traced;
}

void core_trace_submit(const struct core_event *command)
{
	struct core_trace_event event;
	char name[64];

	if (command->seqno == 1) {
		snprintf(name, sizeof(name), "Queue %" PRIu32, command->queue->handle.handle);
		name_track("thread_name", track_of(command), name);
	}
	if (!command->trace || !begin_for(&event, command, 'i', track_of(command),
					  command->trace->created_ns, "submit"))
		return;
	fputc('}', event.out);
	core_trace_event_end(&event);
}

/* A wait is marked a nanosecond late, so that it sorts after a signal of the same instant. */
static void tell_waits(struct core_event *command, uint64_t start_ns)
{
	struct core_traced *traced = command->trace;
	const struct core_entry *entry = command->item ? &command->item->entry : NULL;

	if (!traced || atomic_exchange(&traced->has_told_waits, true))
		return;
	for (unsigned int i = 0; i < traced->wait_count; i++)
		mark_flow(command, start_ns + 1, traced->waits[i], true);
	for (unsigned int i = 0; entry && i < entry->wait_count; i++) {
		const struct core_sync *sync = entry->waits[i];
		const uint64_t end_ns = __atomic_load_n(&sync->fence->end_ns, __ATOMIC_RELAXED);

		if (end_ns && end_ns <= start_ns)
			mark_flow(command, start_ns + 1, sync_signal(sync, end_ns), true);
	}
}

void core_trace_slice_begin(struct core_event *command, const struct core_slice *slice, uint32_t cu)
{
	struct core_trace_event event;

	tell_waits(command, halter_device_fence_start(command->fence));
	if (!begin_for(&event, command, 'B', FIRST_CU_TRACK + cu, core_device_time(), "slice"))
		return;
	fprintf(event.out, ",\"first\":%" PRIu64 ",\"count\":%" PRIu64 "}", slice->first,
		slice->count);
	core_trace_event_end(&event);
}

void core_trace_slice_end(const struct core_slice *slice, uint32_t cu)
{
	const char *end = core_slice_stop(slice) == HALTER_STOP_YIELD ? "preempted" : "stopped";
	struct core_trace_event event;

	if (!core_trace_event_begin(&event, 'E', FIRST_CU_TRACK + cu, core_device_time(), ""))
		return;
	fprintf(event.out, ",\"args\":{\"done\":%" PRIu64 ",\"end\":\"%s\"}", slice->done,
		slice->done == slice->count ? "finished" : end);
	core_trace_event_end(&event);
}

/* The spans of a track must nest, so the commands of an out-of-order queue get only their ends. */
static void tell_end(struct core_event *command)
{
	const uint64_t end_ns = command->fence->end_ns;
	const uint64_t start_ns = command->fence->start_ns ?: end_ns;
	const uint64_t from_ns =
		command->queue->flags & CORE_QUEUE_OUT_OF_ORDER ? end_ns : start_ns;
	const struct core_sync *sync = command->item ? command->item->entry.signal : NULL;
	struct core_trace_event event;

	tell_waits(command, start_ns);
	if (begin_for(&event, command, 'X', track_of(command), from_ns, "command")) {
		fprintf(event.out, ",\"status\":\"%s\"}", status_names[core_fence_status(command)]);
		core_trace_event_time(&event, "dur", end_ns - core_min(from_ns, end_ns));
		core_trace_event_end(&event);
	}
	if (sync)
		mark_flow(command, end_ns, sync_signal(sync, end_ns), false);
	else if (!command->item)
		mark_flow(command, end_ns, event_signal(command), false);
}

void core_trace_end(struct core_event *command)
{
	if (command->claimed || !command->trace || command->trace->has_told_end ||
	    !core_command_has_left_device(command))
		return;
	command->trace->has_told_end = true;
	tell_end(command);
}
