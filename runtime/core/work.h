/* SPDX-License-Identifier: MIT */
/* What a command does, whether it is enqueued (command.h) or recorded (list.h). */
#ifndef HALTER_CORE_WORK_H
#define HALTER_CORE_WORK_H

#include "core/device.h"
#include "core/program.h"

/* Where a dispatch finds its size, which it reads when its turn has come. */
struct core_indirect {
	const uint32_t *group_count; /* three of them */
	const uint32_t *launches; /* if not NULL, the dispatch does nothing unless this > @rank */
	uint32_t rank;
};

/*
 * Its machine code is made if need be. Errors, each of which is reported:
 *	-EINVAL		the local size is not one that the device and the kernel allow
 *	-E2BIG		too many work-items, or too much local or private memory
 *	-ERANGE		too many work-groups for a cooperative dispatch
 *	-EIO		the machine code could not be made or loaded
 */
struct core_dispatch {
	const struct core_kernel *kernel; /* core holds its program */
	const void *args; /* see struct core_arg */
	unsigned int dimensions; /* 1 to 3; later entries of the arrays are ignored */
	uint64_t global_offset[3];
	uint64_t global_size[3]; /* with a zero, the command does nothing */
	/*
	 * Must divide the global size, unless the kernel may be ragged. All zeros: the kernel's
	 * required size, or core's choice.
	 */
	uint64_t local_size[3];
	uint64_t timeout_ns; /* 0: the limit of HALTER_TIMEOUT, if there is one */
	bool cooperative; /* its groups run side by side, one for each unit at most; not on a GPU */
	struct core_indirect indirect; /* with a group count, the global size is ignored */
};

/* Copies size[2] slices of size[1] rows of size[0] bytes. The two sides must not overlap. */
struct core_copy {
	void *to;
	const void *from;
	size_t size[3];
	size_t to_pitch[2]; /* in bytes: from row to row, and from slice to slice */
	size_t from_pitch[2];
};

/* Whether they do. The rows of each side ascend, and the copy is not empty. */
bool core_copy_overlaps(const struct core_copy *copy);

#define CORE_MAX_PATTERN 128

/* The last repeat of the pattern is cut short if need be. */
struct core_fill {
	void *to;
	size_t size;
	const void *pattern;
	size_t pattern_size; /* a power of two up to CORE_MAX_PATTERN; else -EINVAL */
};

/* A brief function of a front end's, which an executor calls with a copy of @data. It may fail. */
struct core_task {
	int (*run)(const struct core_device *device, const void *data);
	const void *data;
	size_t size;
};

enum core_work_kind {
	CORE_WORK_NONE,
	CORE_WORK_DISPATCH,
	CORE_WORK_COPY,
	CORE_WORK_FILL,
	CORE_WORK_TASK,
};

/* Core copies all that it points to, other than the memory to be worked on. */
struct core_work {
	enum core_work_kind kind;
	union {
		const struct core_dispatch *dispatch;
		const struct core_copy *copy;
		const struct core_fill *fill;
		const struct core_task *task;
	};
};

#endif
