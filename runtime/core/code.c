// SPDX-License-Identifier: MIT
#include "core/code.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ROW_VARIANT CORE_EXACT_VARIANTS
#define ANY_VARIANT (CORE_EXACT_VARIANTS + 1)

#define LOAD_FLAGS (RTLD_NOW | RTLD_LOCAL)

void core_code_init(struct core_code *code, const struct core_code_request *request)
{
	*code = (struct core_code){ .request = *request };
	pthread_mutex_init(&code->lock, NULL);
}

void core_code_fini(struct core_code *code)
{
	for (unsigned int i = 0; i <= ANY_VARIANT; i++) {
		if (code->variants[i].library)
			dlclose(code->variants[i].library);
	}
	pthread_mutex_destroy(&code->lock);
}

/*
 * dlopen() answers a name that it knows with the object that it has, and descriptors' numbers come
 * round again. So each path is spelled differently, with a serial number in "./" and "/". It names
 * the process by number, because a debugger that opened /proc/self would read its own files.
 */
static void spell_path(char path[PATH_MAX], int fd)
{
	static atomic_ulong next_serial = 1;
	char process[16] = "";

	if (readlink("/proc/self", process, sizeof(process) - 1) < 0)
		snprintf(process, sizeof(process), "self");
	path += sprintf(path, "/proc/%s/fd/", process);
	for (unsigned long bits = atomic_fetch_add(&next_serial, 1); bits; bits >>= 1)
		path = stpcpy(path, bits & 1 ? "./" : "/");
	sprintf(path, "%d", fd);
}

static void *load_from_memory(const struct core_blob *object, char **log)
{
	int fd = core_memory_file("halter-kernel", object->data, object->size);
	char path[PATH_MAX];
	void *library;

	if (fd < 0) {
		*log = core_format("cannot hold its code: %s", strerror(-fd));
		return NULL;
	}
	spell_path(path, fd);
	library = dlopen(path, LOAD_FLAGS);
	if (!library)
		*log = core_format("cannot load its code: %s", dlerror());
	close(fd);
	return library;
}

/* The cache's file is the first choice, because gdb and perf can read it. */
static void *load(const struct core_code_request *request, char **log)
{
	struct core_blob object;
	void *library = NULL;
	char *path;

	if (core_compile_kernel(request, &object, &path, log))
		return NULL;
	free(*log);
	*log = NULL;
	if (path)
		library = dlopen(path, LOAD_FLAGS);
	if (!library)
		library = load_from_memory(&object, log);
	free(path);
	free(object.data);
	return library;
}

static void make_variant(struct core_code *code, unsigned int index, const uint64_t local_size[3],
			 char **log)
{
	struct core_variant *variant = &code->variants[index];
	struct core_code_request request = code->request;
	const struct halter_code *made;
	char exact[64];
	void *library;

	snprintf(exact, sizeof(exact), "%" PRIu64 ",%" PRIu64 ",%" PRIu64, local_size[0],
		 local_size[1], local_size[2]);
	request.local = exact;
	if (index >= ROW_VARIANT)
		request.local = index == ROW_VARIANT ? "row" : "any";
	library = load(&request, log);
	if (!library)
		return;
	made = dlsym(library, HALTER_CODE_SYMBOL);
	if (!made || made->abi_version != HALTER_ABI_VERSION || !made->width) {
		*log = strdup("halter-cc and the library are not from the same build");
		dlclose(library);
		return;
	}
	variant->library = library;
	memcpy(variant->local_size, local_size, sizeof(variant->local_size));
	variant->code = made;
}

/* Returns the variant that serves @local_size, or the empty one that is to. */
static unsigned int find_variant(struct core_code *code, const uint64_t local_size[3],
				 const struct halter_code **found)
{
	unsigned int index;

	for (index = 0; index < CORE_EXACT_VARIANTS; index++) {
		struct core_variant *variant = &code->variants[index];

		*found = variant->code;
		if (!*found ||
		    !memcmp(variant->local_size, local_size, sizeof(variant->local_size)))
			return index;
	}
	index = local_size[0] % HALTER_ROW_MULTIPLE ? ANY_VARIANT : ROW_VARIANT;
	*found = code->variants[index].code;
	return index;
}

const struct halter_code *core_code_get(struct core_code *code, const uint64_t local_size[3],
					char **log)
{
	const struct halter_code *found;
	unsigned int index;

	*log = NULL;
	find_variant(code, local_size, &found);
	if (found)
		return found;
	pthread_mutex_lock(&code->lock);
	index = find_variant(code, local_size, &found);
	if (!found)
		make_variant(code, index, local_size, log);
	pthread_mutex_unlock(&code->lock);
	return code->variants[index].code;
}
