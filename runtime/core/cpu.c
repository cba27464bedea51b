// SPDX-License-Identifier: MIT
#include "core/cpu.h"

#include <cpuid.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "compiler/abi.h"
#include "core/cgroup.h"
#include "core/settings.h"
#include "core/util.h"

#define MAX_CPUS 8192
#define BRAND_LEAF 0x80000002
#define BRAND_LEAVES 3

/* The register state that the operating system must save, as bits of XCR0. */
#define STATE_AVX 0x06
#define STATE_AVX512 0xe6

/* What each level adds to the one before. */
struct features {
	unsigned int basic; /* leaf 1, ecx */
	unsigned int structured; /* leaf 7, ebx */
	unsigned int extended; /* leaf 0x80000001, ecx */
	unsigned int state;
};

static const struct features levels[CORE_ISA_COUNT] = {
	[CORE_ISA_SSE4] = {
		.basic = bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT |
			 bit_CMPXCHG16B,
		.extended = bit_LAHF_LM,
	},
	[CORE_ISA_AVX2] = {
		.basic = bit_AVX | bit_FMA | bit_F16C | bit_MOVBE | bit_OSXSAVE,
		.structured = bit_AVX2 | bit_BMI | bit_BMI2,
		.extended = bit_LZCNT,
		.state = STATE_AVX,
	},
	[CORE_ISA_AVX512] = {
		.structured = bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ |
			      bit_AVX512VL,
		.state = STATE_AVX512,
	},
};

const char *const core_isa_names[CORE_ISA_COUNT] = {
	[CORE_ISA_SSE2] = "sse2",
	[CORE_ISA_SSE4] = "sse4",
	[CORE_ISA_AVX2] = "avx2",
	[CORE_ISA_AVX512] = "avx512",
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

enum core_isa core_cpu_isa(void)
{
	unsigned int cap = core_settings()->isa ?: CORE_ISA_COUNT - 1;
	struct features found = find_features();
	unsigned int isa = CORE_ISA_SSE2;

	while (isa < cap && has_all(&found, &levels[isa + 1]))
		isa++;
	return isa;
}

unsigned int core_cpu_count(void)
{
	cpu_set_t mask[MAX_CPUS / CPU_SETSIZE];
	long count;

	if (sched_getaffinity(0, sizeof(mask), mask))
		count = sysconf(_SC_NPROCESSORS_ONLN);
	else
		count = CPU_COUNT_S(sizeof(mask), mask);
	return core_min(count > 0 ? count : 1, core_cgroup_cpus(""));
}

static const char *find_name(void)
{
	static char name[80];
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
	snprintf(name, sizeof(name), "Halter%s%.*s", length ? " on " : "", (int)length, brand);
	return name;
}

/* Returns the first number on a line that starts with @label, or 0. */
static unsigned long read_number(const char *path, const char *label)
{
	unsigned long number = 0;
	FILE *file = fopen(path, "re");
	char line[128];

	if (!file)
		return 0;
	while (!number && fgets(line, sizeof(line), file)) {
		if (!strncmp(line, label, strlen(label)))
			number = strtoul(line + strcspn(line, "0123456789"), NULL, 10);
	}
	fclose(file);
	return number;
}

static uint32_t find_clock_mhz(void)
{
	unsigned long khz =
		read_number("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq", "");

	return khz ? khz / 1000 : read_number("/proc/cpuinfo", "cpu MHz");
}

static uint64_t system_value(int name, uint64_t otherwise)
{
	long value = sysconf(name);

	return value > 0 ? (uint64_t)value : otherwise;
}

void core_cpu_describe(struct core_device *device)
{
	uint64_t memory = system_value(_SC_PHYS_PAGES, GIB / CORE_PAGE) * CORE_PAGE;
	enum core_isa isa = core_cpu_isa();
	struct timespec resolution = {};

	clock_getres(CLOCK_MONOTONIC, &resolution);
	device->name = find_name();
	device->vendor = "Halter";
	device->clock_mhz = find_clock_mhz();
	device->vector_bytes = isa < CORE_ISA_AVX2 ? 16 : 32 << (isa - CORE_ISA_AVX2);
	device->group_multiple = HALTER_ROW_MULTIPLE;
	device->max_group_size = HALTER_MAX_GROUP_SIZE;
	device->max_arg_bytes = 4 * KIB;
	device->memory_align = HALTER_KERNEL_ALIGN;
	device->cache_line_bytes = system_value(_SC_LEVEL1_DCACHE_LINESIZE, 64);
	device->cache_bytes =
		system_value(_SC_LEVEL3_CACHE_SIZE, system_value(_SC_LEVEL2_CACHE_SIZE, 256 * KIB));
	device->memory_bytes = core_min(memory, core_cgroup_memory(""));
	device->max_alloc_bytes = device->memory_bytes / 2;
	device->local_bytes = 256 * KIB;
	device->timer_resolution_ns = core_max(resolution.tv_nsec, 1);
	device->has_fma = isa >= CORE_ISA_AVX2;
	device->shares_host_memory = true;
}
