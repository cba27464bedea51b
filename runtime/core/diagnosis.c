// SPDX-License-Identifier: MIT
/* The session's log_lock is held from the reading of a finding until it is in the log. */
#include "core/diagnosis.h"

#include "core/explain.h"
#include "core/inbox.h"
#include "core/job.h"
#include "core/settings.h"
#include "core/vigil.h"

/* A finding, and what the runtime knows of its steps. */
struct reading {
	struct halter_device_finding finding;
	struct core_path path;
	const struct core_listener *listener;
	struct core_origin latest; /* the step that was submitted last */
	bool has_foreign_step;
	bool was_recorded; /* all are commands of a list whose ring has been reported */
};

int core_diagnosis_start(struct core_session *session)
{
	const struct core_settings *settings = core_settings();

	return halter_device_set_policy(
		session->device, settings->grace_ns, settings->stall_limit_ns,
		settings->deadlock == CORE_DEADLOCK_WARN ? 0 : HALTER_POLICY_BREAK_RINGS,
		&session->findings);
}

void core_diagnose_ring(struct core_session *session, const struct core_ring *ring)
{
	struct core_path path = { .session = session, .length = ring->length, .is_ring = true };
	const struct core_deadlock deadlock = {
		.ring = &path,
		.fate = ring->refused ? CORE_RING_REFUSED : CORE_RING_STANDS,
		.closer = ring->closer,
		.is_recorded = true,
	};

	for (uint32_t i = 0; i < ring->length; i++) {
		struct core_path_step step = { .number = i + 1 };

		ring->step(ring->data, i, &step.step);
		core_path_add(&path, &step);
	}
	core_inbox_post(session, ring->listener, core_explain_deadlock(&deadlock));
}

static void read_step(const struct drm_halter_ring_step *from, struct core_path_step *to)
{
	struct core_origin *origin = &to->step.origin;

	to->step.by_order = from->type == HALTER_RING_QUEUE_ORDER;
	to->step.pool = from->pool;
	to->step.index = from->index;
	if (from->flags & HALTER_STEP_FOREIGN) {
		to->owner = from->flags & HALTER_STEP_HIDDEN ? CORE_HIDDEN : CORE_FOREIGN;
		snprintf(origin->kernel, sizeof(origin->kernel), "%.*s", HALTER_LABEL_SIZE,
			 from->label);
	} else {
		core_command_origin(core_cookie_event(from->cookie), origin);
	}
}

/* A command can be in two rings, through different waits. */
static bool is_recorded(const struct core_step *step, const void *list)
{
	return list && step->origin.list == list &&
	       (step->by_order || step->origin.ring_wait == core_wait_key(step->pool, step->index));
}

static void read_path(struct core_session *session, struct reading *reading)
{
	const struct drm_halter_finding *head = &reading->finding.head;
	struct core_path *path = &reading->path;
	uint32_t number = 1;

	*path = (struct core_path){
		.session = session,
		.length = head->length,
		.is_ring = head->type == HALTER_FINDING_DEADLOCK,
	};
	reading->listener = NULL;
	reading->latest = (struct core_origin){};
	reading->has_foreign_step = false;
	reading->was_recorded = true;
	for (uint32_t i = 0; i < head->step_count; i++) {
		const struct drm_halter_ring_step *from = &reading->finding.steps[i];
		struct core_path_step step = { .number = number };

		read_step(from, &step);
		core_path_add(path, &step);
		number += 1 + from->skipped;
		if (step.owner == CORE_OWN && !reading->listener)
			reading->listener = core_cookie_event(from->cookie)->queue->listener;
		if (step.step.origin.submitted_ns > reading->latest.submitted_ns)
			reading->latest = step.step.origin;
		reading->has_foreign_step |= step.owner != CORE_OWN;
		reading->was_recorded &= is_recorded(&step.step, path->steps[0].step.origin.list);
	}
}

/* Where another process is in the ring, its submission may have been the one. */
static struct core_call find_closer(const struct reading *reading)
{
	const struct core_origin *latest = &reading->latest;
	const uint32_t flags = reading->finding.head.flags;

	if (!(flags & HALTER_FINDING_SUBMITTED) ||
	    (reading->has_foreign_step && !(flags & HALTER_FINDING_REFUSED)))
		return (struct core_call){};
	return latest->execution.name ? latest->execution : latest->call;
}

static char *explain_ring(const struct reading *reading)
{
	struct core_deadlock deadlock = {
		.ring = &reading->path,
		.closer = find_closer(reading),
		.is_at_limit = reading->finding.head.error == HALTER_ERROR_STALLED,
	};
	const uint32_t flags = reading->finding.head.flags;
	const bool is_known = flags & HALTER_FINDING_KNOWN;

	if (flags & HALTER_FINDING_REFUSED)
		deadlock.fate = CORE_RING_REFUSED;
	else if (flags & HALTER_FINDING_FAILED)
		deadlock.fate = is_known ? CORE_RING_BROKEN_SINCE : CORE_RING_BROKEN;
	else if (is_known || reading->was_recorded)
		return NULL;
	return core_explain_deadlock(&deadlock);
}

