// SPDX-License-Identifier: MIT
#include "core/inbox.h"

#include <stdlib.h>

#include "core/diagnosis.h"
#include "core/lock.h"

struct core_letter {
	STAILQ_ENTRY(core_letter) link;
	struct core_listener *listener; /* its owner is held */
	char *text;
};

/* Also guards each session's letters. */
CORE_DEFINE_LOCK(inbox_lock);
static LIST_HEAD(, core_listener) listeners;

void core_listener_open(struct core_listener *listener)
{
	pthread_mutex_lock(&inbox_lock);
	LIST_INSERT_HEAD(&listeners, listener, link);
	pthread_mutex_unlock(&inbox_lock);
}

void core_listener_close(struct core_listener *listener)
{
	pthread_mutex_lock(&inbox_lock);
	LIST_REMOVE(listener, link);
	pthread_mutex_unlock(&inbox_lock);
}

static bool address(struct core_letter *letter, const struct core_listener *listener)
{
	letter->listener = LIST_FIRST(&listeners);
	while (letter->listener && letter->listener != listener)
		letter->listener = LIST_NEXT(letter->listener, link);
	return letter->listener && core_ref_get_unless_zero(letter->listener->owner);
}

void core_inbox_post(struct core_session *session, const struct core_listener *listener, char *text)
{
	struct core_letter *letter = text ? malloc(sizeof(*letter)) : NULL;
	bool posted;

	pthread_mutex_lock(&inbox_lock);
	posted = letter && address(letter, listener);
	if (posted) {
		letter->text = text;
		STAILQ_INSERT_TAIL(&session->letters, letter, link);
		session->has_letters = true;
	}
	pthread_mutex_unlock(&inbox_lock);
	if (posted) {
		halter_device_notice_wake(session->device);
	} else {
		free(letter);
		free(text);
	}
}

static struct core_letter *take(struct core_session *session)
{
	struct core_letter *letter;

	pthread_mutex_lock(&inbox_lock);
	letter = STAILQ_FIRST(&session->letters);
	if (letter)
		STAILQ_REMOVE_HEAD(&session->letters, link);
	session->has_letters = !STAILQ_EMPTY(&session->letters);
	pthread_mutex_unlock(&inbox_lock);
	return letter;
}

void core_reports_flush(struct core_session *session)
{
	struct core_letter *letter;

	while (!session->inherited && session->has_letters && (letter = take(session))) {
		letter->listener->notify(letter->listener, letter->text);
		core_ref_put(letter->listener->owner);
		free(letter->text);
		free(letter);
	}
}
