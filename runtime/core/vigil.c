// SPDX-License-Identifier: MIT
/*
 * The device cannot tell that the host polls, so a host that has waited out the grace period asks
 * it, again and again, whether the wait is stalled.
 *
 * The device remembers which commands it has reported, and fails them at the stall limit. Where the
 * host itself waits for the event at the root there is no command, so both are done here.
 */
#include "core/vigil.h"

#include "core/lock.h"
#include "core/settings.h"
#include "core/util.h"

#define SHORTEST_INTERVAL (10 * NS_PER_MS)
#define SHORTEST_SPELL (250 * NS_PER_MS)
#define MAX_QUESTIONS 256

struct caller {
	struct core_call call;
	const struct core_listener *listener;
};

/* One wait of the host's, for as long as it lasts. */
struct question {
	uint64_t cookie;
	const struct core_vigil *vigil;
	int64_t since;
	struct caller caller;
	struct core_host_wait wait;
	int64_t asked; /* when it last was */
	bool is_overdue; /* it has lasted the stall limit */
	bool is_reported, is_lost;
};

static _Thread_local struct caller own_caller;

/* One more takes the place of the oldest, whose wait is a new one if it is asked about again. */
CORE_DEFINE_LOCK(question_lock);
static struct question questions[MAX_QUESTIONS];
static uint64_t last_cookie;

void core_set_host_call(struct core_call call, const struct core_listener *listener)
{
	own_caller = (struct caller){ call, listener };
}

static struct question *find_question(const struct core_vigil *vigil)
{
	const int64_t since = vigil->since;
	struct question *question;

	for (question = questions; question < questions + MAX_QUESTIONS; question++) {
		if (question->vigil == vigil && question->since == since)
			return question;
	}
	question = &questions[++last_cookie % MAX_QUESTIONS];
	*question = (struct question){ .cookie = last_cookie, .vigil = vigil, .since = since };
	return question;
}

static struct question note_question(const struct core_vigil *vigil,
				     const struct core_awaited *awaited)
{
	const struct core_call call = awaited->call;
	const uint64_t limit = core_settings()->stall_limit_ns;
	struct question *question, copy;

	pthread_mutex_lock(&question_lock);
	question = find_question(vigil);
	question->caller = call.name ? (struct caller){ .call = call } : own_caller;
	question->wait.awaited = *awaited;
	question->wait.awaited.call = question->caller.call;
	question->asked = vigil->noted;
	question->is_overdue = limit && vigil->waited_ns >= limit;
	copy = *question;
	pthread_mutex_unlock(&question_lock);
	return copy;
}

/* What is shared is not this process's to fail. */
static bool is_news(struct question *question, const struct drm_halter_finding *finding)
{
	const bool was_reported = question->is_reported;

	if (finding->length)
		return !(finding->flags & HALTER_FINDING_KNOWN);
	if (question->is_lost)
		return false;
	question->wait.root = *finding;
	question->is_reported = true;
	question->is_lost = question->is_overdue && !(finding->flags & HALTER_FINDING_SHARED);
	return !was_reported || question->is_lost;
}

struct core_answer core_vigil_answer(const struct drm_halter_finding *finding)
{
	struct question *question = &questions[finding->cookie % MAX_QUESTIONS];
	struct core_answer answer = {};

	pthread_mutex_lock(&question_lock);
	if (question->cookie == finding->cookie && is_news(question, finding))
		answer = (struct core_answer){ true, question->is_lost, question->caller.call,
					       question->caller.listener };
	pthread_mutex_unlock(&question_lock);
	return answer;
}

/* The waiter fails the fence, since only it knows that the fence is still the one that it was. */
static void ask(struct core_session *session, struct question question,
		const struct core_awaited *awaited)
{
	struct drm_halter_stall_ask args = { .cookie = question.cookie, .queue = awaited->queue };

	if (question.is_lost) {
		/* Its reader may still be writing the report. */
		core_findings_deliver(session);
		halter_device_fence_set(session->device, awaited->pool, awaited->index,
					HALTER_FENCE_OP_FAIL);
		return;
	}
	if (awaited->queue) {
		args.seqno = awaited->seqno;
	} else {
		args.pool = awaited->pool;
		args.index = awaited->index;
	}
	/* If the device has no room for the question now, it will at another asking. */
	halter_device_call(session->device, DRM_IOCTL_HALTER_STALL_ASK, &args);
}

/* How long the host waits before the first question. */
static uint64_t patience(void)
{
	const struct core_settings *settings = core_settings();

	return core_min(settings->grace_ns, settings->stall_limit_ns ?: UINT64_MAX);
}

/* The most that the time between two queries counts for, since two that are far apart are no wait. */
static uint64_t longest_spell(void)
{
	return core_max(patience() / 4, SHORTEST_SPELL);
}

/* A wait that goes on is asked about again within a spell. */
size_t core_vigil_list(struct core_host_wait *waits, size_t room)
{
	const int64_t oldest = halter_device_now() - 2 * (int64_t)longest_spell();
	size_t count = 0;

	pthread_mutex_lock(&question_lock);
	for (size_t i = 0; i < MAX_QUESTIONS && count < room; i++) {
		if (questions[i].cookie && questions[i].asked >= oldest)
			waits[count++] = questions[i].wait;
	}
	pthread_mutex_unlock(&question_lock);
	return count;
}

static void note(struct core_vigil *vigil, int64_t now, uint64_t waited)
{
	uint64_t pause = core_max(patience() / 4, SHORTEST_INTERVAL);

	if (waited < patience())
		pause = core_min(patience() - waited, longest_spell());
	vigil->waited_ns = waited;
	vigil->noted = now;
	vigil->due = now + (int64_t)pause;
}

int64_t core_host_waits(struct core_session *session, struct core_vigil *vigil, uint64_t token,
			const struct core_awaited *awaited)
{
	int64_t noted, now;

	if (session->inherited)
		return HALTER_FOREVER;
	/* The callback thread, which would do this, may be the one that waits. */
	core_findings_deliver(session);
	noted = vigil->noted;
	now = halter_device_now();
	if (!noted || vigil->token != token) {
		vigil->since = now;
		vigil->token = token;
		note(vigil, now, 0);
	} else if (now >= vigil->due &&
		   atomic_compare_exchange_strong(&vigil->noted, &noted, now)) {
		note(vigil, now, vigil->waited_ns + core_min(now - noted, longest_spell()));
		if (vigil->waited_ns >= patience())
			ask(session, note_question(vigil, awaited), awaited);
	}
	return vigil->due;
}
