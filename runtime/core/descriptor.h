/* SPDX-License-Identifier: MIT */
/* A descriptor that is kept for long. The application may close it, and get its number anew. */
#ifndef HALTER_CORE_DESCRIPTOR_H
#define HALTER_CORE_DESCRIPTOR_H

#include <errno.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

struct core_descriptor {
	int fd; /* or -1 */
	dev_t device;
	ino_t inode;
};

/* Takes over @fd, which is the result of a call that sets errno. */
static inline int core_descriptor_keep(struct core_descriptor *kept, int fd)
{
	struct stat status;

	if (fd < 0)
		return -errno;
	if (fstat(fd, &status)) {
		close(fd);
		return -EBADF;
	}
	*kept = (struct core_descriptor){ fd, status.st_dev, status.st_ino };
	return 0;
}

static inline bool core_descriptor_is_ours(const struct core_descriptor *kept)
{
	struct stat status;

	return kept->fd >= 0 && !fstat(kept->fd, &status) && status.st_dev == kept->device &&
	       status.st_ino == kept->inode;
}

#endif
