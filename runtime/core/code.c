// SPDX-License-Identifier: MIT
#include "core/code.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/library.h"
#include "core/trap.h"

#define ROW_VARIANT CORE_EXACT_VARIANTS
#define ANY_VARIANT (CORE_EXACT_VARIANTS + 1)

void core_code_init(struct core_code *code, const struct core_code_request *request)
{
	*code = (struct core_code){ .request = *request };
	pthread_mutex_init(&code->lock, NULL);
}

void core_code_fini(struct core_code *code)
{
	for (unsigned int i = 0; i <= ANY_VARIANT; i++)
		core_library_discard(code->variants[i].library);
	pthread_mutex_destroy(&code->lock);
}

/* Code for strips serves single groups as well as any, if their rows fill its vectors. */
static bool serves(const struct core_variant *variant, const struct core_groups *groups)
{
	const struct halter_code *code = variant->code;

	if (memcmp(variant->groups.local_size, groups->local_size, sizeof(groups->local_size)) != 0)
		return false;
	return variant->groups.may_join == groups->may_join || !code->could_join ||
	       (variant->groups.may_join && groups->local_size[0] % code->width == 0);
}

/* Returns the variant that serves @groups, or the empty one that is to. */
static unsigned int find_variant(struct core_code *code, const struct core_groups *groups,
				 const struct halter_code **found)
{
	const uint64_t *local_size = groups->local_size;
	unsigned int index;

	for (index = 0; local_size[0] && index < CORE_EXACT_VARIANTS; index++) {
		struct core_variant *variant = &code->variants[index];

		*found = variant->code;
		if (!*found || serves(variant, groups))
			return index;
	}
	index = !local_size[0] || local_size[0] % HALTER_ROW_MULTIPLE ? ANY_VARIANT : ROW_VARIANT;
	*found = code->variants[index].code;
	return index;
}

/* A thread that has waited for the lock finds the other's work in the cache. */
static struct core_library *make_library(struct core_code *code, unsigned int index,
					 const struct core_groups *groups, char **log)
{
	struct core_code_request request = code->request;
	const uint64_t *local_size = groups->local_size;
	struct core_library *library;
	struct core_blob object;
	char exact[64], *path;
	int err;

	snprintf(exact, sizeof(exact), "%" PRIu64 ",%" PRIu64 ",%" PRIu64, local_size[0],
		 local_size[1], local_size[2]);
	request.local = exact;
	request.may_join = groups->may_join && index < ROW_VARIANT;
	if (index >= ROW_VARIANT)
		request.local = index == ROW_VARIANT ? "row" : "any";
	pthread_mutex_lock(&code->lock);
	err = core_compile_kernel(&request, &object, &path, log);
	pthread_mutex_unlock(&code->lock);
	if (err)
		return NULL;
	free(*log);
	*log = NULL;
	library = core_library_load(&object, path, log);
	free(path);
	free(object.data);
	return library;
}

/* Takes over @library, which is of no use if another thread has set the variant meanwhile. */
static void set_variant(struct core_code *code, unsigned int index,
			const struct core_groups *groups, struct core_library *library)
{
	struct core_variant *variant = &code->variants[index];

	pthread_mutex_lock(&code->lock);
	if (variant->library) {
		core_library_discard(library);
	} else {
		variant->library = library;
		variant->groups = *groups;
		variant->code = core_library_code(library);
	}
	pthread_mutex_unlock(&code->lock);
}

const struct halter_code *core_code_get(struct core_code *code, const struct core_groups *groups,
					char **log)
{
	*log = NULL;
	for (;;) {
		const struct halter_code *found;
		unsigned int index = find_variant(code, groups, &found);
		struct core_library *library;

		if (found)
			return found;
		library = make_library(code, index, groups, log);
		if (!library)
			return NULL;
		set_variant(code, index, groups, library);
		core_traps_doubt();
	}
}
