// SPDX-License-Identifier: MIT
/* halter cc: builds a program as the library would, and says what became of each kernel. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"
#include "core/binary.h"
#include "core/group.h"
#include "core/kernel.h"
#include "core/spirv.h"
#include "core/util.h"

#define EXIT_BAD_PROGRAM 1
#define USUAL_LOCAL_SIZE 256
/* Enough that the launch would run in strips if it could. */
#define MANY_GROUPS 65536

enum {
	BUILD_OPTIONS,
	ENGINE,
	KERNEL,
	LOCAL,
	SHOW,
	OUTPUT
};

struct job {
	const struct options *options;
	const char *path;
	struct core_blob input;
	enum core_program_format format;
	uint64_t local_size[3];
	const char *dump;
	bool for_gpu;
};

static int read_local_size(const char *text, uint64_t size[3])
{
	uint64_t items = 1;
	const char *rest = text;

	for (unsigned int d = 0; d < 3; d++) {
		char *end;

		size[d] = 1;
		if (!rest)
			continue;
		size[d] = strtoull(rest, &end, 10);
		if (!size[d] || size[d] > HALTER_MAX_GROUP_SIZE / items ||
		    (*end && (*end != ',' || d == 2)))
			return complain(
				"bad value '%s' for --local: expected X[,Y[,Z]], %d at most in all",
				text, HALTER_MAX_GROUP_SIZE);
		items *= size[d];
		rest = *end ? end + 1 : NULL;
	}
	return 0;
}

static int read_flags(struct job *job)
{
	const char *const *given = job->options->given;

	if (given[SHOW] && strcmp(given[SHOW], "ir") != 0 && strcmp(given[SHOW], "asm") != 0)
		return complain("bad value '%s' for --show: expected ir or asm", given[SHOW]);
	if (given[ENGINE] && strcmp(given[ENGINE], "cpu") != 0 && strcmp(given[ENGINE], "gpu") != 0)
		return complain("bad value '%s' for --engine: expected cpu or gpu", given[ENGINE]);
	job->for_gpu = given[ENGINE] && !strcmp(given[ENGINE], "gpu");
	if (job->for_gpu && given[SHOW] && !strcmp(given[SHOW], "ir"))
		return complain("for a GPU there is only --show asm, which prints the PTX");
	job->dump = !given[SHOW] ? "remarks" : strcmp(given[SHOW], "ir") ? "asm" : "lines";
	return given[LOCAL] ? read_local_size(given[LOCAL], job->local_size) : 0;
}

/* It may be a pipe. */
static int read_stream(FILE *from, struct core_blob *blob)
{
	FILE *to = open_memstream(&blob->data, &blob->size);
	char part[BUFSIZ];
	int err = 0;

	if (!to)
		return -ENOMEM;
	while (!err && !feof(from)) {
		size_t size = fread(part, 1, sizeof(part), from);

		if (ferror(from) || fwrite(part, 1, size, to) < size)
			err = errno ? -errno : -EIO;
		else if (ftell(to) > CORE_MAX_INPUT_BYTES)
			err = -EFBIG;
	}
	fclose(to);
	return err;
}

static int read_input(struct job *job)
{
	FILE *from = strcmp(job->path, "-") ? fopen(job->path, "re") : stdin;
	int err = from ? read_stream(from, &job->input) : -errno;

	if (from)
		fclose(from);
	if (from && !err)
		return 0;
	complain("cannot read '%s': %s", job->path, strerror(-err));
	return EXIT_HALTER_FAILED;
}

static enum core_program_format format_of(const struct core_blob *input)
{
	if (!strncmp(input->data, CORE_BINARY_MAGIC, strlen(CORE_BINARY_MAGIC)))
		return CORE_PROGRAM_BINARY;
	return core_is_spirv(input->data, input->size) ? CORE_PROGRAM_SPIRV : CORE_PROGRAM_SOURCE;
}

static int judge(int err, char *log, bool shows_warnings)
{
	if (log && (err || shows_warnings))
		fputs(log, stderr);
	free(log);
	if (err == -ENOMEM)
		return complain("out of memory");
	if (err == -ENOEXEC || err == -EINVAL || err == -EBADMSG)
		return EXIT_BAD_PROGRAM;
	return err ? EXIT_HALTER_FAILED : 0;
}

/* A file's own directory is searched for headers last. */
static char *build_options(const struct job *job, bool is_file, bool with_lines)
{
	const char *given = job->options->given[BUILD_OPTIONS] ?: "",
		   *lines = with_lines ? " -g" : "";
	const char *slash = is_file && !strchr(job->path, '\'') ? strrchr(job->path, '/') : NULL;

	if (!slash)
		return core_format("%s%s", given, lines);
	return core_format("%s%s -I'%.*s'", given, lines, (int)(slash + 1 - job->path), job->path);
}

static int build(const struct job *job, bool with_lines, struct core_program **program)
{
	bool is_file = job->format == CORE_PROGRAM_SOURCE && strcmp(job->path, "-") != 0;
	char *options = build_options(job, is_file, with_lines);
	struct core_input input = { job->format, job->input.data, job->input.size };
	struct core_recipe recipe = {
		.inputs = &input,
		.input_count = 1,
		.options = options,
		.for_gpu = job->for_gpu,
		.source_path = is_file ? job->path : NULL,
	};
	char *log = NULL;
	int err = options ? core_program_make(&recipe, program, &log) : -ENOMEM;

	free(options);
	return judge(err, log, !with_lines);
}

