// SPDX-License-Identifier: MIT
/*
 * A report is a headline, the commands involved, and then lines with labels. Nothing in it varies
 * with time, so that a repeat has the same text.
 */
#include "core/explain.h"

#include <stdlib.h>

#include "core/settings.h"

#define LABEL_INDENT 2
#define DETAIL_INDENT 6

#define KEY_SIZE 64

/* The calls by which the host signals and resets each kind of fence. */
static const struct {
	const char *signal, *reset;
} host_calls[] = {
	[CORE_FENCE_COMMAND] = {},
	[CORE_FENCE_USER] = { "clSetUserEventStatus", NULL },
	[CORE_FENCE_EVENT] = { "zeEventHostSignal", "zeEventHostReset" },
	[CORE_FENCE_SUBMISSION] = { NULL, "zeFenceReset" },
};

static void line(struct core_text *text, const char *start)
{
	core_text_break(text, LABEL_INDENT);
	core_text_add(text, "%s", start);
}

static void add_duration(struct core_text *text, uint64_t ns, const char *rest)
{
	char duration[32];

	core_format_duration(duration, sizeof(duration), ns);
	core_text_add(text, "%s%s", duration, rest);
}

static char *publish(struct core_text *text, enum core_report_kind kind, const char *key)
{
	char *message = core_text_end(text);
	char *report = core_report_lines(kind, key, message);

	free(message);
	return report;
}

static void say_origin_of_fence(struct core_text *text, const struct core_fence_facts *fence)
{
	if (!fence->creation.name)
		return;
	line(text, fence->kind == CORE_FENCE_SUBMISSION ? "Fence: made by " : "Event: made by ");
	core_name_call(text, fence->creation);
}

static void say_limit(struct core_text *text)
{
	if (!core_settings()->stall_limit_ns) {
		core_text_add(text, "; --stall-limit would end it");
		return;
	}
	core_text_add(text, " until it has lasted ");
	add_duration(text, core_settings()->stall_limit_ns, " (--stall-limit)");
}

/* The first wait for an event that this process could signal, or else any. */
static const struct core_path_step *find_event_wait(const struct core_path *ring)
{
	const struct core_path_step *found = NULL;

	for (uint32_t i = ring->count; i--;) {
		const struct core_path_step *step = &ring->steps[i];

		if (!step->step.by_order && (step->step.pool || !found))
			found = step;
	}
	return found;
}

static void say_ring_fix(struct core_text *text, const struct core_path *ring)
{
	const struct core_path_step *wait = find_event_wait(ring);

	line(text, "Fix: ");
	if (ring->length == 1)
		core_text_add(text, "take the event out of the wait list, or signal another one");
	else if (wait && ring->event_waits == 1)
		core_text_add(text, "put [%u] ahead of [%u], or on another queue",
			      wait->number % ring->length + 1, wait->number);
	else
		core_text_add(
			text,
			"drop one of the waits for an event, or signal it from outside the ring");
}

static void say_ring_age(struct core_text *text, const struct core_deadlock *deadlock)
{
	if (deadlock->is_at_limit)
		add_duration(text, core_settings()->stall_limit_ns, " (--stall-limit)");
	else
		add_duration(text, core_settings()->grace_ns, " (--grace)");
}

static void say_ring_fate(struct core_text *text, const struct core_deadlock *deadlock)
{
	const enum core_ring_fate fate = deadlock->fate;
	const struct core_path *ring = deadlock->ring;
	const struct core_path_step *wait = find_event_wait(ring);

	if (fate == CORE_RING_STANDS && wait) {
		line(text, "Release: ");
		core_text_add(text, "%s on ", host_calls[CORE_FENCE_EVENT].signal);
		core_name_awaited(text, ring, &wait->step);
		core_text_add(text, " would open the ring");
	}
	line(text, "Outcome: ");
	if (fate == CORE_RING_REFUSED) {
		core_text_add(text, "that call fails, and changes nothing (--deadlock refuse)");
	} else if (fate == CORE_RING_BROKEN) {
		core_text_add(text, "the commands have failed, after ");
		say_ring_age(text, deadlock);
	} else if (core_settings()->deadlock == CORE_DEADLOCK_WARN) {
		core_text_add(text, "the ring stays (--deadlock warn)");
		say_limit(text);
	} else {
		core_text_add(text, "%sthe commands fail if the ring stands for ",
			      deadlock->is_recorded ? "once submitted, " : "");
		add_duration(text, core_settings()->grace_ns, " (--grace)");
	}
}

