/* SPDX-License-Identifier: MIT */
/*
 * Reports of deadlocks, stalls and reused events. The device finds them; this puts them in words.
 *
 * A finding names commands by their cookies. The device posts it no later than they end, and each
 * retirement begins with core_findings_deliver(), so no cookie is read after its command has gone.
 *
 * None of these runs the application's code: the log is written at once, and a listener hears on
 * the callback thread, or from core_reports_flush().
 */
#ifndef HALTER_CORE_DIAGNOSIS_H
#define HALTER_CORE_DIAGNOSIS_H

#include "core/origin.h"
#include "core/report.h"
#include "core/session.h"

struct core_text;

/* A command in a ring, and why it waits for the next step's. The last waits for the first. */
struct core_step {
	struct core_origin origin;
	bool by_order; /* the next comes before it in its list or queue; or else: */
	uint32_t pool, index; /* the fence that it waits for, as the device knows it */
};

/* Fills in step @index, which is all zeros. Each is asked for once, in order. */
typedef void core_step_fn(void *data, uint32_t index, struct core_step *step);

struct core_ring {
	uint32_t length;
	core_step_fn *step;
	void *data;
	struct core_call closer; /* the call that closes it */
	bool refused; /* that call fails, under CORE_DEADLOCK_REFUSE */
	struct core_listener *listener; /* may be NULL */
};

/* Gives the device the user's policy. Called once, as the session opens. */
int core_diagnosis_start(struct core_session *session);

/* Reports a ring in a list that is being recorded. */
void core_diagnose_ring(struct core_session *session, const struct core_ring *ring);

/* Appends what a report would say of the fence at the root of a stall, and reports nothing. */
void core_diagnose_root(struct core_session *session, const struct drm_halter_finding *finding,
			struct core_text *text);

/*
 * Returns once all that the device has found so far is in the log. It costs a load if that is
 * nothing. Call it with no lock held: before commands retire; before a wait or a query tells the
 * application of an end; after a submission that closes a ring, and if that was refused, before its
 * commands are destroyed; and after the host signals a resettable event, but before that becomes
 * the event's latest signal.
 */
void core_findings_deliver(struct core_session *session);

/* The same, for a caller that holds the session's log_lock. */
void core_findings_log(struct core_session *session);

/* Calls the listeners that have yet to hear of a report. This does run the application's code. */
void core_reports_flush(struct core_session *session);

/* What the host waits or polls for: a fence, or with a @queue, its jobs up to @seqno. */
struct core_awaited {
	struct core_call call; /* if it has no name, that of core_set_host_call() */
	uint32_t pool, index;
	uint32_t queue;
	uint64_t seqno;
};

/* How long the host has been asking. It lives in the event or queue, and starts as zeros. */
struct core_vigil {
	_Atomic uint64_t token;
	_Atomic int64_t since, noted, due;
	_Atomic uint64_t waited_ns; /* up to @noted */
};

/*
 * Says that the host has found @awaited unfinished, in a query or before it sleeps. @token
 * changes when the event or queue makes progress, and is the same for all who wait on it: a count of
 * signals, or of jobs that have ended. Returns the time, by halter_device_now(), at which a sleeper
 * must wake and call again. Call it with no lock held.
 * At the stall limit it fails a fence that the host waits for and that nothing is to signal.
 */
int64_t core_host_waits(struct core_session *session, struct core_vigil *vigil, uint64_t token,
			const struct core_awaited *awaited);

#endif
