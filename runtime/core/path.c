// SPDX-License-Identifier: MIT
#include "core/path.h"

#include <inttypes.h>
#include <string.h>

#include "core/site.h"

/* Once the room is full, this many places go on to hold the latest steps. */
#define TAIL_STEPS 4

#define STEP_INDENT 2
#define DETAIL_INDENT 6

void core_path_add(struct core_path *path, const struct core_path_step *step)
{
	struct core_path_step *tail = &path->steps[CORE_PATH_ROOM - TAIL_STEPS];
	bool only_queued = step->step.by_order && path->last_by_order;

	path->event_waits += !step->step.by_order;
	path->last_by_order = step->step.by_order;
	if (only_queued && path->length > CORE_PATH_ROOM && step->number < path->length)
		return;
	if (path->count == CORE_PATH_ROOM) {
		memmove(tail, tail + 1, (TAIL_STEPS - 1) * sizeof(*tail));
		path->count--;
	}
	path->steps[path->count++] = *step;
}

void core_name_call(struct core_text *text, struct core_call call)
{
	char site[512];

	core_describe_source(site, sizeof(site), call.site, &text->source_ns);
	core_text_add(text, "%s%s%s", call.name ?: "the application", *site ? ", called from " : "",
		      site);
}

void core_name_fence(struct core_text *text, const struct core_fence_facts *fence)
{
	static const char *const nouns[] = {
		[CORE_FENCE_COMMAND] = "event",
		[CORE_FENCE_USER] = "user event",
		[CORE_FENCE_EVENT] = "event",
		[CORE_FENCE_SUBMISSION] = "fence",
	};

	if (fence->handle)
		core_text_add(text, "%s %p", nouns[fence->kind], fence->handle);
	else
		core_text_add(text, "an event");
	if (fence->pool)
		core_text_add(text, " (index %u of pool %p)", fence->index, fence->pool);
}

void core_name_awaited(struct core_text *text, const struct core_path *path,
		       const struct core_step *step)
{
	struct core_fence_facts fence = {};

	if (step->pool && core_fence_facts(path->session, step->pool, step->index, &fence))
		core_name_fence(text, &fence);
	else
		core_text_add(text, "an event for which this process has no handle");
}

static void name_place(struct core_text *text, const struct core_origin *origin)
{
	core_text_add(text, "command %" PRIu64 " of %s %p", origin->position,
		      origin->list ? "list" : "queue", origin->list ?: origin->queue);
	if (*origin->kernel)
		core_text_add(text, ", kernel '%s'", origin->kernel);
}

void core_name_step(struct core_text *text, const struct core_path_step *step)
{
	if (step->owner == CORE_HIDDEN)
		core_text_add(text, "commands of another user's process");
	else if (step->owner == CORE_FOREIGN)
		core_text_add(text, "a command of another process, '%s'", step->step.origin.kernel);
	else
		name_place(text, &step->step.origin);
}

static void name_calls(struct core_text *text, const struct core_origin *origin, int indent)
{
	core_text_break(text, indent);
	core_text_add(text, "%s by ", origin->list ? "appended" : "enqueued");
	core_name_call(text, origin->call);
	if (origin->update.name) {
		core_text_break(text, indent);
		core_text_add(text, "changed by ");
		core_name_call(text, origin->update);
	}
	if (!origin->execution.name)
		return;
	core_text_break(text, indent);
	core_text_add(text, "submitted ");
	if (origin->queue)
		core_text_add(text, "to queue %p ", origin->queue);
	core_text_add(text, "by ");
	core_name_call(text, origin->execution);
}

void core_name_command(struct core_text *text, const struct core_origin *origin, int indent)
{
	name_place(text, origin);
	name_calls(text, origin, indent);
}

void core_name_actor(struct core_text *text, const struct core_actor *actor, const char *host_call,
		     int indent)
{
	if (actor->type == HALTER_ACTOR_HOST)
		core_name_call(text, (struct core_call){ host_call, actor->origin.call.site });
	else if (actor->type == HALTER_ACTOR_SYNC_FILE)
		core_text_add(text, "a sync_file");
	else if (actor->type == HALTER_ACTOR_FOREIGN)
		core_text_add(text, "another process");
	else if (actor->origin.call.name)
		core_name_command(text, &actor->origin, indent);
	else
		core_text_add(text, "an earlier command");
}

static void name_edge(struct core_text *text, const struct core_path *path,
		      const struct core_path_step *step)
{
	uint32_t next = step->number < path->length ? step->number + 1 : path->is_ring;

	if (step->step.by_order) {
		core_text_add(text, "waits its turn");
		if (next)
			core_text_add(text, " behind [%u]", next);
		return;
	}
	core_text_add(text, "waits for ");
	if (next == step->number)
		core_text_add(text, "itself to signal ");
	else if (next)
		core_text_add(text, "[%u] to signal ", next);
	core_name_awaited(text, path, &step->step);
}

static void list_gap(struct core_text *text, uint32_t first, uint32_t last)
{
	if (first > last)
		return;
	core_text_break(text, STEP_INDENT);
	if (first == last)
		core_text_add(text, "[%u] is left out: it waits for the next", first);
	else
		core_text_add(text, "[%u] to [%u] are left out: each waits for the next", first,
			      last);
}

void core_path_list(struct core_text *text, const struct core_path *path)
{
	uint32_t listed = 0;

	for (const struct core_path_step *step = path->steps; step < path->steps + path->count;
	     step++) {
		list_gap(text, listed + 1, step->number - 1);
		listed = step->number;
		core_text_break(text, STEP_INDENT);
		core_text_add(text, "[%u] ", step->number);
		core_name_step(text, step);
		if (step->owner == CORE_OWN)
			name_calls(text, &step->step.origin, DETAIL_INDENT);
		core_text_break(text, DETAIL_INDENT);
		name_edge(text, path, step);
	}
	list_gap(text, listed + 1, path->length);
}
