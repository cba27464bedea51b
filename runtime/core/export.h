/* SPDX-License-Identifier: MIT */
/* Allocations that other processes and devices reach through a descriptor. */
#ifndef HALTER_CORE_EXPORT_H
#define HALTER_CORE_EXPORT_H

#include "core/allocation.h"

/*
 * Moves the pages of an exportable allocation into a file, unless they are in one: a dma-buf on the
 * module, or else a memfd. If it is in use, all lists are paused meanwhile. The caller holds a
 * reference. Returns the descriptor, which stays the allocation's. The file starts with the page in
 * which the allocation does.
 */
int core_allocation_export(struct core_allocation *allocation);

/* Offers an exported allocation to other processes, until it is freed. */
int core_allocation_offer(struct core_allocation *allocation, struct core_ticket *ticket);

/* Imports what @ticket stands for. It also has the errors of core_ticket_redeem(). */
int core_allocation_redeem(struct core_heap *heap, const struct core_ticket *ticket,
			   struct core_allocation **result);

#endif
