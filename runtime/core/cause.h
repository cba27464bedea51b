/* SPDX-License-Identifier: MIT */
/* What core's errors mean, in the words that both APIs use when they refuse a call. */
#ifndef HALTER_CORE_CAUSE_H
#define HALTER_CORE_CAUSE_H

#define CORE_CAUSE_SIZE 96

/* Returns a phrase for the negative errno @error, which may lie in @room. */
const char *core_cause(int error, char room[CORE_CAUSE_SIZE]);

#endif
