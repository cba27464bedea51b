/* SPDX-License-Identifier: MIT */
#ifndef HALTER_COMPILER_LIMIT_H
#define HALTER_COMPILER_LIMIT_H

void limit_process(void);

#endif
