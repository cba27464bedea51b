/* SPDX-License-Identifier: MIT */
/*
 * Small programs of Level Zero calls, and a reference interpreter for them.
 *
 * The interpreter knows the API's rules and nothing of Halter. Each queue or immediate list is an
 * engine that runs its commands in order. The command at an engine's head sees each event that it
 * waits for at some moment when that event is set, and ends once it has seen them all. One host
 * thread makes the calls. Any engine, and the host, may be delayed for any time between two steps.
 */
#ifndef HALTER_SELFTESTS_LEVEL_ZERO_MODEL_H
#define HALTER_SELFTESTS_LEVEL_ZERO_MODEL_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define MODEL_EVENTS 5
#define MODEL_ENGINES 4
#define MODEL_FENCES 2 /* for each queue */
#define MODEL_COMMANDS 16
#define MODEL_LISTS MODEL_COMMANDS
#define MODEL_STREAM 16 /* the commands that one engine runs, with repeats */
#define MODEL_ACTIONS 64
#define MODEL_NONE (-1)

enum model_opcode {
	MODEL_WAIT,
	MODEL_SIGNAL,
	MODEL_RESET,
	MODEL_BARRIER,
	/* These two set the command's mark in memory. */
	MODEL_FILL,
	MODEL_COPY,
};

/* A set of events, or of commands, has a bit for each. */
struct model_command {
	enum model_opcode opcode;
	uint8_t waits, signals, resets;
};

/* A run of the program's commands. */
struct model_list {
	int first, count;
};

struct model_engine {
	bool immediate;
	bool synchronous; /* each submission to it is followed by a MODEL_SYNC_ENGINE */
	int priority;
	int length;
	uint8_t stream[MODEL_STREAM];
};

enum model_verb {
	MODEL_RECORD, /* makes and closes list @object */
	MODEL_EXECUTE, /* list @object and perhaps @second on @engine, perhaps with @fence */
	MODEL_APPEND, /* command @object to @engine */
	MODEL_HOST_SIGNAL, /* event @object */
	MODEL_HOST_RESET,
	MODEL_SYNC_EVENT,
	MODEL_SYNC_FENCE,
	MODEL_SYNC_ENGINE,
	MODEL_PAUSE, /* lets a short grace period pass */
};

struct model_action {
	enum model_verb verb;
	int engine, object, second, fence;
	/* How much of @engine's stream is submitted after this, or must have run before it. */
	int position;
};

struct model_program {
	int events, engines, commands, lists, actions;
	bool polls; /* the host waits by asking again and again */
	struct model_command command[MODEL_COMMANDS];
	struct model_list list[MODEL_LISTS];
	struct model_engine engine[MODEL_ENGINES];
	struct model_action action[MODEL_ACTIONS];
};

/* What the application can see. */
struct model_view {
	int action; /* the host's next; the program's count of them once it has finished */
	uint8_t events;
	uint16_t marks;
};

/* The states that look like @view, and from which no step leads. */
struct model_end {
	struct model_view view;
	uint8_t culprits; /* the events for lack of which the host waits, in any of them */
	uint8_t needs; /* those, and the events that later commands in its way wait for */
	bool ring; /* beyond doubt, and in all of them */
};

/* What can happen in any interleaving. */
struct model_outlook {
	bool can_finish, can_stick, can_reuse;
	/* The first action by the end of which this can have happened, or else MODEL_ACTIONS: */
	int first_stuck; /* a command or the host waits, and no engine can take a step */
	int first_ring; /* submitted commands stand in a ring */
	int first_recorded_ring; /* a list was recorded that is a ring by itself */
	size_t ends;
	struct model_end *end;
};

enum model_policy {
	MODEL_BREAK,
	MODEL_WARN,
	MODEL_REFUSE,
	/* Breaks, but after a grace period that no host is slow enough to use up. */
	MODEL_PATIENT,
};

enum model_outcome {
	MODEL_FINISHED,
	MODEL_STALLED,
	MODEL_DEADLOCKED, /* a ring was reported, and left standing */
	MODEL_FAILED, /* a ring was reported, and broken or refused */
	MODEL_DISAGREED,
};

void model_generate(struct model_program *program, uint64_t seed);
void model_print(FILE *file, const struct model_program *program);

/* The caller frees @outlook->end. */
void model_explore(const struct model_program *program, struct model_outlook *outlook);
/* Returns NULL if no interleaving ends so. */
struct model_end *model_find_end(const struct model_outlook *outlook, struct model_view view);

/*
 * Runs @program on Halter, and describes a disagreement in @file. It leaves stuck work and a thread
 * behind, so the process must be a new one and must end afterwards. Halter gets @patience seconds.
 */
enum model_outcome model_judge(const struct model_program *program,
			       const struct model_outlook *outlook, enum model_policy policy,
			       unsigned int patience, FILE *file);

#endif
