/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_ERRNO_H
#define HALTER_STANDIN_ERRNO_H

#include_next <linux/errno.h>

/* Never returned: no signal interrupts a call on the embedded device. */
#define ERESTARTSYS 512

#endif
