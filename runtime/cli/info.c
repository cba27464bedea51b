// SPDX-License-Identifier: MIT
/* halter info: what a program would get if it were run now with the same options. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/cli.h"
#include "core/cpu.h"
#include "core/gpu/gpu.h"
#include "core/session.h"
#include "core/settings.h"
#include "core/util.h"

void print_line(const char *name, const char *format, ...)
{
	va_list args;

	printf("%-19s", name);
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
}

static void print_session(const struct core_session *session)
{
	bool is_module = halter_device_kind(session->device) == HALTER_DEVICE_MODULE;

	print_line("Device:", "%s", is_module ? "module" : "embedded");
	print_line("Reason:", "%s", session->reason);
}

static void print_cpu(const struct core_device *device)
{
	print_line("Name:", "%s", device->name);
	print_line("OpenCL type:", "%s", core_type_names[device->type ?: CORE_TYPE_CPU]);
	print_line("Level Zero type:", "%s", core_type_names[device->type ?: CORE_TYPE_GPU]);
	print_line("Compute units:", "%u", device->units);
	print_line("Instruction set:", "%s", core_isa_names[core_cpu_isa()]);
	print_line("Memory:", "%" PRIu64 " MiB", (uint64_t)(device->memory_bytes / MIB));
}

static void print_gpus(void)
{
	for (unsigned int i = 0; i < core_gpu_count(); i++) {
		const struct core_device *gpu = &core_gpu_at(i)->device;

		print_line("GPU:", "%s, with %u multiprocessors and %" PRIu64 " MiB", gpu->name,
			   gpu->units, (uint64_t)(gpu->memory_bytes / MIB));
	}
	if (*core_gpu_absence())
		print_line(core_gpu_count() ? "Left out:" : "No GPU:", "%s", core_gpu_absence());
	if (!core_gpu_count())
		print_remedy(
			"install NVIDIA's driver, and see that nvidia-smi lists a card of 2017 or later");
	if (access(LIBCLC_PATH, F_OK)) {
		print_line("Missing:", "%s, without which no kernel with maths builds for a GPU",
			   LIBCLC_PATH);
		print_remedy("sudo apt install %s", LIBCLC_PACKAGE);
	}
}

static void print_devices(void)
{
	const enum core_engine_choice engine = core_settings()->engine;

	print_session(core_session_peek());
	if (engine != CORE_ENGINE_CPU)
		print_gpus();
	if (engine != CORE_ENGINE_GPU)
		print_cpu(core_device_get());
}

static void print_settings(void)
{
	const struct core_settings *settings = core_settings();
	char timeout[32] = "none", grace[32];

	if (settings->timeout_ns)
		core_format_duration(timeout, sizeof(timeout), settings->timeout_ns);
	print_line("Timeout:", "%s", timeout);
	print_line("Priority:", "%s", core_priority_names[settings->priority]);
	core_format_duration(grace, sizeof(grace), settings->grace_ns);
	print_line("Grace period:", "%s", grace);
	print_line("Log:", "%s", settings->log ?: "standard error");
}

/* It goes on past a fault, since the rest of the account may hold the remedy. */
static int info(const struct options *options)
{
	const struct core_device *device;
	char *library;
	int status;

	if (*options->operands)
		return complain("info takes no argument, and was given '%s'", *options->operands);
	/* It runs nothing that a trace should show. */
	unsetenv("HALTER_TRACE");
	setvbuf(stdout, NULL, _IOLBF, 0);
	print_line("Version:", HALTER_VERSION);
	device = check_module() ? NULL : core_device_get();
	if (device)
		print_devices();
	print_settings();
	diagnose_module();
	diagnose_cache();
	library = find_library();
	if (!library)
		return EXIT_HALTER_FAILED;
	print_line("Library:", "%s", library);
	diagnose_loaders(library);
	status = diagnose_compiler() ?: check_log();
	free(library);
	return device && core_device_at(0) ? status : EXIT_HALTER_FAILED;
}

const struct command info_command = {
	.name = "info",
	.operands = "",
	.summary = "Say which device a program would get, what is amiss, and how to mend it",
	.details = "The exit status is 125 if no kernel could run, and otherwise 0.\n",
	.takes_settings = true,
	.run = info,
};
