/* SPDX-License-Identifier: MIT */
/*
 * The programs in the table of Documentation/deadlocks.md. Each goes as far as the host's last wait,
 * which is for both queues.
 */
#ifndef HALTER_SELFTESTS_LEVEL_ZERO_ROWS_H
#define HALTER_SELFTESTS_LEVEL_ZERO_ROWS_H

#include "support.h"

#define SCENE_CELLS 16

struct scene {
	struct rig rig;
	ze_event_pool_handle_t pool;
	ze_event_handle_t a, b, c;
	ze_command_queue_handle_t queues[2];
	ze_command_list_handle_t lists[2];
	ze_command_list_handle_t mutable_list; /* not the rig's */
	ze_module_handle_t module;
	uint32_t *cells; /* each command that does work sets the next one */
	unsigned int cell_count;
	uint32_t *released;
	ze_result_t closing; /* of the call that closes a ring */
};

/* The events are 0, 1 and 2 of the pool. */
void scene_open(struct scene *scene);
void scene_close(struct scene *scene);

/* Appends a fill of the next cell. Either event may be NULL. */
ze_result_t scene_fill(struct scene *scene, ze_command_list_handle_t list, ze_event_handle_t wait,
		       ze_event_handle_t signal);

/* Keeps the first queue busy with a kernel until *@scene->released is set. */
void scene_hold(struct scene *scene);

/* Submits to a queue a wait for @wait, and then a signal of @signal. */
ze_result_t scene_relay(struct scene *scene, unsigned int queue, ze_event_handle_t wait,
			ze_event_handle_t signal);

/* Waits for both queues, and returns the first result that is not a success. */
ze_result_t scene_wait(struct scene *scene, uint64_t timeout_ns);

/* How many commands have run. */
unsigned int scene_marks(const struct scene *scene);

typedef void row_fn(struct scene *scene);

/* Rings, each of which a signal of the event a opens. */
row_fn row_three_in_a_list, row_own_signal, row_wait_then_signal, row_two_queues;
row_fn row_two_queues_with_resets, row_two_signallers, row_mutable_update;

/* Stalls, which the same signal releases. */
row_fn row_no_signaller, row_early_reset, row_list_not_executed, row_host_goes_first;

row_fn row_signalled_twice, row_signalled_first, row_ring_opened, row_last_handle;

/* Correct programs. */
row_fn row_late_signaller, row_reset_and_reuse, row_ping_pong, row_many_executions;
row_fn row_long_kernel;

/*
 * Forks, and opens a scene in each process, on one pool. Each then submits its half of a ring, the
 * child last. Returns as fork() does.
 */
int row_two_processes(struct scene *scene, bool hold);

#endif
