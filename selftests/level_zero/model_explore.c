// SPDX-License-Identifier: MIT
/* The reference interpreter. It visits every state that a program can reach. */
#include <err.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "model.h"

/* All bytes, so that states compare by memcmp(). */
struct state {
	uint8_t action;
	uint8_t events;
	uint8_t head[MODEL_ENGINES]; /* a position in the engine's stream */
	uint8_t tail[MODEL_ENGINES];
	uint8_t seen[MODEL_ENGINES]; /* the events that the head no longer waits for */
};

struct explorer {
	const struct model_program *program;
	struct model_outlook *outlook;
	void *visited;
};

/* The commands that an engine has yet to run. */
struct backlog {
	int count;
	struct model_command command[MODEL_STREAM];
};

static const struct model_command *command_at(const struct model_program *program, int engine,
					      int position)
{
	return &program->command[program->engine[engine].stream[position]];
}

static void get_backlogs(const struct model_program *program, const struct state *state,
			 struct backlog *backlogs)
{
	for (int i = 0; i < MODEL_ENGINES; i++) {
		backlogs[i] = (struct backlog){ .count = state->tail[i] - state->head[i] };
		for (int j = 0; j < backlogs[i].count; j++)
			backlogs[i].command[j] = *command_at(program, i, state->head[i] + j);
		backlogs[i].command[0].waits &= ~state->seen[i];
	}
}

/* All that the commands wait for, signal and reset. */
static struct model_command effects(const struct backlog *backlog)
{
	struct model_command all = {};

	for (int i = 0; i < backlog->count; i++) {
		all.waits |= backlog->command[i].waits;
		all.signals |= backlog->command[i].signals;
		all.resets |= backlog->command[i].resets;
	}
	return all;
}

/* Wait, reset, signal is how a list talks with the host: the signal is not meant for that wait. */
static uint8_t answered_later(const struct backlog *backlog, int position)
{
	uint8_t signalled = 0, reset_first = 0;

	for (int i = position; i < backlog->count; i++) {
		signalled |= backlog->command[i].signals;
		reset_first |= backlog->command[i].resets & ~signalled;
	}
	return signalled & reset_first;
}

/* The events whose waits at @position in @engine are for the host to end. */
static uint8_t hosts_turns(const struct backlog *backlogs, int engine, int position, bool certain)
{
	uint8_t turns = answered_later(&backlogs[engine], position);

	/* Another engine's signal may be the one that was meant. */
	for (int i = 0; !certain && i < MODEL_ENGINES; i++) {
		if (i != engine)
			turns &= ~effects(&backlogs[i]).signals;
	}
	return turns;
}

/*
 * Whether commands are left over if the host signals each event that no command will. There is
 * room for doubt where a reset is outstanding, or where the ring lies behind another wait. If
 * @certain, every doubt counts against a ring; otherwise for one.
 */
static bool holds_ring(const struct backlog *backlogs, uint8_t events, bool certain)
{
	int cursor[MODEL_ENGINES] = {};
	uint8_t signals = 0, resets = 0, open;
	bool moved = true, left = false;

	for (int i = 0; i < MODEL_ENGINES; i++) {
		signals |= effects(&backlogs[i]).signals;
		resets |= effects(&backlogs[i]).resets;
	}
	open = ~signals | (certain ? events | resets : events & ~resets);
	while (moved) {
		moved = false;
		left = false;
		for (int i = 0; i < MODEL_ENGINES; i++) {
			const struct model_command *command = &backlogs[i].command[cursor[i]];

			if (cursor[i] == backlogs[i].count)
				continue;
			left = true;
			if (!(certain && cursor[i]) &&
			    command->waits & ~open & ~hosts_turns(backlogs, i, cursor[i], certain))
				continue;
			open |= command->signals;
			cursor[i]++;
			moved = true;
		}
	}
	return left;
}

static uint8_t waits_of(const struct backlog *backlog, bool head_only)
{
	return head_only ? backlog->command[0].waits : effects(backlog).waits;
}

/* Follows the host's wait through each engine that holds it up. */
static uint8_t find_culprits(const struct model_action *wait, const struct backlog *backlogs,
			     bool head_only)
{
	uint8_t culprits = wait->verb == MODEL_SYNC_EVENT ?
				   1 << wait->object :
				   waits_of(&backlogs[wait->engine], head_only);

	for (int round = 0; round < MODEL_ENGINES; round++) {
		for (int i = 0; i < MODEL_ENGINES; i++) {
			if (effects(&backlogs[i]).signals & culprits)
				culprits |= waits_of(&backlogs[i], head_only);
		}
	}
	return culprits;
}

static struct model_view view_of(const struct model_program *program, const struct state *state)
{
	struct model_view view = { .action = state->action, .events = state->events };

	for (int i = 0; i < program->engines; i++) {
		for (int j = 0; j < state->head[i]; j++) {
			if (command_at(program, i, j)->opcode >= MODEL_FILL)
				view.marks |= 1 << program->engine[i].stream[j];
		}
	}
	return view;
}

struct model_end *model_find_end(const struct model_outlook *outlook, struct model_view view)
{
	for (size_t i = 0; i < outlook->ends; i++) {
		struct model_end *end = &outlook->end[i];

		if (end->view.action == view.action && end->view.events == view.events &&
		    end->view.marks == view.marks)
			return end;
	}
	return NULL;
}

