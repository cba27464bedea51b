/* SPDX-License-Identifier: MIT */
/*
 * A file of Chrome's JSON trace events, in the array form, which needs no closing bracket. Each event
 * is a line, and is appended by one write. So the file is whole at any moment, whatever becomes of
 * the process, and any number of processes can share it.
 */
#ifndef HALTER_CORE_TRACE_FILE_H
#define HALTER_CORE_TRACE_FILE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Whether this process writes a trace. It stops at the first failure, which is reported. */
extern atomic_bool core_is_tracing;

/* Returns a descriptor. A file that is empty, or that it @empties, gets its opening bracket. */
int core_trace_file_open(const char *path, bool empties);

/* Why core_trace_file_open() or a write gave @err. */
const char *core_trace_file_error(int err);

/* Opens the file that the settings name, if any, unless a parent process has. */
void core_trace_file_start(void);

/* It must not move between its beginning and its end. */
struct core_trace_event {
	FILE *out; /* takes further members, each after a comma */
	char *data;
	size_t size;
};

/* Unless this returns false, the event must be ended. */
bool core_trace_event_begin(struct core_trace_event *event, char phase, uint32_t track,
			    uint64_t time_ns, const char *name);
void core_trace_event_time(struct core_trace_event *event, const char *key, uint64_t ns);
void core_trace_event_end(struct core_trace_event *event);

#endif
