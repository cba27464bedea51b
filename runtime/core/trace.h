/* SPDX-License-Identifier: MIT */
/*
 * What goes into a trace: slices on a track for each CU, commands and their waits on one for each
 * queue, and reports. With no trace, each of these costs a load.
 */
#ifndef HALTER_CORE_TRACE_H
#define HALTER_CORE_TRACE_H

#include "core/trace_file.h"

struct core_event;
struct core_slice;
struct core_submit;

/* Makes one of the calls below, if there is a trace. */
#define CORE_TRACE(what, ...)                           \
	do {                                            \
		if (core_is_tracing)                    \
			core_trace_##what(__VA_ARGS__); \
	} while (0)

/* A GPU is given as the CU of this number plus its own. */
#define CORE_TRACE_GPU 50000

/* Called as a session opens. */
void core_trace_start(void);

void core_trace_unit(uint32_t cu);
void core_trace_report(const char *kind, const char *message);

/* A command's life, in order. The first gives it a @trace, which goes with its holds. */
void core_trace_create(struct core_event *command, const struct core_submit *submit);
void core_trace_submit(const struct core_event *command);
void core_trace_slice_begin(struct core_event *command, const struct core_slice *slice,
			    uint32_t cu);
void core_trace_slice_end(const struct core_slice *slice, uint32_t cu);

/* Acts once, on a command that has ended and has all its holds. Needs the queue's lock. */
void core_trace_end(struct core_event *command);

#endif
