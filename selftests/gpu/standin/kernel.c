// SPDX-License-Identifier: MIT
/* Code, streams and launches. A launch is a thread. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "compiler/abi.h"
#include "gpu/act.h"
#include "standin.h"

#define MAX_STREAMS 64

/* It is the link, the image, the module and the function. Unlimited, a kernel takes all it can. */
struct code {
	uintptr_t registers;
	unsigned int shared_bytes;
};

struct launch {
	const uint32_t *stop;
	uint64_t first_group[3];
	struct halter_dispatch dispatch;
	struct {
		uint32_t *out;
		uint32_t what, n;
	} args;
	uint64_t grid[3], blocks;
	atomic_bool *is_running;
};

static atomic_bool streams[MAX_STREAMS];
static atomic_int stream_count;

static void *copy_of(const void *bytes, size_t size)
{
	void *copy = malloc(size);

	if (!copy)
		abort();
	return memcpy(copy, bytes, size);
}

int cuLinkCreate_v2(unsigned int count, enum cuda_jit_option *options, uintptr_t *values,
		    void **link)
{
	struct code code = { .registers = 255, .shared_bytes = BLOCK_SHARED_BYTES };

	for (unsigned int i = 0; i < count; i++)
		if (options[i] == CUDA_JIT_MAX_REGISTERS)
			code.registers = values[i];
	if (admit())
		return admit();
	*link = copy_of(&code, sizeof(code));
	return 0;
}

int cuLinkAddData_v2(void *link, int type, const void *data, size_t size, const char *name,
		     unsigned int count, enum cuda_jit_option *options, uintptr_t *values)
{
	return type == CUDA_INPUT_PTX && strstr(data, ".entry " HALTER_GPU_SYMBOL) ? admit() :
										     INVALID_PTX;
}

int cuLinkComplete(void *link, void **image, size_t *size)
{
	*image = link;
	*size = sizeof(struct code);
	return admit();
}

int cuLinkDestroy(void *link)
{
	free(link);
	return 0;
}

int cuModuleLoadData(void **module, const void *image)
{
	int result = admit_when_idle();

	if (!result)
		*module = copy_of(image, sizeof(struct code));
	return result;
}

int cuModuleUnload(void *module)
{
	int result = admit_when_idle();

	free(module);
	return result;
}

int cuModuleGetFunction(void **function, void *module, const char *name)
{
	*function = module;
	return admit();
}

int cuFuncSetAttribute(void *function, int attribute, int value)
{
	if (attribute != CUDA_MAX_DYNAMIC_SHARED_BYTES || value > MOST_SHARED_BYTES)
		return CUDA_INVALID_VALUE;
	((struct code *)function)->shared_bytes = value;
	return admit();
}

int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, void *function, int threads,
						size_t shared_bytes)
{
	*blocks = BLOCKS_PER_PROCESSOR;
	return admit();
}

int cuStreamCreate(void **stream, unsigned int flags)
{
	*stream = &streams[stream_count++];
	return admit();
}

int cuStreamQuery(void *stream)
{
	return *(atomic_bool *)stream ? admit() ?: CUDA_NOT_READY : admit();
}

int cuStreamSynchronize(void *stream)
{
	int result;

	while ((result = cuStreamQuery(stream)) == CUDA_NOT_READY)
		usleep(10);
	return result;
}

static void mark_item(const struct launch *launch, uint64_t block, uint64_t item)
{
	const struct halter_dispatch *range = &launch->dispatch;
	uint64_t at = 0, stride = 1;
	uint32_t mark = launch->args.n, *word;

	for (unsigned int d = 0; d < 3; d++) {
		const uint64_t own = launch->first_group[d] + block % launch->grid[d];
		const uint64_t id = own * range->local_size[d] + item % range->local_size[d];

		mark += ACT_MARK_OF(d, own, range->group_count[d], id + range->global_offset[d],
				    range->global_size[d]);
		at += id * stride;
		stride *= range->global_size[d];
		block /= launch->grid[d];
		item /= range->local_size[d];
	}
	word = reach(launch->args.out + at, sizeof(*word));
	if (word)
		*word += mark;
	else
		sticky_result = ILLEGAL_ADDRESS;
}

static void mark(const struct launch *launch)
{
	const uint64_t *size = launch->dispatch.local_size;

	for (uint64_t block = 0; block < launch->blocks; block++)
		for (uint64_t item = 0; item < size[0] * size[1] * size[2]; item++)
			mark_item(launch, block, item);
}

static void take_time(const struct launch *launch, uint64_t ns)
{
	const volatile uint32_t *stop = reach(launch->stop, sizeof(*stop));

	for (uint64_t us = ns / 1000; us && !*stop; us -= us < 200 ? us : 200)
		usleep(us < 200 ? us : 200);
}

static void *run(void *data)
{
	struct launch *launch = data;
	const uint64_t waves = (launch->blocks - 1) / (PROCESSORS * BLOCKS_PER_PROCESSOR) + 1;
	atomic_bool *is_running = launch->is_running;

	if (launch->args.what == ACT_MARK)
		mark(launch);
	else if (launch->args.what == ACT_FAULT &&
		 launch->first_group[0] + launch->grid[0] > launch->args.n)
		sticky_result = ILLEGAL_ADDRESS;
	else if (launch->args.what != ACT_FAULT)
		take_time(launch,
			  launch->args.what == ACT_BUSY ? waves * launch->args.n : UINT64_MAX);
	free(launch);
	running_count--;
	*is_running = false;
	return NULL;
}

int cuLaunchKernel(void *function, unsigned int blocks_x, unsigned int blocks_y,
		   unsigned int blocks_z, unsigned int threads_x, unsigned int threads_y,
		   unsigned int threads_z, unsigned int shared_bytes, void *stream, void **params,
		   void **extra)
{
	const struct halter_gpu_launch *given = params[0];
	const unsigned int threads = threads_x * threads_y * threads_z;
	struct launch launch = { .stop = given->stop,
				 .dispatch = given->dispatch,
				 .grid = { blocks_x, blocks_y, blocks_z },
				 .blocks = (uint64_t)blocks_x * blocks_y * blocks_z,
				 .is_running = stream };
	int result = cuStreamSynchronize(stream);
	pthread_t thread;

	if (result || !launch.blocks || blocks_x > INT32_MAX || blocks_y > UINT16_MAX ||
	    blocks_z > UINT16_MAX || threads > BLOCK_THREADS || threads_z > BLOCK_DEPTH ||
	    shared_bytes > ((struct code *)function)->shared_bytes)
		return result ?: CUDA_INVALID_VALUE;
	if (threads * ((struct code *)function)->registers > BLOCK_REGISTERS)
		return OUT_OF_RESOURCES;
	memcpy(launch.first_group, given->first_group, sizeof(launch.first_group));
	memcpy(&launch.args, given->args, sizeof(launch.args));
	*launch.is_running = true;
	running_count++;
	if (pthread_create(&thread, NULL, run, copy_of(&launch, sizeof(launch))) ||
	    pthread_detach(thread))
		abort();
	return 0;
}
