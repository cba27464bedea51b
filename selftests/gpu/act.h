/* SPDX-License-Identifier: MIT */
/* What the one kernel of these tests can be told to do. The stand-in has its twin in C. */
#ifndef HALTER_SELFTESTS_GPU_ACT_H
#define HALTER_SELFTESTS_GPU_ACT_H

enum act {
	ACT_MARK, /* each work-item adds n, and its ACT_MARK_OF() in each dimension, to its own word */
	ACT_ENDLESS,
	ACT_BUSY, /* each work-item takes some n nanoseconds */
	ACT_FAULT, /* the work-groups from n on do */
};

#define ACT_MARK_OF(d, group, groups, id, size) \
	(((d) + 1) * (3 * (group) + 5 * (groups) + 7 * (id) + 11 * (size)))

#endif
