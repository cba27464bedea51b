/* SPDX-License-Identifier: MIT */
/* Commands that each wait for the next, as a report lists them, and names for what they involve. */
#ifndef HALTER_CORE_PATH_H
#define HALTER_CORE_PATH_H

#include "core/diagnosis.h"
#include "core/text.h"

/* A longer path keeps only its ends and the two sides of each wait for an event, as far as fit. */
#define CORE_PATH_ROOM 12

enum core_owner {
	CORE_OWN,
	CORE_FOREIGN, /* another process's: the origin has only the job's label, as its kernel */
	CORE_HIDDEN, /* any number of commands of other users */
};

struct core_path_step {
	uint32_t number; /* from 1 */
	enum core_owner owner;
	struct core_step step;
};

/* The first three are set before any step is added, and the rest starts as zeros. */
struct core_path {
	struct core_session *session;
	uint32_t length;
	bool is_ring;

	uint32_t event_waits; /* among the steps that were added */
	bool last_by_order;
	uint32_t count;
	struct core_path_step steps[CORE_PATH_ROOM];
};

/* Steps come in rising order of their numbers, and may have gaps. */
void core_path_add(struct core_path *path, const struct core_path_step *step);

/* Who signalled or reset an event. The host's origin has only its call site. */
struct core_actor {
	enum drm_halter_actor_type type;
	struct core_origin origin;
};

/* These append to the current line of @text. Those with an @indent go on to further lines. */
void core_name_call(struct core_text *text, struct core_call call);
void core_name_fence(struct core_text *text, const struct core_fence_facts *fence);
void core_name_awaited(struct core_text *text, const struct core_path *path,
		       const struct core_step *step);
void core_name_step(struct core_text *text, const struct core_path_step *step);
void core_name_command(struct core_text *text, const struct core_origin *origin, int indent);
void core_name_actor(struct core_text *text, const struct core_actor *actor, const char *host_call,
		     int indent);

/* Appends some lines for each step. */
void core_path_list(struct core_text *text, const struct core_path *path);

#endif
