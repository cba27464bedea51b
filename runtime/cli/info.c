// SPDX-License-Identifier: MIT
/* halter info: what a program would get if it were run now with the same options. */
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"
#include "core/compiler.h"
#include "core/cpu.h"
#include "core/session.h"
#include "core/settings.h"
#include "core/util.h"

static void print_line(const char *name, const char *value)
{
	printf("%-17s%s\n", name, value);
}

static void print_device(const struct core_session *session, const struct core_device *device)
{
	bool is_module = halter_device_kind(session->device) == HALTER_DEVICE_MODULE;
	char text[32];

	print_line("Device:", is_module ? "module" : "embedded");
	print_line("Reason:", session->reason);
	print_line("Name:", device->name);
	print_line("OpenCL type:", core_type_names[device->type ?: CORE_TYPE_CPU]);
	print_line("Level Zero type:", core_type_names[device->type ?: CORE_TYPE_GPU]);
	snprintf(text, sizeof(text), "%u", device->units);
	print_line("Compute units:", text);
	print_line("Instruction set:", core_isa_names[core_cpu_isa()]);
	snprintf(text, sizeof(text), "%" PRIu64 " MiB", (uint64_t)(device->memory_bytes / MIB));
	print_line("Memory:", text);
}

static void print_settings(void)
{
	const struct core_settings *settings = core_settings();
	char *cache = core_cache_directory();
	char timeout[32] = "none", grace[32];

	if (settings->timeout_ns)
		core_format_duration(timeout, sizeof(timeout), settings->timeout_ns);
	print_line("Timeout:", timeout);
	print_line("Priority:", core_priority_names[settings->priority]);
	core_format_duration(grace, sizeof(grace), settings->grace_ns);
	print_line("Grace period:", grace);
	print_line("Log:", settings->log ?: "standard error");
	print_line("Cache:", cache ?: "none, since HOME is not set");
	free(cache);
}

static int print_parts(void)
{
	char *library = find_library();
	char *compiler;
	int status = 0;

	if (!library)
		return EXIT_HALTER_FAILED;
	print_line("Library:", library);
	compiler = core_compiler_path(dirname(library));
	if (!compiler)
		status = complain("out of memory");
	else if (access(compiler, X_OK))
		status = complain("cannot run the compiler, %s: %s", compiler, strerror(errno));
	else
		print_line("Compiler:", compiler);
	free(compiler);
	free(library);
	return status;
}

int command_info(const struct options *options)
{
	const struct core_device *device;

	if (*options->operands)
		return complain("info takes no argument, and was given '%s'", *options->operands);
	if (check_module())
		return EXIT_HALTER_FAILED;
	device = core_device_get();
	if (!device)
		return EXIT_HALTER_FAILED;
	setvbuf(stdout, NULL, _IOLBF, 0);
	print_line("Version:", HALTER_VERSION);
	print_device(core_session_peek(), device);
	print_settings();
	return print_parts();
}
