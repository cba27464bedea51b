/* SPDX-License-Identifier: MIT */
/* The callback thread. It also retires the commands that nothing waits for. */
#ifndef HALTER_CORE_CALLBACK_H
#define HALTER_CORE_CALLBACK_H

#include "core/event.h"
#include "core/session.h"

int core_callback_start(struct core_session *session);

/* Has the thread look, within a few milliseconds, for commands to retire. */
void core_callback_ask_sweep(struct core_session *session);

/* A command has been submitted, which the thread is to retire if nothing else does. */
void core_callback_keep_sweeping(struct core_session *session);

/* Frees what ended jobs still hold of the device, or has that done soon. Calls no callback. */
void core_callback_make_room(struct core_session *session);

/*
 * Has @to end as @from does. Both are the host's events, but the device takes a wait for @to to be
 * one for work in progress, and so never for a stall.
 */
int core_callback_relay(struct core_event *from, struct core_event *to);

/* Called by an executor before each slice of @command. */
void core_callback_note_start(struct core_event *command);

#endif