static struct core_actor read_actor(struct core_session *session,
				    const struct drm_halter_finding *head,
				    const struct drm_halter_actor *from, bool reset)
{
	struct core_actor actor = { .type = from->type };

	if (from->type == HALTER_ACTOR_HOST)
		/* NOLINTNEXTLINE(performance-no-int-to-ptr): the device hands back the site */
		actor.origin.call.site = (const void *)(uintptr_t)from->cookie;
	else if (from->type == HALTER_ACTOR_JOB &&
		 !core_sync_actor(session, head->pool, head->index, from->cookie, reset,
				  &actor.origin))
		actor.origin = (struct core_origin){};
	return actor;
}

static void read_fence(struct core_session *session, const struct drm_halter_finding *head,
		       struct core_fence_facts *facts)
{
	if (!head->pool || !core_fence_facts(session, head->pool, head->index, facts))
		*facts = (struct core_fence_facts){ .kind = CORE_FENCE_EVENT };
	facts->is_shared = head->flags & HALTER_FINDING_SHARED;
}

static void read_root(struct core_session *session, const struct drm_halter_finding *head,
		      struct core_stall *stall)
{
	read_fence(session, head, &stall->root);
	stall->signal = read_actor(session, head, &head->signaler, false);
	stall->reset = read_actor(session, head, &head->actor, true);
}

void core_diagnose_root(struct core_session *session, const struct drm_halter_finding *finding,
			struct core_text *text)
{
	struct core_stall stall = { .cause = finding->cause };

	read_root(session, finding, &stall);
	core_explain_root(text, &stall);
}

static char *explain_stall(struct reading *reading)
{
	const struct drm_halter_finding *head = &reading->finding.head;
	struct core_stall stall = {
		.path = &reading->path,
		.cause = head->cause,
		.failed = head->flags & HALTER_FINDING_FAILED,
	};

	if (head->flags & HALTER_FINDING_ASKED) {
		struct core_answer answer = core_vigil_answer(head);

		if (!answer.is_news)
			return NULL;
		stall.failed |= answer.fails;
		stall.waiter = answer.call;
		reading->listener = reading->listener ?: answer.listener;
	}
	read_root(reading->path.session, head, &stall);
	return core_explain_stall(&stall);
}

static char *explain_reuse(const struct reading *reading)
{
	const struct drm_halter_finding *head = &reading->finding.head;
	struct core_session *session = reading->path.session;
	struct core_actor first = read_actor(session, head, &head->signaler, false);
	struct core_actor second = { .type = HALTER_ACTOR_JOB };
	struct core_fence_facts event;

	if (reading->path.count)
		second.origin = reading->path.steps[0].step.origin;
	else
		second = read_actor(session, head, &head->actor, false);
	if (core_reuse_is_repeat(&first, &second))
		return NULL;
	read_fence(session, head, &event);
	return core_explain_reuse(&event, &first, &second);
}

static char *explain(struct reading *reading)
{
	switch (reading->finding.head.type) {
	case HALTER_FINDING_DEADLOCK:
		return explain_ring(reading);
	case HALTER_FINDING_STALL:
		return explain_stall(reading);
	case HALTER_FINDING_REUSE:
		return explain_reuse(reading);
	default:
		return NULL;
	}
}

static bool has_findings(const struct core_session *session)
{
	return halter_device_findings_posted(&session->findings) != session->findings_logged;
}

void core_findings_log(struct core_session *session)
{
	/* Too large for the stack of a thread that is the application's. */
	static struct reading reading;
	const uint64_t posted = halter_device_findings_posted(&session->findings);

	while (has_findings(session) &&
	       !halter_device_finding_read(session->device, &reading.finding)) {
		/* An earlier call had no memory to read it, and its commands may have gone since. */
		const bool is_stale = session->findings_read++ < session->findings_logged;
		char *text;

		if (reading.finding.lost || is_stale)
			core_report(
				NULL, CORE_REPORT_ERROR,
				"there was no room for some reports of reuse, stalls or deadlocks; "
				"fix those that are shown, and run again");
		if (is_stale)
			continue;
		read_path(session, &reading);
		text = explain(&reading);
		core_inbox_post(session, reading.listener, text);
	}
	session->findings_logged = posted;
}

void core_findings_deliver(struct core_session *session)
{
	if (session->inherited || !has_findings(session))
		return;
	pthread_mutex_lock(&session->log_lock);
	core_findings_log(session);
	pthread_mutex_unlock(&session->log_lock);
}
