/* SPDX-License-Identifier: MIT */
/* Waiting for all the work of a context. */
#ifndef HALTER_CORE_DRAIN_H
#define HALTER_CORE_DRAIN_H

#include "core/report.h"

/* As core_queue_drain(), for each queue that was made with @listener, destroyed or not. */
int core_queue_drain_all(const struct core_listener *listener);

#endif