static int show_kernel(const struct job *job, const struct core_kernel *kernel)
{
	struct halter_dispatch range = { .group_count = { MANY_GROUPS, 1, 1 } };
	struct core_code_request request = core_kernel_code(kernel)->request;
	uint64_t *size = range.local_size;
	char local[64], *log, *path = NULL;
	struct core_blob text = {};
	int err;

	for (unsigned int d = 0; d < 3; d++)
		size[d] = kernel->required_size[d] ?: job->local_size[d];
	snprintf(local, sizeof(local), "%" PRIu64 ",%" PRIu64 ",%" PRIu64, size[0], size[1],
		 size[2]);
	request.local = local;
	request.may_join = core_most_joined(&range, 1) > 1;
	request.dump = job->dump;
	err = core_compile_kernel(&request, &text, &path, &log);
	fwrite(text.data ?: "", 1, text.size, stdout);
	free(text.data);
	free(path);
	return judge(err, log, true);
}

static int show_gpu_kernel(const struct job *job, const struct core_kernel *kernel)
{
	if (job->options->given[SHOW])
		printf("// %s\n%s", kernel->name, core_kernel_gpu_code(kernel)->ptx ?: "");
	else
		printf("%s: PTX for compute capability %d.0 and later\n", kernel->name,
		       HALTER_GPU_GENERATION);
	return 0;
}

static int show_kernels(const struct job *job, const struct core_program *program)
{
	const char *only = job->options->given[KERNEL];
	int status = 0;

	if (only && !core_program_find_kernel(program, only))
		return complain("%s has no kernel '%s'", job->path, only);
	if (!core_program_kernel_count(program))
		fprintf(stderr, "halter: warning: %s has no kernel\n", job->path);
	for (unsigned int i = 0; i < core_program_kernel_count(program) && !status; i++) {
		const struct core_kernel *kernel = core_program_kernel(program, i);

		if (!only || !strcmp(only, kernel->name))
			status = job->for_gpu ? show_gpu_kernel(job, kernel) :
						show_kernel(job, kernel);
	}
	return status;
}

/* Remarks are of most use with their lines, which the binary is not to carry unasked. */
static int show(const struct job *job, const struct core_program *program)
{
	struct core_program *with_lines = NULL;
	int status;

	if (job->options->given[SHOW] || job->for_gpu || job->format != CORE_PROGRAM_SOURCE)
		return show_kernels(job, program);
	status = build(job, true, &with_lines);
	if (status)
		return status;
	status = show_kernels(job, with_lines);
	core_program_put(with_lines);
	return status;
}

static int write_binary(const char *path, const struct core_program *program)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	size_t size;
	const void *binary = core_program_binary(program, &size);
	int err = fd < 0 ? -errno : core_write_all(fd, binary, size);

	if (fd >= 0 && close(fd) && !err)
		err = -errno;
	return err ? complain("cannot write '%s': %s", path, strerror(-err)) : 0;
}

static bool is_same_file(const char *a, const char *b)
{
	struct stat status[2];

	return !stat(a, &status[0]) && !stat(b, &status[1]) &&
	       status[0].st_dev == status[1].st_dev && status[0].st_ino == status[1].st_ino;
}

static int compile(struct job *job)
{
	const char *output = job->options->given[OUTPUT];
	struct core_program *program = NULL;
	int status;

	if (output && is_same_file(output, job->path))
		return complain("the output '%s' is the input", output);
	job->format = format_of(&job->input);
	status = build(job, false, &program);
	if (status)
		return status;
	status = show(job, program);
	if (!status && output)
		status = write_binary(output, program);
	core_program_put(program);
	return status;
}

static int cc(const struct options *options)
{
	struct job job = {
		.options = options,
		.path = options->operands[0],
		.local_size = { USUAL_LOCAL_SIZE, 1, 1 },
	};
	char *library;
	int status;

	if (!job.path || options->operands[1])
		return complain("cc takes one file; try 'halter cc --help'");
	if (read_flags(&job))
		return EXIT_HALTER_FAILED;
	library = find_library();
	status = library ? read_input(&job) ?: compile(&job) : EXIT_HALTER_FAILED;
	free(library);
	free(job.input.data);
	return status;
}

const struct command cc_command = {
	.name = "cc",
	.operands = "FILE",
	.summary = "Build a program, and say for each kernel what was not vectorised and why",
	.details = "FILE is OpenCL C, SPIR-V or a program binary; - is standard input.\n"
		   "The exit status is 1 if the program does not build, and 125 if halter fails.\n",
	.flags = {
		[BUILD_OPTIONS] = { "options", "STRING", "the build options, as clBuildProgram takes them" },
		[ENGINE] = { "engine", "cpu|gpu", "with gpu, the binary holds PTX and loads with no compiler (default: cpu)" },
		[KERNEL] = { "kernel", "NAME", "only this kernel" },
		[LOCAL] = { "local", "X[,Y[,Z]]", "the local size, where a kernel requires none (default: 256)" },
		[SHOW] = { "show", "ir|asm", "print the final IR or the assembly in place of the remarks" },
		[OUTPUT] = { "output", "FILE", "write a program binary, which both APIs load" },
	},
	.run = cc,
};
