// SPDX-License-Identifier: MIT
#include "core/cause.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

const char *core_cause(int error, char room[CORE_CAUSE_SIZE])
{
	switch (error) {
	case -ENOSPC:
		return "the device holds as many queues, commands or events as it can";
	case -EMFILE:
	case -ENFILE:
		return "no more descriptors can be opened";
	case -ENODEV:
		return "the device is lost, or the object comes from before a fork";
	default:
		snprintf(room, CORE_CAUSE_SIZE, "the device failed: %s",
			 strerrordesc_np(-error) ?: "unknown error");
		return room;
	}
}
