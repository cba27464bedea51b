/* SPDX-License-Identifier: MIT */
/*
 * The socket through which `halter graph` looks into a process. It is abstract, and is named for its
 * own inode, so /proc/PID/fd leads to it from any namespace of process ids.
 *
 * The asker sends one byte, an enum core_window_format. The answer is the text, a NUL, and a byte
 * that is zero or an errno. Another user gets no answer.
 */
#ifndef HALTER_CORE_WINDOW_H
#define HALTER_CORE_WINDOW_H

#include <stddef.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

struct core_session;

enum core_window_format {
	CORE_WINDOW_DOT = 'd',
	CORE_WINDOW_JSON = 'j',
};

static inline socklen_t core_window_address(struct sockaddr_un *address, unsigned long long inode)
{
	*address = (struct sockaddr_un){ .sun_family = AF_UNIX };
	return offsetof(struct sockaddr_un, sun_path) + 1 +
	       snprintf(address->sun_path + 1, sizeof(address->sun_path) - 1, "halter/graph/%llu",
			inode);
}

/* Called once for a session. Where no socket or thread can be had, the process does without. */
void core_window_open(struct core_session *session);

#endif
