/* SPDX-License-Identifier: MIT */
#ifndef HALTER_SELFTESTS_STRESS_WITNESS_H
#define HALTER_SELFTESTS_STRESS_WITNESS_H

/* Works and checks its results until @end, which points to an int64_t time. */
void witness_run(void *end);

#endif
