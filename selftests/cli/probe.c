// SPDX-License-Identifier: MIT
/*
 * probe [-b] [-f] [-w] [-x] [-n RUNS] [-o OPTIONS] SOURCE...
 *
 * Builds each source, prints its build log, runs its kernel k(global int *) as one work-item, with
 * no event, and prints the int. Every program stays loaded. With -b it is built again from its
 * binary. With -f a source is files, separated by commas, each of which is a string with its
 * length. With -w each kernel runs again after a line of standard input. With -x, probe exits with
 * the first kernel still running.
 */
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_STRINGS 8

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static const char *options = "";
static bool from_binary, from_files, waits, exit_early;
static long runs = 1;

static void check(cl_int status, const char *what)
{
	if (status == CL_SUCCESS)
		return;
	printf("%s: %d\n", what, status);
	exit(EXIT_FAILURE);
}

static void build(cl_program program)
{
	cl_int status = clBuildProgram(program, 0, NULL, options, NULL, NULL);
	static char log[2 << 20];

	check(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof(log), log, NULL),
	      "log");
	fputs(log, stdout);
	check(status, "build");
}

static cl_program reload(cl_program program)
{
	unsigned char *binary;
	cl_int status;
	size_t size;

	check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, NULL),
	      "size");
	binary = malloc(size);
	check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(binary), &binary, NULL),
	      "binary");
	program = clCreateProgramWithBinary(context, 1, &device, &size,
					    (const unsigned char **)&binary, NULL, &status);
	free(binary);
	check(status, "reload");
	build(program);
	return program;
}

static void run(cl_program program)
{
	const size_t one = 1;
	cl_int status, value = 0;
	cl_kernel kernel;
	cl_mem buffer;

	kernel = clCreateKernel(program, "k", &status);
	check(status, "kernel");
	buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(value), &value, &status);
	check(status, "buffer");
	check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), "argument");
	for (long i = 0; i < runs; i++)
		check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL),
		      "launch");
	if (exit_early)
		exit(EXIT_SUCCESS);
	check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(value), &value, 0, NULL, NULL),
	      "read");
	printf("%d\n", value);
}

static char *read_file(const char *path, size_t *size)
{
	FILE *file = fopen(path, "re");
	char *text;

	check(!file || fseek(file, 0, SEEK_END), path);
	*size = ftell(file);
	text = calloc(*size + 1, 1);
	check(fseek(file, 0, SEEK_SET) || fread(text, 1, *size, file) != *size, path);
	fclose(file);
	return text;
}

static cl_program create(char *source)
{
	char *strings[MAX_STRINGS] = { source };
	size_t lengths[MAX_STRINGS] = {};
	cl_program program;
	cl_uint count = 0;
	cl_int status;

	for (; from_files && source && count < MAX_STRINGS; count++)
		strings[count] = read_file(strsep(&source, ","), &lengths[count]);
	program = clCreateProgramWithSource(context, count ?: 1, (const char **)strings, lengths,
					    &status);
	check(status, "program");
	while (count--)
		free(strings[count]);
	return program;
}

static void open_queue(void)
{
	cl_platform_id platform;
	cl_int status;

	check(clGetPlatformIDs(1, &platform, NULL), "platform");
	check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "device");
	context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
	check(status, "context");
	queue = clCreateCommandQueue(context, device, 0, &status);
	check(status, "queue");
}

int main(int argc, char **argv)
{
	int option;

	while ((option = getopt(argc, argv, "bfwxn:o:")) != -1) {
		from_binary |= option == 'b';
		from_files |= option == 'f';
		waits |= option == 'w';
		exit_early |= option == 'x';
		if (option == 'n')
			runs = strtol(optarg, NULL, 10);
		if (option == 'o')
			options = optarg;
	}
	open_queue();
	for (int i = optind; i < argc; i++) {
		cl_program program = create(argv[i]);

		build(program);
		run(from_binary ? reload(program) : program);
		if (waits && !fflush(stdout) && getchar() != EOF)
			run(program);
	}
	return EXIT_SUCCESS;
}
