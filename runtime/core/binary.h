/* SPDX-License-Identifier: MIT */
/* The program binary: a stable format, which Documentation/runtime.md describes. */
#ifndef HALTER_CORE_BINARY_H
#define HALTER_CORE_BINARY_H

#include <stdint.h>

#include "compiler/abi.h"
#include "core/file.h"

#define CORE_BINARY_MAGIC "\177HALTER\n"
#define CORE_BINARY_VERSION 1
#define CORE_BINARY_ALIGN 8

struct core_binary_header {
	char magic[8];
	uint32_t version;
	uint32_t reserved;
	uint64_t size; /* of the whole binary */
	uint64_t checksum; /* XXH3, 64 bits, of all that follows the header */
};

#define CORE_SECTION_IR 1
#define CORE_SECTION_KIND 2
#define CORE_SECTION_GPU 3 /* always optional */

/* A reader that does not know the section's type may pass over it. */
#define CORE_SECTION_OPTIONAL (1u << 0)

/* Followed by @size bytes, and by zeros up to a multiple of CORE_BINARY_ALIGN. */
struct core_binary_section {
	uint32_t type;
	uint32_t flags;
	uint64_t size;
};

struct core_binary {
	const void *ir;
	size_t ir_size;
	uint32_t kind; /* enum halter_program_kind */
	const void *gpu; /* see core/stored.h */
	size_t gpu_size; /* 0 if there is none */
};

int core_binary_pack(const struct core_binary *parts, struct core_blob *binary);

/* Finds the parts of @binary, which may lie at any address. Returns NULL, or what is wrong. */
const char *core_binary_unpack(const void *binary, size_t size, struct core_binary *parts);

#endif
