// SPDX-License-Identifier: MIT
#include "core/gpu/driver.h"

#include <dlfcn.h>

#include "core/util.h"

#define ENTRY(name, ...) { #name, (void **)&cuda.name },

struct cuda_driver cuda;

static const struct {
	const char *name;
	void **place;
} entries[] = { CUDA_FUNCTIONS(ENTRY) };

const char *cuda_load(void)
{
	void *library = dlopen(CUDA_LIBRARY, RTLD_NOW | RTLD_LOCAL);

	if (!library)
		return dlerror();
	for (size_t i = 0; i < CORE_COUNT(entries); i++) {
		*entries[i].place = dlsym(library, entries[i].name);
		if (!*entries[i].place)
			return dlerror();
	}
	return NULL;
}

const char *cuda_explain(int result)
{
	const char *text = NULL;

	cuda.cuGetErrorString(result, &text);
	return text ?: "an unknown error";
}
