/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_COMPAT_H
#define HALTER_COMPAT_H

#include <linux/hrtimer.h>
#include <linux/version.h>

/* What differs between the kernels that the module builds for, spelled as the newest has it. */

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 12, 0)
#define HALTER_FOP_FLAGS
#else
#define HALTER_FOP_FLAGS .fop_flags = FOP_UNSIGNED_OFFSET,
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 14, 0)
#define HALTER_DRIVER_DATE .date = "0",
#else
#define HALTER_DRIVER_DATE
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 16, 0)
#define io_uring_cmd_ctx_handle(cmd) ((void *)cmd_to_io_kiocb(cmd)->ctx)
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 13, 0)
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

#endif
