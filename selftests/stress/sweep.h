/* SPDX-License-Identifier: MIT */
#ifndef HALTER_SELFTESTS_STRESS_SWEEP_H
#define HALTER_SELFTESTS_STRESS_SWEEP_H

/* Fails each allocation and copy in turn of the struct call_type at @type. */
void sweep_call(void *type);

/* The same for opening the node, and for mapping a status area. */
void sweep_file(void *unused);

#endif
