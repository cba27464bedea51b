// SPDX-License-Identifier: MIT
/* An input is tried as a program binary, as one whose size and checksum are right, and as SPIR-V. */
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "compiler.h"
#include "compiler/program.h"
#include "core/binary.h"
#include "core/spirv.h"
#include "fuzz.h"

/* The specialisation constants that are tried. */
#define ID_COUNT 5

static void check_round_trip(const struct core_binary *parts)
{
	struct core_binary again;
	struct core_blob packed;
	const char *fault;

	if (core_binary_pack(parts, &packed))
		abort();
	fault = core_binary_unpack(packed.data, packed.size, &again);
	assert(!fault && again.kind == parts->kind && again.ir_size == parts->ir_size);
	assert(!memcmp(again.ir, parts->ir, parts->ir_size));
	free(packed.data);
}

static void try_binary(const char *binary, size_t size)
{
	struct core_binary parts;
	size_t offset;

	if (core_binary_unpack(binary, size, &parts))
		return;
	offset = (const char *)parts.ir - binary;
	assert(offset <= size && parts.ir_size <= size - offset);
	assert(parts.kind <= HALTER_PROGRAM_LIBRARY);
	check_round_trip(&parts);
}

static void try_repaired_binary(char *binary, size_t size)
{
	struct core_binary_header header;

	if (size < sizeof(header))
		return;
	memcpy(&header, binary, sizeof(header));
	header.size = size;
	header.checksum = XXH3_64bits(binary + sizeof(header), size - sizeof(header));
	memcpy(binary, &header, sizeof(header));
	try_binary(binary, size);
}

/* A value changes nothing of a module's form. */
static void try_constant(char *module, size_t size, uint32_t id)
{
	size_t value_size = core_spirv_constant_size(module, size, id);
	void *value;

	if (!value_size)
		return;
	assert(value_size <= sizeof(uint64_t));
	value = copy_bytes(module + size - value_size, value_size);
	core_spirv_set_constant(module, size, id, value);
	assert(!core_spirv_check(module, size));
	assert(core_spirv_constant_size(module, size, id) == value_size);
	free(value);
}

struct adaptation {
	struct bytes module;
	bool is_sound;
};

static void adapt(void *argument)
{
	const struct adaptation *adaptation = argument;
	struct bytes adapted = adapt_spirv(adaptation->module);

	assert(!adaptation->is_sound || !core_spirv_check(adapted.data, adapted.size));
}

/* What the runtime lets through, the compiler takes, and leaves sound. */
static void try_spirv(char *module, size_t size)
{
	struct adaptation adaptation = { .is_sound = !core_spirv_check(module, size) };
	enum halter_cc_status status;

	for (uint32_t id = 0; adaptation.is_sound && id < ID_COUNT; id++)
		try_constant(module, size, id);
	adaptation.module = (struct bytes){ copy_bytes(module, size), size };
	status = compiler_run(adapt, &adaptation);
	assert(status == HALTER_CC_OK || (status == HALTER_CC_BAD_PROGRAM && !adaptation.is_sound));
	free((void *)adaptation.module.data);
}

/* An application's bytes may lie at any address. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *block = malloc(size + 1);

	assert(block);
	try_binary(memcpy(block + 1, data, size), size);
	try_repaired_binary(block + 1, size);
	try_spirv(memcpy(block + 1, data, size), size);
	free(block);
	return 0;
}

/* The build adds modules of SPIR-V. */
void write_seeds(void)
{
	for (uint32_t kind = 0; kind <= HALTER_PROGRAM_LIBRARY; kind++) {
		struct core_binary parts = { .ir = "hello", .ir_size = 5, .kind = kind };
		struct core_blob binary;

		if (core_binary_pack(&parts, &binary))
			abort();
		seed(binary.data, binary.size);
		free(binary.data);
	}
}
