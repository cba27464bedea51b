/* SPDX-License-Identifier: MIT */
/* For tests in which each bad call differs from a good one in one field. */
#ifndef HALTER_SELFTESTS_DEVICE_REFUSE_H
#define HALTER_SELFTESTS_DEVICE_REFUSE_H

#include "rig.h"

#define BAD_HANDLE 0x7777
#define BAD_FLAG (1u << 31)

#define CALL(name, args) halter_device_call(rig->device, DRM_IOCTL_HALTER_##name, args)

/* Makes the call with @field, which is in or reached from @args, set to @value for the moment. */
#define REFUSES(name, args, field, value, error)       \
	do {                                           \
		__typeof__(field) good = (field);      \
		(field) = (value);                     \
		EXPECT_EQ(-(error), CALL(name, args)); \
		(field) = good;                        \
	} while (0)

#define REFUSES_BAD_ARRAY(name, args, array)                                     \
	do {                                                                     \
		REFUSES(name, args, (array).pointer, 0, EFAULT);                 \
		REFUSES(name, args, (array).stride, 0, EINVAL);                  \
		REFUSES(name, args, (array).stride, (array).stride - 8, EINVAL); \
		REFUSES(name, args, (array).stride, (array).stride + 4, EINVAL); \
		REFUSES(name, args, (array).stride, 4104, EINVAL);               \
	} while (0)

#define REFUSES_BAD_FENCE(name, args, fence)                                      \
	do {                                                                      \
		REFUSES(name, args, (fence).pool, 0, ENOENT);                     \
		REFUSES(name, args, (fence).pool, rig->queues[0].handle, ENOENT); \
		REFUSES(name, args, (fence).index, RIG_FENCES, EINVAL);           \
	} while (0)

#endif
