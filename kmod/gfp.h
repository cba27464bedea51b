/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_GFP_H
#define HALTER_GFP_H

#include <linux/slab.h>

/*
 * For all that is allocated on a client's behalf, never with the device lock. Its cgroup pays, and
 * a client that is at its limit cannot fill the kernel's log.
 */
#define HALTER_GFP (GFP_KERNEL_ACCOUNT | __GFP_NOWARN)

#endif
