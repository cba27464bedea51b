/* SPDX-License-Identifier: MIT */
#ifndef HALTER_SELFTESTS_HOSTS_GUEST_H
#define HALTER_SELFTESTS_HOSTS_GUEST_H

/* Runs a good kernel, an endless one and a faulting one. Returns whether each ended as it should. */
int guest_is_well(void);

#endif
