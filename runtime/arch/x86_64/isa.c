// SPDX-License-Identifier: MIT
#include <cpuid.h>
#include <stdio.h>
#include <string.h>

#include "core/arch.h"

#define BRAND_LEAF 0x80000002
#define BRAND_LEAVES 3

/* The register state that the operating system must save, as bits of XCR0. */
#define STATE_AVX 0x06
#define STATE_AVX512 0xe6

enum {
	ISA_SSE2 = 1,
	ISA_SSE4,
	ISA_AVX2,
	ISA_AVX512
};

/* What each level adds to the one before. */
struct features {
	unsigned int basic; /* leaf 1, ecx */
	unsigned int structured; /* leaf 7, ebx */
	unsigned int extended; /* leaf 0x80000001, ecx */
	unsigned int state;
};

static const struct features levels[CORE_ISA_COUNT] = {
	[ISA_SSE4] = {
		.basic = bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT |
			 bit_CMPXCHG16B,
		.extended = bit_LAHF_LM,
	},
	[ISA_AVX2] = {
		.basic = bit_AVX | bit_FMA | bit_F16C | bit_MOVBE | bit_OSXSAVE,
		.structured = bit_AVX2 | bit_BMI | bit_BMI2,
		.extended = bit_LZCNT,
		.state = STATE_AVX,
	},
	[ISA_AVX512] = {
		.structured = bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ |
			      bit_AVX512VL,
		.state = STATE_AVX512,
	},
};

const char *const core_isa_names[CORE_ISA_COUNT] = {
	[ISA_SSE2] = "sse2",
	[ISA_SSE4] = "sse4",
	[ISA_AVX2] = "avx2",
	[ISA_AVX512] = "avx512",
};

static struct features find_features(void)
{
	struct features found = {};
	unsigned int a, b, c, d;

	__get_cpuid(1, &a, &b, &found.basic, &d);
	__get_cpuid_count(7, 0, &a, &found.structured, &c, &d);
	__get_cpuid(0x80000001, &a, &b, &found.extended, &d);
	if (found.basic & bit_OSXSAVE)
		__asm__ volatile("xgetbv" : "=a"(found.state), "=d"(d) : "c"(0));
	return found;
}

static bool has_all(const struct features *found, const struct features *needed)
{
	return !(needed->basic & ~found->basic) && !(needed->structured & ~found->structured) &&
	       !(needed->extended & ~found->extended) && !(needed->state & ~found->state);
}

unsigned int core_isa_best(void)
{
	struct features found = find_features();
	unsigned int isa = ISA_SSE2;

	while (isa < ARCH_ISAS && has_all(&found, &levels[isa + 1]))
		isa++;
	return isa;
}

unsigned int core_isa_vector_bytes(unsigned int isa)
{
	return isa < ISA_AVX2 ? 16 : 32 << (isa - ISA_AVX2);
}

bool core_isa_has_fma(unsigned int isa)
{
	return isa >= ISA_AVX2;
}

void core_processor_name(char *name, size_t size)
{
	unsigned int words[4 * BRAND_LEAVES + 1] = {};
	const char *brand = (const char *)words;
	size_t length;

	for (size_t leaf = 0; leaf < BRAND_LEAVES; leaf++) {
		unsigned int *word = &words[4 * leaf];

		__get_cpuid(BRAND_LEAF + leaf, &word[0], &word[1], &word[2], &word[3]);
	}
	brand += strspn(brand, " ");
	length = strlen(brand);
	while (length && brand[length - 1] == ' ')
		length--;
	snprintf(name, size, "%.*s", (int)length, brand);
}