static void say_ring(struct core_text *text, const struct core_path *ring, struct core_call closer)
{
	if (ring->length == 1)
		core_text_add(text, "a command waits for the event that it signals itself");
	else
		core_text_add(text, "%u commands wait for each other in a ring", ring->length);
	core_path_list(text, ring);
	if (closer.name) {
		line(text, "Closed by: ");
		core_name_call(text, closer);
	}
	say_ring_fix(text, ring);
}

char *core_explain_deadlock(const struct core_deadlock *deadlock)
{
	struct core_text text;

	core_text_begin(&text);
	if (deadlock->fate == CORE_RING_BROKEN_SINCE) {
		core_text_add(&text, "after ");
		say_ring_age(&text, deadlock);
		core_text_add(&text, ", Halter has failed the ring through ");
		core_name_step(&text, &deadlock->ring->steps[0]);
	} else {
		say_ring(&text, deadlock->ring, deadlock->closer);
		say_ring_fate(&text, deadlock);
	}
	return publish(&text, CORE_REPORT_DEADLOCK, NULL);
}

static void say_stall_headline(struct core_text *text, const struct core_stall *stall)
{
	if (stall->cause == HALTER_CAUSE_RING) {
		core_text_add(text, "commands are stuck in a ring, or behind one");
	} else if (stall->cause == HALTER_CAUSE_HIDDEN) {
		core_text_add(text, "commands wait for stuck work of another user's process");
	} else if (stall->cause == HALTER_CAUSE_ABANDONED) {
		core_name_fence(text, &stall->root);
		core_text_add(text, " lost its last handle while a command waited for it");
	} else {
		core_text_add(text, "nothing that can run will signal ");
		core_name_fence(text, &stall->root);
	}
}

static void say_waiter(struct core_text *text, const struct core_stall *stall)
{
	if (!stall->waiter.name)
		return;
	line(text, "The host waits for ");
	core_text_add(text, "%s in ", stall->path->count ? "[1]" : "it");
	core_name_call(text, stall->waiter);
}

static void say_reset(struct core_text *text, const struct core_stall *stall)
{
	line(text, "Signalled by: ");
	core_name_actor(text, &stall->signal, host_calls[stall->root.kind].signal, DETAIL_INDENT);
	line(text, "Reset by: ");
	core_name_actor(text, &stall->reset, host_calls[stall->root.kind].reset, DETAIL_INDENT);
}

static void say_recorded(struct core_text *text, const struct core_fence_facts *root)
{
	line(text, "Would be signalled by: ");
	core_name_command(text, &root->recorded, DETAIL_INDENT);
}

