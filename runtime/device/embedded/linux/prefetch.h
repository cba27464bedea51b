/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_PREFETCH_H
#define HALTER_STANDIN_PREFETCH_H

#include <linux/types.h>

#include "processor.h"

#define prefetch(address) arch_prefetch(address)
#define prefetchw(address) arch_prefetch_to_write(address)

#endif
