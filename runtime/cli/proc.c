// SPDX-License-Identifier: MIT
/* Other processes, as /proc shows them. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/cli.h"

bool read_proc(int pid, const char *file, char *line, size_t size)
{
	ssize_t length;
	char path[64];
	int fd;

	*line = '\0';
	snprintf(path, sizeof(path), "/proc/%d/%s", pid, file);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	length = read(fd, line, size - 1);
	close(fd);
	if (length <= 0)
		return false;
	line[length - (line[length - 1] == '\n')] = '\0';
	return true;
}
