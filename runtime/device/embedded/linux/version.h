/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_VERSION_H
#define HALTER_STANDIN_VERSION_H

/* The stand-ins follow the newest kernel, so compat.h has nothing to add. */
#define KERNEL_VERSION(major, minor, patch) (((major) << 16) + ((minor) << 8) + (patch))
#define LINUX_VERSION_CODE KERNEL_VERSION(255, 0, 0)

#endif