/* Returns the advice. */
static const char *say_cause(struct core_text *text, const struct core_stall *stall)
{
	const struct core_fence_facts *root = &stall->root;

	if (stall->cause == HALTER_CAUSE_ABANDONED) {
		line(text, "Cause: it was never signalled, and now nothing can signal it");
		return "signal the event before giving it up, or keep it until its waiters have run";
	}
	if (stall->cause == HALTER_CAUSE_HOST_TURN) {
		line(text, "Cause: later commands reset it before they signal it, so the first "
			   "signal is the host's to give");
		return "signal it from the host before waiting for these commands";
	}
	if (root->recorded.call.name && !root->recorded_has_run) {
		line(text, "Cause: ");
		core_text_add(text, "list %p, which signals it, has never been executed",
			      root->recorded.list);
		say_recorded(text, root);
		if (stall->cause == HALTER_CAUSE_RESET)
			say_reset(text, stall);
		return "execute that list first, or on another queue";
	}
	if (stall->cause == HALTER_CAUSE_RESET) {
		line(text, "Cause: it was signalled, but reset again before the wait was reached");
		say_reset(text, stall);
		return "reset it only after all that wait for it have ended, or signal it anew";
	}
	if (root->recorded.call.name) {
		line(text, "Cause: the list that signals it is not being executed");
		say_recorded(text, root);
		return "execute that list again";
	}
	if (root->kind == CORE_FENCE_USER) {
		line(text, "Cause: the host has not set its status");
		return "set it before waiting for what depends on it, or from another thread";
	}
	if (root->kind == CORE_FENCE_SUBMISSION) {
		line(text, "Cause: no submission has been given this fence");
		return "pass the fence to zeCommandQueueExecuteCommandLists before waiting for it";
	}
	line(text, "Cause: the host has not signalled it, and no submitted command does");
	return "make it the signal event of a command that can run, or do not wait for it";
}

void core_explain_root(struct core_text *text, const struct core_stall *stall)
{
	const char *signal = host_calls[stall->root.kind].signal;
	const char *advice;

	say_origin_of_fence(text, &stall->root);
	advice = say_cause(text, stall);
	line(text, "Fix: ");
	core_text_add(text, "%s", advice);
	if (stall->failed || !signal)
		return;
	line(text, "Release: ");
	core_text_add(text, "%s on it%s would end the stall", signal,
		      stall->root.is_shared ? ", or a signal from another process," : "");
}

static void say_stall_fate(struct core_text *text, const struct core_stall *stall)
{
	line(text, "Outcome: ");
	if (stall->cause == HALTER_CAUSE_ABANDONED) {
		core_text_add(text, "the commands that wait for it have failed");
	} else if (stall->failed) {
		core_text_add(text, "the %s, after ",
			      stall->path->count ? "commands have failed" : "event fails");
		add_duration(text, core_settings()->stall_limit_ns, " (--stall-limit)");
	} else {
		core_text_add(text, "the wait goes on");
		if (stall->path->count || !stall->root.is_shared)
			say_limit(text);
	}
}

char *core_explain_stall(const struct core_stall *stall)
{
	struct core_text text;

	core_text_begin(&text);
	say_stall_headline(&text, stall);
	say_waiter(&text, stall);
	core_path_list(&text, stall->path);
	if (stall->cause != HALTER_CAUSE_RING && stall->cause != HALTER_CAUSE_HIDDEN)
		core_explain_root(&text, stall);
	say_stall_fate(&text, stall);
	return publish(&text, CORE_REPORT_STALL, NULL);
}

/* A loop that never resets gives each reuse another position, or another event. */
static void make_reuse_key(char key[KEY_SIZE], const struct core_actor *first,
			   const struct core_actor *second)
{
	snprintf(key, KEY_SIZE, "reuse %p %p", first->origin.call.site, second->origin.call.site);
}

bool core_reuse_is_repeat(const struct core_actor *first, const struct core_actor *second)
{
	char key[KEY_SIZE];

	make_reuse_key(key, first, second);
	return core_report_repeat(key);
}

char *core_explain_reuse(const struct core_fence_facts *event, const struct core_actor *first,
			 const struct core_actor *second)
{
	const char *signal = host_calls[event->kind].signal;
	struct core_text text;
	char key[KEY_SIZE];

	core_text_begin(&text);
	core_name_fence(&text, event);
	core_text_add(&text, " was signalled twice with no reset between");
	line(&text, "First by: ");
	core_name_actor(&text, first, signal, DETAIL_INDENT);
	line(&text, "Again by: ");
	core_name_actor(&text, second, signal, DETAIL_INDENT);
	say_origin_of_fence(&text, event);
	line(&text, "Fix: reset it between the two, or use another event for the second");
	line(&text, "Outcome: nothing fails, but a wait for the second signal is met by the first");
	make_reuse_key(key, first, second);
	return publish(&text, CORE_REPORT_REUSE, key);
}
