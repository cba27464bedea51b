// SPDX-License-Identifier: MIT
/*
 * Random programs. Left to chance nearly all would hang at their first wait, so most choices are
 * careful: they fit what the events would be if each call ended before the next began.
 *
 * The specification's rules on lifetimes are kept: a list or a fence is used again only after the
 * host has waited for it.
 */
#include <stdlib.h>

#include "model.h"

#define LONGEST_LIST 4
#define MOST_STEPS 14

/* A list's or a fence's latest submission. */
struct use {
	int engine, position;
};

struct generator {
	struct model_program *program;
	unsigned short random[3];
	int care; /* the percentage of careful choices */
	uint8_t set; /* the events, were everything to run at once */
	int awaited[MODEL_ENGINES]; /* how far the host has waited for each engine */
	struct use list_use[MODEL_LISTS];
	int fence_use[MODEL_ENGINES][MODEL_FENCES];
};

static int below(struct generator *gen, int limit)
{
	return (nrand48(gen->random) >> 8) % limit;
}

static bool chance(struct generator *gen, int percent)
{
	return below(gen, 100) < percent;
}

/* Returns a set of one event, which if the choice is careful is one of @fitting, or is empty. */
static uint8_t pick_event(struct generator *gen, uint8_t fitting)
{
	int events = gen->program->events, start = below(gen, events);

	if (!chance(gen, gen->care))
		return 1 << start;
	for (int i = 0; i < events; i++) {
		if (fitting & 1 << (start + i) % events)
			return 1 << (start + i) % events;
	}
	return 0;
}

static struct model_action *add_action(struct generator *gen, enum model_verb verb, int object)
{
	struct model_action *action = &gen->program->action[gen->program->actions++];

	*action = (struct model_action){
		.verb = verb,
		.engine = MODEL_NONE,
		.object = object,
		.second = MODEL_NONE,
		.fence = MODEL_NONE,
	};
	return action;
}

static uint8_t pick_waits(struct generator *gen)
{
	uint8_t waits = pick_event(gen, gen->set);

	return chance(gen, 25) ? waits | pick_event(gen, gen->set) : waits;
}

static struct model_command random_command(struct generator *gen)
{
	struct model_command command = { .opcode = below(gen, MODEL_COPY + 1) };
	bool works = command.opcode >= MODEL_BARRIER;

	if (command.opcode == MODEL_WAIT || (works && chance(gen, 60)))
		command.waits = pick_waits(gen);
	if (command.opcode == MODEL_SIGNAL || (works && chance(gen, 70)))
		command.signals = pick_event(gen, ~gen->set);
	if (command.opcode == MODEL_RESET)
		command.resets = pick_event(gen, gen->set);
	if (!works && !(command.waits | command.signals | command.resets))
		command.opcode = MODEL_FILL;
	return command;
}

static void assume_run(struct generator *gen, const struct model_command *command)
{
	gen->set = (gen->set | command->signals) & ~command->resets;
}

static int add_command(struct generator *gen)
{
	struct model_program *program = gen->program;

	program->command[program->commands] = random_command(gen);
	assume_run(gen, &program->command[program->commands]);
	return program->commands++;
}

static int record_list(struct generator *gen)
{
	struct model_program *program = gen->program;
	struct model_list *list = &program->list[program->lists];
	int count = 1 + below(gen, LONGEST_LIST);

	list->first = program->commands;
	for (; list->count < count && program->commands < MODEL_COMMANDS; list->count++)
		add_command(gen);
	add_action(gen, MODEL_RECORD, program->lists);
	return program->lists++;
}

static void wait_for(struct generator *gen, int engine, int fence)
{
	bool whole = fence == MODEL_NONE;
	struct model_action *action =
		add_action(gen, whole ? MODEL_SYNC_ENGINE : MODEL_SYNC_FENCE, MODEL_NONE);

	action->engine = engine;
	action->fence = fence;
	action->position =
		whole ? gen->program->engine[engine].length : gen->fence_use[engine][fence];
	if (action->position > gen->awaited[engine])
		gen->awaited[engine] = action->position;
}

/* Puts an idle list, old or new, in the stream of @queue. Returns it, or MODEL_NONE. */
static int stream_list(struct generator *gen, int queue)
{
	struct model_program *program = gen->program;
	struct model_engine *engine = &program->engine[queue];
	int index = below(gen, program->lists + 1);
	const struct use *use = &gen->list_use[index % MODEL_LISTS];

	if (engine->length + LONGEST_LIST > MODEL_STREAM)
		return MODEL_NONE;
	if (index == program->lists || use->position > gen->awaited[use->engine]) {
		if (program->commands == MODEL_COMMANDS)
			return MODEL_NONE;
		index = record_list(gen);
	}
	for (int i = 0; i < program->list[index].count; i++) {
		engine->stream[engine->length++] = program->list[index].first + i;
		assume_run(gen, &program->command[program->list[index].first + i]);
	}
	gen->list_use[index] = (struct use){ queue, engine->length };
	return index;
}

