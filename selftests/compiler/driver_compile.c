// SPDX-License-Identifier: MIT
#include "driver.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "native.h"

static void need(bool holds, const char *what)
{
	if (holds)
		return;
	fprintf(stderr, "# cannot %s\n", what);
	abort();
}

unsigned int driver_level(void)
{
	const char *cap = getenv("HALTER_ISA") ?: "";
	unsigned int level = 1;

	while (level < native_level() && strcmp(cap, native_isas[level - 1]) != 0)
		level++;
	return level;
}

const char *driver_isa(void)
{
	return native_isas[driver_level() - 1];
}

static int new_file(const void *data, size_t size)
{
	int file = memfd_create("random", MFD_CLOEXEC);

	need(file >= 0 && write(file, data, size) == (ssize_t)size, "make a file");
	return file;
}

/* Runs the halter-cc of this program's build directory. Returns a file with its output. */
static int run_compiler(const char *const *argv, int input)
{
	char self[PATH_MAX] = "", path[PATH_MAX + 32];
	int output = new_file("", 0), status;
	posix_spawn_file_actions_t actions;
	pid_t child;

	need(readlink("/proc/self/exe", self, sizeof(self) - 1) > 0, "find this program");
	snprintf(path, sizeof(path), "%s/../../halter-cc", dirname(self));
	lseek(input, 0, SEEK_SET);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	need(!posix_spawn(&child, path, &actions, NULL, (char **)argv, environ), "start halter-cc");
	posix_spawn_file_actions_destroy(&actions);
	need(waitpid(child, &status, 0) == child && !status, "compile the kernel");
	return output;
}

static void read_records(struct driver_program *program, const char *at, const char *end)
{
	unsigned int args = 0;

	while (at < end) {
		const struct halter_record *record = (const void *)at;
		const struct halter_kernel_record *kernel = (const void *)(record + 1);
		const struct halter_arg_record *arg = (const void *)(record + 1);

		if (record->type == HALTER_RECORD_IR)
			program->ir = new_file(record + 1, record->size);
		else if (record->type == HALTER_RECORD_KERNEL)
			program->local_bytes = kernel->local_bytes;
		else if (record->type == HALTER_RECORD_ARG && args < DRIVER_ARGS)
			program->arg_offset[args++] = arg->offset;
		need(record->type != HALTER_RECORD_VARIABLE, "place a program's variables");
		at += sizeof(*record) + (record->size + 7) / 8 * 8;
	}
}

void driver_build(struct driver_program *program, const char *source)
{
	static const char *const argv[] = { "halter-cc", "build", "--options=-w", NULL };
	int input = new_file(source, strlen(source)), output = run_compiler(argv, input);
	size_t size = lseek(output, 0, SEEK_END);
	char *records = mmap(NULL, size, PROT_READ, MAP_PRIVATE, output, 0);

	need(records != MAP_FAILED, "read the compiler's records");
	read_records(program, records, records + size);
	munmap(records, size);
	close(output);
	close(input);
}

struct driver_code driver_load(const struct driver_program *program, const char *local,
			       unsigned int width, bool may_join)
{
	char lanes[16], path[32];
	const char *argv[10] = { "halter-cc",  "kernel",  "--name=model", "--isa",
				 driver_isa(), "--local", local };
	unsigned int count = 7;
	struct driver_code code;

	snprintf(lanes, sizeof(lanes), "--width=%u", width);
	if (width)
		argv[count++] = lanes;
	if (may_join)
		argv[count] = "--join";
	code.file = run_compiler(argv, program->ir);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", code.file);
	code.library = dlopen(path, RTLD_NOW);
	need(code.library, "load the kernel");
	code.code = dlsym(code.library, HALTER_CODE_SYMBOL);
	need(code.code && code.code->abi_version == HALTER_ABI_VERSION, "find the kernel's code");
	return code;
}

void driver_unload(struct driver_code code)
{
	dlclose(code.library);
	close(code.file);
}
