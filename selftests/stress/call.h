/* SPDX-License-Identifier: MIT */
/* One ioctl in the making, and the table of all that there are. */
#ifndef HALTER_SELFTESTS_STRESS_CALL_H
#define HALTER_SELFTESTS_STRESS_CALL_H

#include "client.h"

#define CALL_ARGS_SIZE 256

struct call;

struct call_type {
	const char *name;
	unsigned long request;
	unsigned int weight;
	/* Fills zeroed arguments so that the call is well formed, and has a fair chance. */
	void (*fill)(struct call *call, void *args);
	/* Takes note of a success. May be NULL. */
	void (*done)(struct call *call, void *args);
};

extern const struct call_type call_types[];
extern const size_t nr_call_types;

/* A thread's own. */
struct call {
	struct client *client;
	const struct call_type *type;
	unsigned long request;
	/* The arguments and then their arrays, far from all else that a bad pointer might hit. */
	char *memory;
	size_t used;
};

/* Before the first fork, so that all processes add to one tally. */
void call_init_tally(void);
void call_print_tally(void);

/* The result of an io_uring command. */
void call_count_command(int result);

void call_open(struct call *call, struct client *client);

const struct call_type *call_random_type(void);
const struct call_type *call_find_type(unsigned long request);

/* Returns the arguments. */
void *call_prepare(struct call *call, const struct call_type *type);

/* These spoil a prepared call: one field of it, or all. */
void call_mutate(struct call *call);
void call_garble(struct call *call);

/* Returns zero or a negative errno. */
int call_issue(struct call *call);
void call_conclude(struct call *call, int result);

/* Prepares, issues and concludes. */
int call_make(struct call *call, const struct call_type *type);

/* Gives a new client something of each kind. */
void call_furnish(struct call *call);

/* For fill(): @count zeroed elements. Their stride may be more than @size. */
struct drm_halter_array call_array(struct call *call, uint32_t count, size_t size);
void *array_at(struct drm_halter_array array, uint32_t index);
int64_t call_deadline(const struct call *call);

#endif
