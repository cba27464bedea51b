/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_OVERTIME_H
#define HALTER_OVERTIME_H

#include "cu.h"

void halter_overtime_init(struct halter_slice *slice);
void halter_overtime_begin(struct halter_slice *slice, u64 now);
bool halter_overtime_end(struct halter_slice *slice, u64 now);

#endif
