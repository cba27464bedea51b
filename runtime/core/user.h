/* SPDX-License-Identifier: MIT */
/* Whom the peer of a socket belongs to. */
#ifndef HALTER_CORE_USER_H
#define HALTER_CORE_USER_H

#include <stdbool.h>
#include <sys/types.h>

/* Whether @peer is @own, and is not the one id that a user namespace shows for all that it lacks. */
bool core_is_same_user(uid_t peer, uid_t own);

#endif
