/* SPDX-License-Identifier: MIT */
/* One ioctl of a client of the embedded device, and the memory that it points to. */
#ifndef FUZZ_CALL_H
#define FUZZ_CALL_H

#include <stdbool.h>

#include "embedded.h"
#include "kmod/ioctl.h"

#define MAX_CUS 3
#define KEPT_OBJECTS 4
#define MAX_BATCH 8

enum kind {
	QUEUE,
	POOL,
	EXECUTOR,
	NR_KINDS,
};

/* It is remembered after its end, when its handle is stale or another's. */
struct object {
	__u32 handle;
	__u64 seqno; /* of a queue's last job */
	bool is_guest;
	__u32 slice_type; /* of what an executor holds */
	__u64 slice_count;
	const void *status;
	void *area;
};

struct user {
	struct halter_embedded_file *file;
	struct object objects[NR_KINDS][KEPT_OBJECTS];
	unsigned int nr_made[NR_KINDS];
	unsigned int nr_calls; /* that have not returned */
	unsigned int nr_cus;
	int eventfd;
};

#define ARGS_MEMBER(NAME, name, type) struct drm_halter_##type name;

union args {
	HALTER_IOCTLS(ARGS_MEMBER)
};

struct call {
	struct user *user;
	unsigned long request;
	union args *args; /* only as long as the request says */
	struct object *object; /* that the call is about, if its result matters to that */
	__s64 *deadline_ns; /* in @args, if it can sleep */
	unsigned int nr_blocks;
	void *blocks[MAX_BATCH + 2];
};

struct call *call_new(struct user *user, unsigned long request);

/* Makes the call at @argument, checks and notes its result, and frees it. */
void call_make(void *argument);

void user_close(struct user *user);

/* fill.c: draws a call. Most are well formed. */
struct call *call_draw(struct user *user);

#endif
