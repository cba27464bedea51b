/* SPDX-License-Identifier: MIT */
#ifndef HALTER_SELFTESTS_STRESS_URING_H
#define HALTER_SELFTESTS_STRESS_URING_H

/* Sends random io_uring commands to the struct client at @client, for ever. */
void uring_run(void *client);

#endif
