// SPDX-License-Identifier: MIT
/*
 * Waits for a kernel in the application's own io_uring loop, draws its progress meanwhile, and
 * cancels it on Ctrl-C. The kernel finds the longest Collatz chain.
 *
 *	cc -D_GNU_SOURCE event_loop.c $(pkg-config --cflags --libs halter liburing) && ./a.out [WORK-GROUPS]
 */
#define CL_TARGET_OPENCL_VERSION 300

#include <errno.h>
#include <liburing.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <CL/cl.h>
#include <CL/cl_ext_halter.h>

#define GROUP_SIZE 64
#define DEFAULT_GROUPS 500000
#define BAR_WIDTH 40
#define TICK_NS 50000000

/* What the loop waits for. Each is a descriptor. */
enum source {
	KERNEL_ENDED,
	TICK,
	INTERRUPT,
	SOURCE_COUNT
};

struct loop {
	struct pollfd sources[SOURCE_COUNT];
	struct io_uring ring;
	bool has_ring;
};

static const char *program_text = "kernel void collatz(volatile global uint *longest)\n"
				  "{\n"
				  "	uint terms = 1;\n"
				  "\n"
				  "	for (ulong n = get_global_id(0); n > 1; terms++)\n"
				  "		n = n % 2 ? 3 * n + 1 : n / 2;\n"
				  "	if (terms > *longest)\n"
				  "		atomic_max(longest, terms);\n"
				  "}\n";

static void check(int status, const char *what)
{
	if (!status)
		return;
	fprintf(stderr, "event_loop: cannot %s: error %d\n", what, status);
	exit(EXIT_FAILURE);
}

static void draw_progress(cl_event event)
{
	cl_event_progress_halter progress;
	char bar[BAR_WIDTH + 1] = "";

	check(clGetEventInfo(event, CL_EVENT_PROGRESS_HALTER, sizeof(progress), &progress, NULL),
	      "read the progress");
	memset(bar, '#', BAR_WIDTH * progress.done / progress.total);
	printf("\r[%-*s] %lu of %lu work-groups", BAR_WIDTH, bar, progress.done, progress.total);
	fflush(stdout);
}

/* Asks for one completion, when the source is readable. */
static void watch(struct loop *loop, enum source source)
{
	struct io_uring_sqe *sqe;

	if (!loop->has_ring)
		return;
	sqe = io_uring_get_sqe(&loop->ring);
	io_uring_prep_poll_add(sqe, loop->sources[source].fd, POLLIN);
	io_uring_sqe_set_data64(sqe, source);
}

static enum source wait_in_ring(struct loop *loop)
{
	struct io_uring_cqe *cqe;
	enum source source;
	int err;

	io_uring_submit(&loop->ring);
	while ((err = io_uring_wait_cqe(&loop->ring, &cqe)))
		check(err == -EINTR ? 0 : err, "wait");
	check(cqe->res < 0 ? cqe->res : 0, "poll a descriptor");
	source = io_uring_cqe_get_data64(cqe);
	io_uring_cqe_seen(&loop->ring, cqe);
	return source;
}

/* Containers often forbid io_uring. The same descriptors serve poll() and epoll. */
static enum source wait_in_poll(struct loop *loop)
{
	enum source source = 0;

	while (poll(loop->sources, SOURCE_COUNT, -1) < 0)
		check(errno == EINTR ? 0 : -errno, "wait");
	while (!loop->sources[source].revents)
		source++;
	return source;
}

static void open_loop(struct loop *loop, cl_event event)
{
	const struct itimerspec ticks = { { 0, TICK_NS }, { 0, TICK_NS } };
	sigset_t interrupt;

	sigemptyset(&interrupt);
	sigaddset(&interrupt, SIGINT);
	sigprocmask(SIG_BLOCK, &interrupt, NULL);
	check(clCreateEventFdHALTER(event, &loop->sources[KERNEL_ENDED].fd), "get a descriptor");
	loop->sources[INTERRUPT].fd = signalfd(-1, &interrupt, SFD_CLOEXEC);
	loop->sources[TICK].fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
	check(timerfd_settime(loop->sources[TICK].fd, 0, &ticks, NULL), "start a timer");

	loop->has_ring = !io_uring_queue_init(SOURCE_COUNT, &loop->ring, 0);
	printf("Waiting in %s\n",
	       loop->has_ring ? "io_uring" : "poll(), since there is no io_uring");
	for (int i = 0; i < SOURCE_COUNT; i++) {
		loop->sources[i].events = POLLIN;
		watch(loop, i);
	}
}

static void close_loop(struct loop *loop)
{
	if (loop->has_ring)
		io_uring_queue_exit(&loop->ring);
	for (int i = 0; i < SOURCE_COUNT; i++)
		close(loop->sources[i].fd);
}

/* Returns the event's final status. */
static cl_int await(cl_event event)
{
	struct signalfd_siginfo scratch;
	struct loop loop;
	cl_int status;

	open_loop(&loop, event);
	for (;;) {
		enum source source = loop.has_ring ? wait_in_ring(&loop) : wait_in_poll(&loop);

		draw_progress(event);
		if (source == KERNEL_ENDED)
			break;
		if (source == INTERRUPT)
			check(clCancelCommandHALTER(event), "cancel");
		check(read(loop.sources[source].fd, &scratch, sizeof(scratch)) < 0, "read");
		watch(&loop, source);
	}
	close_loop(&loop);
	putchar('\n');
	check(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status,
			     NULL),
	      "read the status");
	return status;
}

static void search(cl_context context, cl_command_queue queue, cl_kernel kernel, size_t global)
{
	const size_t local = GROUP_SIZE;
	cl_uint longest = 0;
	cl_event event;
	cl_mem buffer;
	cl_int status;

	buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(longest), &longest, &status);
	check(status, "make a buffer");
	check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), "set an argument");
	check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, &event),
	      "launch");
	status = await(event);
	check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(longest), &longest, 0, NULL,
				  NULL),
	      "read the result");
	if (status == CL_COMMAND_CANCELED_HALTER) {
		printf("Cancelled. The longest chain so far has %u terms\n", longest);
	} else {
		check(status, "run the kernel");
		printf("The longest chain below %zu has %u terms\n", global, longest);
	}
	clReleaseEvent(event);
	clReleaseMemObject(buffer);
}

int main(int argc, char **argv)
{
	const long groups = argc > 1 ? strtol(argv[1], NULL, 10) : DEFAULT_GROUPS;
	cl_platform_id platform;
	cl_command_queue queue;
	cl_device_id device;
	cl_context context;
	cl_program program;
	cl_kernel kernel;
	cl_int status;

	if (groups < 1 || groups > INT32_MAX) {
		fprintf(stderr, "usage: event_loop [WORK-GROUPS], from 1 to %d\n", INT32_MAX);
		return EXIT_FAILURE;
	}
	check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
	check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
	context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
	check(status, "make a context");
	queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
	check(status, "make a queue");
	program = clCreateProgramWithSource(context, 1, &program_text, NULL, &status);
	check(status, "make a program");
	check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "build the program");
	kernel = clCreateKernel(program, "collatz", &status);
	check(status, "make a kernel");

	search(context, queue, kernel, groups * GROUP_SIZE);

	clReleaseKernel(kernel);
	clReleaseProgram(program);
	clReleaseCommandQueue(queue);
	clReleaseContext(context);
	return EXIT_SUCCESS;
}
