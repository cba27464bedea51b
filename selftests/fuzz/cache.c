// SPDX-License-Identifier: MIT
/*
 * An input is the cache's entry for a build. It is tried as the whole file, and then under a good
 * seal: for a program of its own, and for one that shares the variables of another.
 *
 * Files are played by this one, so that a path in an entry opens nothing on the machine.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/kernel.h"
#include "core/library.h"
#include "core/memory.h"
#include "core/report.h"
#include "core/util.h"
#include "fuzz.h"
#include "records.h"

#define CACHE_DIR "/dev/null/cache"
#define MAX_BYTES (64 * KIB)

bool get_entry(const struct core_key *key, struct core_blob *blob) __asm__("__wrap_core_cache_get");
bool real_get(const struct core_key *key, struct core_blob *blob) __asm__("__real_core_cache_get");
int read_file(const char *path, struct core_blob *blob) __asm__("__wrap_core_read_file");
int run_compiler(const char *const *argv) __asm__("core_process_run");

static struct entry {
	const void *data;
	size_t size;
	bool is_sealed;
	struct core_key seal;
} entry;

__attribute__((constructor)) static void choose_cache(void)
{
	setenv("HALTER_CACHE_DIR", CACHE_DIR, 1);
}

static int play_file(struct core_blob *blob, const void *data, size_t size, size_t seal_size)
{
	*blob = (struct core_blob){ calloc(1, size + seal_size + 1), size + seal_size };
	assert(blob->data);
	memcpy(mempcpy(blob->data, data, size), &entry.seal, seal_size);
	return 0;
}

int read_file(const char *path, struct core_blob *blob)
{
	if (!strncmp(path, CACHE_DIR, strlen(CACHE_DIR)))
		return play_file(blob, entry.data, entry.size,
				 entry.is_sealed ? sizeof(entry.seal) : 0);
	if (!strcmp(path, HEADER_PATH))
		return play_file(blob, HEADER_TEXT, strlen(HEADER_TEXT), 0);
	return *path == '/' ? -EACCES : -ENOENT;
}

static struct core_key seal_of(struct core_key key, size_t size)
{
	core_key_add(&key, entry.data, size);
	return key;
}

/* libFuzzer sees what is compared, and so can give an input a good seal of its own. */
static bool has_own_seal(const struct core_key *key)
{
	size_t size = entry.size - sizeof(*key);
	struct core_key seal;

	if (entry.size < sizeof(seal))
		return false;
	seal = seal_of(*key, size);
	return !memcmp(&seal, (const char *)entry.data + size, sizeof(seal));
}

/* The result is moved, or the room that the seal took would hide an overrun. */
bool get_entry(const struct core_key *key, struct core_blob *blob)
{
	struct core_blob found;
	bool hit;

	entry.seal = seal_of(*key, entry.size);
	hit = real_get(key, &found);
	assert(hit == (entry.is_sealed || has_own_seal(key)));
	if (!hit)
		return false;
	assert(found.size == entry.size - (entry.is_sealed ? 0 : sizeof(*key)));
	*blob = (struct core_blob){ copy_bytes(found.data, found.size), found.size };
	free(found.data);
	return true;
}

/* A miss ends here. */
int run_compiler(const char *const *argv)
{
	return -ENOENT;
}

void core_report(struct core_listener *listener, enum core_report_kind kind, const char *format,
		 ...)
{
	abort();
}

void core_library_discard(struct core_library *library)
{
	assert(!library);
}

/* No kernel is launched, so none has code on a GPU. */
void core_gpu_defer(struct core_gpu *gpu, struct core_chore *chore)
{
	abort();
}

/* Device memory is on the heap, where the sanitizer knows its bounds. */
struct core_memory *core_memory_alloc_aligned(size_t size, size_t align)
{
	struct core_memory memory = { .size = size };

	assert(size && align && !(align & (align - 1)));
	if (size > MAX_BYTES)
		return NULL;
	memory.address = malloc(size);
	assert(memory.address);
	return copy_bytes(&memory, sizeof(memory));
}

void core_memory_free(struct core_memory *memory)
{
	if (memory)
		free(memory->address);
	free(memory);
}

/* Sets every argument, as a front end would. */
static void use_kernel(const struct core_kernel *kernel)
{
	char *block = kernel->arg_bytes <= MAX_BYTES ? malloc(kernel->arg_bytes) : NULL;

	assert(core_program_find_kernel(kernel->program, kernel->name));
	touch_text(kernel->attributes);
	for (uint32_t i = 0; i < kernel->arg_count; i++) {
		touch_text(kernel->args[i].name);
		touch_text(kernel->args[i].type_name);
		if (block)
			memset(block + kernel->args[i].offset, 1, kernel->args[i].size);
	}
	if (block && core_kernel_local_bytes(kernel, block) != UINT64_MAX)
		core_kernel_place_locals(kernel, block);
	free(block);
}

static void use_symbols(const struct core_program *program, enum core_symbol_list list)
{
	for (unsigned int i = 0; core_program_symbol(program, list, i); i++)
		touch_text(core_program_symbol(program, list, i));
}

static void use_variable(const struct core_program *program, const char *name)
{
	size_t size;
	void *address = core_program_find_variable(program, name, &size);

	if (address)
		memset(address, 0, size);
}

static void use_program(const struct core_program *program)
{
	size_t size;
	const void *binary = core_program_binary(program, &size);

	assert(!core_program_check_binary(binary, size));
	assert(core_program_binary_kind(binary, size) == core_program_kind(program));
	for (unsigned int i = 0; i < core_program_kernel_count(program); i++)
		use_kernel(core_program_kernel(program, i));
	use_symbols(program, CORE_IMPORTS);
	use_symbols(program, CORE_EXPORTS);
	use_variable(program, "v");
	use_variable(program, "w");
}

static struct core_program *build(struct entry planted, struct core_program *origin)
{
	const struct core_recipe recipe = {
		.inputs = &(struct core_input){ CORE_PROGRAM_SOURCE, "", 0 },
		.input_count = 1,
		.origins = origin ? &origin : NULL,
	};
	struct core_program *program;
	char *log;
	int err;

	entry = planted;
	err = core_program_make(&recipe, &program, &log);
	assert(!err || err == -ENOENT || err == -EIO || err == -ENOMEM);
	touch_text(log);
	free(log);
	return err ? NULL : program;
}

static struct core_program *build_sample(struct core_blob sample)
{
	struct core_program *program =
		build((struct entry){ sample.data, sample.size, .is_sealed = true }, NULL);

	assert(program);
	return program;
}

static void try_entry(struct entry planted, struct core_program *origin)
{
	struct core_program *program = build(planted, origin);

	if (!program)
		return;
	use_program(program);
	core_program_put(program);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct core_blob sample;
	struct core_program *origin;

	if (!sample.data)
		sample = sample_entry(true);
	origin = build_sample(sample);
	try_entry((struct entry){ data, size, .is_sealed = false }, NULL);
	try_entry((struct entry){ data, size, .is_sealed = true }, NULL);
	try_entry((struct entry){ data, size, .is_sealed = true }, origin);
	core_program_put(origin);
	return 0;
}

void write_seeds(void)
{
	for (int has_header = 0; has_header <= 1; has_header++) {
		struct core_blob sample = sample_entry(has_header);

		core_program_put(build_sample(sample));
		seed(sample.data, sample.size);
		free(sample.data);
	}
}
