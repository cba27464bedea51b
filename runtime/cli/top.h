/* SPDX-License-Identifier: MIT */
/* What the parts of halter top share. */
#ifndef HALTER_CLI_TOP_H
#define HALTER_CLI_TOP_H

#include <stdio.h>

#include "device/device.h"

#define TOP_ROOM 1024
#define TOP_NAME_SIZE 32

/* The module's account at one moment, less this process's own client. */
struct sample {
	uint64_t time_ns;
	bool is_partial;
	uint32_t cu_count, client_count, queue_count;
	struct drm_halter_cu_usage cus[TOP_ROOM];
	struct drm_halter_client_usage clients[TOP_ROOM];
	struct drm_halter_queue_usage queues[TOP_ROOM];
	char names[TOP_ROOM][TOP_NAME_SIZE]; /* of the clients' processes */
};

/* Shares of time are those since @before. */
void top_write_text(const struct sample *now, const struct sample *before, FILE *out);
void top_write_json(const struct sample *now, FILE *out);

#endif
