// SPDX-License-Identifier: MIT
#include "core/cpu.h"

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

unsigned int core_cpu_isa(void)
{
	return core_min(core_isa_best(), core_settings()->isa ?: ARCH_ISAS);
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
	char cpu[64];

	core_processor_name(cpu, sizeof(cpu));
	snprintf(name, sizeof(name), "Halter%s%s", *cpu ? " on " : "", cpu);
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
	unsigned int isa = core_cpu_isa();
	struct timespec resolution = {};

	clock_getres(CLOCK_MONOTONIC, &resolution);
	device->name = find_name();
	device->vendor = "Halter";
	device->clock_mhz = find_clock_mhz();
	device->vector_bytes = core_isa_vector_bytes(isa);
	device->group_multiple = HALTER_ROW_MULTIPLE;
	device->max_group_size = HALTER_MAX_GROUP_SIZE;
	device->max_group_depth = HALTER_MAX_GROUP_SIZE;
	device->max_arg_bytes = 4 * KIB;
	device->memory_align = HALTER_KERNEL_ALIGN;
	device->cache_line_bytes = system_value(_SC_LEVEL1_DCACHE_LINESIZE, 64);
	device->cache_bytes =
		system_value(_SC_LEVEL3_CACHE_SIZE, system_value(_SC_LEVEL2_CACHE_SIZE, 256 * KIB));
	device->memory_bytes = core_min(memory, core_cgroup_memory(""));
	device->max_alloc_bytes = device->memory_bytes / 2;
	device->local_bytes = 256 * KIB;
	device->timer_resolution_ns = core_max(resolution.tv_nsec, 1);
	device->has_fma = core_isa_has_fma(isa);
	device->shares_host_memory = true;
}
