/* SPDX-License-Identifier: MIT */
/* A thread that makes a model program's calls, and what another thread may see of it. */
#ifndef HALTER_SELFTESTS_LEVEL_ZERO_MODEL_HOST_H
#define HALTER_SELFTESTS_LEVEL_ZERO_MODEL_HOST_H

#include <stdatomic.h>

#include "model.h"
#include "support.h"

#define MODEL_GRACE_US 1000

struct model_host {
	const struct model_program *program;
	/*
	 * A broken ring need not show in any call that the host goes on to make. So each submission
	 * can be made to end by signalling a witness, an event that nothing waits for.
	 */
	bool witnessed;
	_Atomic int action; /* the one in progress */
	_Atomic ze_result_t error; /* the thread ends at its first */
	struct rig rig;
	ze_event_handle_t event[MODEL_EVENTS];
	ze_event_handle_t witness[MODEL_COMMANDS]; /* by the submission's first command */
	ze_command_queue_handle_t queue[MODEL_ENGINES];
	ze_command_list_handle_t immediate[MODEL_ENGINES];
	ze_fence_handle_t fence[MODEL_ENGINES][MODEL_FENCES];
	ze_command_list_handle_t list[MODEL_LISTS];
	bool executed[MODEL_LISTS];
	uint8_t *marks;
};

/* Ends the process if the objects cannot be made. */
void model_host_start(struct model_host *host, const struct model_program *program, bool witnessed);

uint16_t model_host_marks(const struct model_host *host);

/* These two query events, which Halter may take for a host that is waiting. */
uint8_t model_host_events(const struct model_host *host);
bool model_host_lost_work(const struct model_host *host);

#endif
