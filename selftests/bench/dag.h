/* SPDX-License-Identifier: MIT */
#ifndef HALTER_BENCH_DAG_H
#define HALTER_BENCH_DAG_H

#include "target.h"

/* Reports what a command costs in a random graph of @nodes. */
void measure_dag(const struct target *target, const char *name, int nodes);

#endif
