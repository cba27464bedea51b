/* SPDX-License-Identifier: MIT */
/* Reports that wait for a thread on which a listener may be called. */
#ifndef HALTER_CORE_INBOX_H
#define HALTER_CORE_INBOX_H

#include "core/report.h"
#include "core/session.h"

/*
 * Takes @text, which may be NULL. So may @listener, which need not exist any more: it gets the text
 * only if it is open. Runs none of the application's code.
 */
void core_inbox_post(struct core_session *session, const struct core_listener *listener,
		     char *text);

#endif