static struct model_end *get_end(struct model_outlook *outlook, struct model_view view)
{
	struct model_end *end = model_find_end(outlook, view);

	if (end)
		return end;
	end = reallocarray(outlook->end, outlook->ends + 1, sizeof(*end));
	if (!end)
		err(EXIT_FAILURE, "reallocarray");
	outlook->end = end;
	end[outlook->ends] = (struct model_end){ .view = view, .ring = true };
	return &end[outlook->ends++];
}

static void lower(int *first, int action)
{
	if (action < *first)
		*first = action;
}

/* No engine can take a step from @state. */
static void note_rest(struct explorer *explorer, const struct state *state, bool host_moves)
{
	const struct model_program *program = explorer->program;
	struct model_outlook *outlook = explorer->outlook;
	struct backlog backlogs[MODEL_ENGINES];
	struct model_end *end;

	get_backlogs(program, state, backlogs);
	if (memcmp(state->head, state->tail, sizeof(state->head)) != 0)
		lower(&outlook->first_stuck, state->action - 1);
	if (holds_ring(backlogs, state->events, false))
		lower(&outlook->first_ring, state->action - 1);
	if (host_moves)
		return;
	end = get_end(outlook, view_of(program, state));
	end->ring &= holds_ring(backlogs, state->events, true);
	if (state->action == program->actions) {
		outlook->can_finish = true;
		return;
	}
	outlook->can_stick = true;
	lower(&outlook->first_stuck, state->action);
	end->culprits |= find_culprits(&program->action[state->action], backlogs, true);
	end->needs |= find_culprits(&program->action[state->action], backlogs, false);
}

static void note_recording(struct explorer *explorer, const struct state *state, int index)
{
	const struct model_list *list = &explorer->program->list[index];
	struct backlog backlogs[MODEL_ENGINES] = { { .count = list->count } };

	memcpy(backlogs[0].command, &explorer->program->command[list->first],
	       list->count * sizeof(struct model_command));
	if (holds_ring(backlogs, state->events, false))
		lower(&explorer->outlook->first_recorded_ring, state->action);
}

static void signal_events(struct explorer *explorer, struct state *state, uint8_t events)
{
	if (state->events & events)
		explorer->outlook->can_reuse = true;
	state->events |= events;
}

static void visit(struct explorer *explorer, const struct state *state);

/* Takes each step that @engine can take, and says whether there was one. */
static bool step_engine(struct explorer *explorer, const struct state *state, int engine)
{
	const struct model_command *command;
	struct state next = *state;
	uint8_t lacking;

	if (state->head[engine] == state->tail[engine])
		return false;
	command = command_at(explorer->program, engine, state->head[engine]);
	lacking = command->waits & ~state->seen[engine];
	for (uint8_t ready = lacking & state->events; ready; ready &= ready - 1) {
		next.seen[engine] = state->seen[engine] | 1 << __builtin_ctz(ready);
		visit(explorer, &next);
	}
	if (lacking)
		return lacking & state->events;
	signal_events(explorer, &next, command->signals);
	next.events &= ~command->resets;
	next.seen[engine] = 0;
	next.head[engine]++;
	visit(explorer, &next);
	return true;
}

static bool step_host(struct explorer *explorer, const struct state *state)
{
	const struct model_action *action = &explorer->program->action[state->action];
	struct state next = *state;

	if (state->action == explorer->program->actions)
		return false;
	switch (action->verb) {
	case MODEL_RECORD:
		note_recording(explorer, state, action->object);
		break;
	case MODEL_EXECUTE:
	case MODEL_APPEND:
		next.tail[action->engine] = action->position;
		break;
	case MODEL_HOST_SIGNAL:
		signal_events(explorer, &next, 1 << action->object);
		break;
	case MODEL_HOST_RESET:
		next.events &= ~(1 << action->object);
		break;
	case MODEL_SYNC_EVENT:
		if (!(state->events & 1 << action->object))
			return false;
		break;
	case MODEL_SYNC_FENCE:
	case MODEL_SYNC_ENGINE:
		if (state->head[action->engine] < action->position)
			return false;
		break;
	case MODEL_PAUSE:
		break;
	}
	next.action++;
	visit(explorer, &next);
	return true;
}

static int compare_states(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct state));
}

static void visit(struct explorer *explorer, const struct state *state)
{
	bool engines_move = false, host_moves;
	struct state *copy;

	if (tfind(state, &explorer->visited, compare_states))
		return;
	copy = malloc(sizeof(*copy));
	if (!copy ||
	    !tsearch(memcpy(copy, state, sizeof(*copy)), &explorer->visited, compare_states))
		err(EXIT_FAILURE, "cannot keep a state");
	for (int i = 0; i < explorer->program->engines; i++)
		engines_move |= step_engine(explorer, state, i);
	host_moves = step_host(explorer, state);
	if (!engines_move)
		note_rest(explorer, state, host_moves);
}

void model_explore(const struct model_program *program, struct model_outlook *outlook)
{
	struct explorer explorer = { .program = program, .outlook = outlook };

	*outlook = (struct model_outlook){
		.first_stuck = MODEL_ACTIONS,
		.first_ring = MODEL_ACTIONS,
		.first_recorded_ring = MODEL_ACTIONS,
	};
	visit(&explorer, &(struct state){});
	tdestroy(explorer.visited, free);
}
