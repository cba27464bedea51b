/* SPDX-License-Identifier: MIT */
/* The callback thread. It also retires the commands that nothing waits for. */
#ifndef HALTER_CORE_CALLBACK_H
#define HALTER_CORE_CALLBACK_H

#include "core/event.h"
#include "core/session.h"

int core_callback_start(struct core_session *session);

/* Called after a command has joined its queue's list. */
void core_callback_expect_work(struct core_session *session);

/* Called by an executor before each slice of @command. */
void core_callback_note_start(struct core_event *command);

#endif
