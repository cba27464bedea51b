/* SPDX-License-Identifier: MIT */
#ifndef HALTER_BENCH_TRANSFER_H
#define HALTER_BENCH_TRANSFER_H

#include "target.h"

/* Reports the best of @rounds times to create, write, copy, read and fill @bytes. */
void measure_transfers(const struct target *target, const char *name, size_t bytes, int rounds);

#endif
