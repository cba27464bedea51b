// SPDX-License-Identifier: MIT
/*
 * A loader with one driver and no layer jumps to it, so the return address is the application's.
 * Only if it is the loader's or a layer's does the stack have to be unwound.
 */
#include <execinfo.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "core/loader.h"
#include "level_zero/call.h"

#define MAX_FRAMES 32

/* The code of the loader, the validation layer and the tracing layer. */
static struct {
	uintptr_t start;
	size_t size;
} ranges[8];
static atomic_uint range_count;

static int note_object(struct dl_phdr_info *object, size_t size, void *data)
{
	const char *name = basename(object->dlpi_name);

	if (!strstr(name, "libze_loader.") && !(strstr(name, "libze_") && strstr(name, "_layer.")))
		return 0;
	for (size_t i = 0; i < object->dlpi_phnum && range_count < ARRAY_SIZE(ranges); i++) {
		const Elf64_Phdr *segment = &object->dlpi_phdr[i];

		if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
			continue;
		ranges[range_count].start = object->dlpi_addr + segment->p_vaddr;
		ranges[range_count].size = segment->p_memsz;
		range_count++;
	}
	return 0;
}

static void note_objects(void)
{
	core_loader_enter();
	dl_iterate_phdr(note_object, NULL);
	core_loader_leave();
}

void lz_find_loader(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, note_objects);
}

static bool is_in_loader(const void *address)
{
	for (unsigned int i = 0; i < range_count; i++)
		if ((uintptr_t)address - ranges[i].start < ranges[i].size)
			return true;
	return false;
}

const void *lz_call_site(const struct lz_call *call)
{
	void *frames[MAX_FRAMES];
	int count, i = 0;

	if (!is_in_loader(call->caller))
		return call->caller;
	count = backtrace(frames, MAX_FRAMES);
	while (i < count && frames[i] != call->caller)
		i++;
	while (i < count && is_in_loader(frames[i]))
		i++;
	return i < count ? frames[i] : NULL;
}
