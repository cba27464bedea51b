// SPDX-License-Identifier: MIT
#include "core/file.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util.h"

static char *own_directory;

/* The size is only a hint: files in /proc and /sys have none, and others may grow. */
static int read_to_end(int fd, size_t hint, struct core_blob *blob)
{
	size_t room = 0;
	ssize_t got;

	do {
		if (blob->size + 1 >= room) {
			char *data;

			room = core_max(2 * room, hint + CORE_PAGE);
			data = realloc(blob->data, room);
			if (!data)
				return -ENOMEM;
			blob->data = data;
		}
		got = pread(fd, blob->data + blob->size, room - blob->size - 1, (off_t)blob->size);
		if (got < 0 && errno != EINTR)
			return -errno;
		if (got > 0)
			blob->size += got;
	} while (got);
	blob->data[blob->size] = '\0';
	return 0;
}

int core_read_fd(int fd, struct core_blob *blob)
{
	struct core_blob result = {};
	struct stat status;
	int err;

	if (fstat(fd, &status))
		return -errno;
	if (!S_ISREG(status.st_mode))
		return -EINVAL;
	err = read_to_end(fd, status.st_size, &result);
	if (err) {
		free(result.data);
		return err;
	}
	*blob = result;
	return 0;
}

int core_read_file(const char *path, struct core_blob *blob)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	int err;

	if (fd < 0)
		return -errno;
	err = core_read_fd(fd, blob);
	close(fd);
	return err;
}

int core_write_all(int fd, const void *data, size_t size)
{
	struct rlimit limit;

	/* Writing past the limit would kill the application with SIGXFSZ. */
	if (!getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur != RLIM_INFINITY) {
		off_t position = lseek(fd, 0, SEEK_CUR);

		if (position >= 0 && position + size > limit.rlim_cur)
			return -EFBIG;
	}
	for (size_t done = 0; done < size;) {
		ssize_t put = write(fd, (const char *)data + done, size - done);

		if (put < 0 && errno != EINTR)
			return -errno;
		if (put > 0)
			done += put;
	}
	return 0;
}

int core_memory_file(const char *name, const void *data, size_t size)
{
	int fd = memfd_create(name, MFD_CLOEXEC);
	int result;

	if (fd < 0)
		return -errno;
	result = core_write_all(fd, data, size);
	if (!result) {
		lseek(fd, 0, SEEK_SET);
		result = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
		if (result < 0)
			result = -errno;
	}
	close(fd);
	return result;
}

char *core_format(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	va_end(args);
	return text;
}

/* The library may have been loaded by a relative path, so this cannot wait for a chdir(). */
__attribute__((constructor)) static void find_own_directory(void)
{
	struct link_map *object;
	Dl_info info;

	if (!dladdr1(&own_directory, &info, (void **)&object, RTLD_DL_LINKMAP))
		return;
	own_directory = realpath(*object->l_name ? object->l_name : "/proc/self/exe", NULL);
	if (own_directory)
		*strrchr(own_directory, '/') = '\0';
}

const char *core_own_directory(void)
{
	return own_directory;
}
