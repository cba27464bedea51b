// SPDX-License-Identifier: MIT
/* Runs one program of rows.h, and prints how its last wait ended. With no argument, lists them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "rows.h"

#define PATIENCE_NS 1000000000

#define ROW(name) { #name, row_##name }

static const struct {
	const char *name;
	row_fn *run; /* NULL for the one that forks */
} rows[] = {
	ROW(three_in_a_list),
	ROW(own_signal),
	ROW(wait_then_signal),
	ROW(two_queues),
	ROW(two_queues_with_resets),
	{ "two_processes", NULL },
	ROW(mutable_update),
	ROW(no_signaller),
	ROW(early_reset),
	ROW(list_not_executed),
	ROW(signalled_twice),
	ROW(signalled_first),
	ROW(ring_opened),
	ROW(late_signaller),
	ROW(reset_and_reuse),
	ROW(ping_pong),
	ROW(many_executions),
	ROW(long_kernel),
	ROW(last_handle),
};

/* The scene is left open, since its work may be stuck. */
static void run(row_fn *row)
{
	static struct scene scene;
	ze_result_t result;

	if (row) {
		scene_open(&scene);
		row(&scene);
	} else {
		row_two_processes(&scene, false);
	}
	result = scene_wait(&scene, PATIENCE_NS);
	printf("outcome: %s\n", !result			      ? "runs" :
				result == ZE_RESULT_NOT_READY ? "hangs" :
								"fails");
	/* The end of one process would fail the other's half of the ring. */
	if (!row && wait(NULL) < 0)
		sleep(1);
}

int main(int argc, char **argv)
{
	for (size_t i = 0; i < sizeof(rows) / sizeof(rows[0]); i++) {
		if (argc < 2) {
			puts(rows[i].name);
		} else if (!strcmp(argv[1], rows[i].name)) {
			run(rows[i].run);
			return EXIT_SUCCESS;
		}
	}
	if (argc < 2)
		return EXIT_SUCCESS;
	fprintf(stderr, "there is no row '%s'\n", argv[1]);
	return EXIT_FAILURE;
}