static struct model_action *execute(struct generator *gen, int queue)
{
	int first = stream_list(gen, queue), fence = below(gen, MODEL_FENCES), second;
	struct model_action *action;

	if (first == MODEL_NONE)
		return NULL;
	second = chance(gen, 20) ? stream_list(gen, queue) : MODEL_NONE;
	action = add_action(gen, MODEL_EXECUTE, first);
	action->second = second;
	/* The first list is busy until the whole submission has ended. */
	gen->list_use[first].position = gen->program->engine[queue].length;
	if (chance(gen, 60) && gen->fence_use[queue][fence] <= gen->awaited[queue]) {
		action->fence = fence;
		gen->fence_use[queue][fence] = gen->program->engine[queue].length;
	}
	return action;
}

static struct model_action *append(struct generator *gen, int list)
{
	struct model_engine *engine = &gen->program->engine[list];
	int command;

	if (gen->program->commands == MODEL_COMMANDS)
		return NULL;
	command = add_command(gen);
	engine->stream[engine->length++] = command;
	return add_action(gen, MODEL_APPEND, command);
}

static void submit(struct generator *gen)
{
	int index = below(gen, gen->program->engines);
	const struct model_engine *engine = &gen->program->engine[index];
	struct model_action *action = engine->immediate ? append(gen, index) : execute(gen, index);

	if (!action)
		return;
	action->engine = index;
	action->position = engine->length;
	if (engine->synchronous)
		wait_for(gen, index, MODEL_NONE);
}

static void act_on_event(struct generator *gen, enum model_verb verb, uint8_t event)
{
	if (!event)
		return;
	add_action(gen, verb, __builtin_ctz(event));
	gen->set = verb == MODEL_HOST_RESET ? gen->set & ~event : gen->set | event;
}

static void wait_for_work(struct generator *gen)
{
	int engine = below(gen, gen->program->engines), fence = below(gen, MODEL_FENCES);

	wait_for(gen, engine, gen->fence_use[engine][fence] ? fence : MODEL_NONE);
}

static void add_step(struct generator *gen)
{
	int choice = below(gen, 100);

	if (choice < 58)
		submit(gen);
	else if (choice < 66)
		act_on_event(gen, MODEL_HOST_SIGNAL, pick_event(gen, ~gen->set));
	else if (choice < 76)
		act_on_event(gen, MODEL_HOST_RESET, pick_event(gen, gen->set));
	else if (choice < 82)
		act_on_event(gen, MODEL_SYNC_EVENT, pick_event(gen, gen->set));
	else if (choice < 92)
		wait_for_work(gen);
	else
		add_action(gen, MODEL_PAUSE, MODEL_NONE);
}

/* Signals late, as a program does that holds work back or opens a ring. */
static void add_late_signals(struct generator *gen)
{
	if (chance(gen, 50))
		add_action(gen, MODEL_PAUSE, MODEL_NONE);
	for (int event = 0; event < gen->program->events; event++) {
		if (chance(gen, gen->set & 1 << event ? 40 : 80))
			add_action(gen, MODEL_HOST_SIGNAL, event);
	}
}

/* Near seeds would give near streams from the C library's generator. */
static void seed_generator(struct generator *gen, uint64_t seed)
{
	for (int i = 0; i < 3; i++) {
		seed = (seed ^ seed >> 29) * 0x9e3779b97f4a7c15 + 1;
		gen->random[i] = seed >> 48;
	}
}

void model_generate(struct model_program *program, uint64_t seed)
{
	static const int cares[] = { 0, 40, 70, 85, 100 };
	struct generator gen = { .program = program };
	/* Room for the longest step, the late signals and the last waits. */
	const int room = MODEL_ACTIONS - 4 - (1 + MODEL_EVENTS) - MODEL_ENGINES - 1;

	seed_generator(&gen, seed);
	gen.care = cares[below(&gen, sizeof(cares) / sizeof(cares[0]))];
	*program = (struct model_program){};
	program->events = 1 + below(&gen, MODEL_EVENTS);
	program->engines = 1 + below(&gen, MODEL_ENGINES);
	program->polls = chance(&gen, 20);
	for (int i = 0; i < program->engines; i++) {
		program->engine[i].immediate = chance(&gen, 40);
		program->engine[i].synchronous = chance(&gen, 8);
		program->engine[i].priority = below(&gen, 3);
	}
	submit(&gen);
	for (int steps = 1 + below(&gen, MOST_STEPS); steps && program->actions < room; steps--)
		add_step(&gen);
	if (chance(&gen, 30))
		add_late_signals(&gen);
	for (int i = 0; i < program->engines; i++)
		wait_for(&gen, i, MODEL_NONE);
}
