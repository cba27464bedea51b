// SPDX-License-Identifier: MIT
#include "device/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

unsigned int halter_streams_plug(void)
{
	unsigned int plugs = 0;
	int fd;

	while ((fd = open("/", O_PATH | O_CLOEXEC)) >= 0 && fd <= STDERR_FILENO)
		plugs |= 1U << fd;
	if (fd >= 0)
		close(fd);
	return plugs;
}

void halter_streams_unplug(unsigned int plugs)
{
	int error = errno;

	for (int fd = 0; fd <= STDERR_FILENO; fd++) {
		if (plugs & 1U << fd)
			close(fd);
	}
	errno = error;
}
