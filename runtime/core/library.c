// SPDX-License-Identifier: MIT
/*
 * The dynamic loader holds its lock while the application's constructors and destructors run, and
 * those may wait for a command to retire. So retiring must not call dlclose(): a discarded library
 * is closed by the next thread that loads one, which needs that lock anyway.
 */
#include "core/library.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/loader.h"

#define LOAD_FLAGS (RTLD_NOW | RTLD_LOCAL)

struct core_library {
	struct core_library *next; /* among the discarded */
	void *handle;
	const struct halter_code *code;
};

static struct core_library *_Atomic discarded;

void core_library_discard(struct core_library *library)
{
	while (library && !atomic_compare_exchange_weak(&discarded, &library->next, library))
		;
}

static void close_discarded(void)
{
	struct core_library *library = atomic_exchange(&discarded, NULL);

	while (library) {
		struct core_library *next = library->next;

		dlclose(library->handle);
		free(library);
		library = next;
	}
}

/*
 * dlopen() answers a name that it knows with the object that it has, and descriptors' numbers come
 * round again. So each path is spelled differently, with a serial number in "./" and "/". It names
 * the process by number, because a debugger that opened /proc/self would read its own files. And it
 * leads through a second descriptor, of a @directory, so that it leads nowhere once both are closed:
 * a debugger that came later would otherwise read whatever had the number, perhaps a pipe.
 */
static void spell_path(char path[PATH_MAX], int directory, int fd)
{
	static atomic_ulong next_serial = 1;
	char process[16] = "";

	if (readlink("/proc/self", process, sizeof(process) - 1) < 0)
		snprintf(process, sizeof(process), "self");
	path += sprintf(path, "/proc/%s/fd/%d/", process, directory);
	for (unsigned long bits = atomic_fetch_add(&next_serial, 1); bits; bits >>= 1)
		path = stpcpy(path, bits & 1 ? "./" : "/");
	sprintf(path, "%d", fd);
}

static void *load_from_memory(const struct core_blob *object, char **log)
{
	int fd = core_memory_file("halter-kernel", object->data, object->size);
	char path[PATH_MAX];
	void *library;
	int directory;

	if (fd < 0) {
		*log = core_format("cannot hold its code: %s", strerror(-fd));
		return NULL;
	}
	directory = open("/proc/self/fd", O_PATH | O_CLOEXEC);
	spell_path(path, directory, fd);
	library = dlopen(path, LOAD_FLAGS);
	if (!library)
		*log = core_format("cannot load its code: %s", dlerror());
	if (directory >= 0)
		close(directory);
	close(fd);
	return library;
}

static bool has_lines(const struct core_blob *object)
{
	return memmem(object->data, object->size, ".debug_line", sizeof(".debug_line"));
}

/*
 * Whoever truncates a file takes its code from under every process that has it loaded. So the file
 * serves only for the sake of gdb and perf, or where code cannot be loaded from memory.
 */
static void *load(const struct core_blob *object, const char *path, char **log)
{
	void *handle = path && has_lines(object) ? dlopen(path, LOAD_FLAGS) : NULL;

	handle = handle ?: load_from_memory(object, log);
	if (handle || !path)
		return handle;
	handle = dlopen(path, LOAD_FLAGS);
	if (handle) {
		free(*log);
		*log = NULL;
	}
	return handle;
}

static struct core_library *open_library(const struct core_blob *object, const char *path,
					 char **log)
{
	struct core_library *library = calloc(1, sizeof(*library));

	if (!library)
		return NULL;
	library->handle = load(object, path, log);
	if (!library->handle)
		goto free_library;
	library->code = dlsym(library->handle, HALTER_CODE_SYMBOL);
	if (library->code && library->code->abi_version == HALTER_ABI_VERSION &&
	    library->code->width)
		return library;

	*log = strdup("halter-cc and the library are not from the same build");
	dlclose(library->handle);
free_library:
	free(library);
	return NULL;
}

struct core_library *core_library_load(const struct core_blob *object, const char *path, char **log)
{
	struct core_library *library;

	core_loader_enter();
	close_discarded();
	library = open_library(object, path, log);
	core_loader_leave();
	return library;
}

const struct halter_code *core_library_code(const struct core_library *library)
{
	return library->code;
}
