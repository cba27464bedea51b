/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_COMPAT_H
#define HALTER_COMPAT_H

#include <linux/hrtimer.h>
#include <linux/version.h>

/* What differs between the kernels that the module builds for, spelled as the newest has it. */

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 8, 0) || (defined(MODULE) && !defined(CONFIG_DRM_ACCEL))
#error "Halter needs Linux 6.8 or later, built with CONFIG_DRM_ACCEL"
#endif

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

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 13, 0)
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

/* Only a file that has included <linux/io_uring/cmd.h> before this one gets these. */
#ifdef IORING_URING_CMD_CANCELABLE

#ifndef io_uring_cmd_to_pdu
#define io_uring_cmd_to_pdu(cmd, type) \
	((type *)((cmd)->pdu + BUILD_BUG_ON_ZERO(sizeof(type) > sizeof((cmd)->pdu))))
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 16, 0)
#define io_uring_cmd_ctx_handle(cmd) ((void *)cmd_to_io_kiocb(cmd)->ctx)
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 18, 0)
#define io_uring_cmd_done(cmd, result, issue_flags) io_uring_cmd_done(cmd, result, 0, issue_flags)
#endif

/* Defines @name, for io_uring_cmd_complete_in_task(), to call @function(cmd, issue_flags). */
#ifdef IO_URING_CMD_TASK_WORK_ISSUE_FLAGS
#define HALTER_DEFINE_TASK_WORK(name, function)                                              \
	static void name(struct io_tw_req request, io_tw_token_t token)                      \
	{                                                                                    \
		function(io_uring_cmd_from_tw(request), IO_URING_CMD_TASK_WORK_ISSUE_FLAGS); \
	}
#else
#define HALTER_DEFINE_TASK_WORK(name, function)                              \
	static void name(struct io_uring_cmd *cmd, unsigned int issue_flags) \
	{                                                                    \
		function(cmd, issue_flags);                                  \
	}
#endif

#endif

#endif
