// SPDX-License-Identifier: MIT
#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum kind {
	HEAP,
	MEMORY,
	MODULE,
	KERNEL,
	QUEUE,
	LIST,
	FENCE,
	POOL,
	EVENT
};

struct rig_object {
	struct rig_object *next;
	enum kind kind;
	void *handle;
};

static int log_fd = -1;

static void require(bool condition, const char *what)
{
	if (condition)
		return;
	fprintf(stderr, "# %s: %s\n", what, strerror(errno));
	abort();
}

void check_result(ze_result_t result, const char *call, const char *file, int line)
{
	if (result == ZE_RESULT_SUCCESS)
		return;
	fprintf(stderr, "# %s:%d: %s gave %#x\n%s", file, line, call, result, rig_log());
	abort();
}

static void *own(struct rig *rig, enum kind kind, void *handle)
{
	struct rig_object *object = malloc(sizeof(*object));

	require(object, "malloc");
	*object = (struct rig_object){ .next = rig->objects, .kind = kind, .handle = handle };
	rig->objects = object;
	return handle;
}

void rig_disown(struct rig *rig, const void *handle)
{
	for (struct rig_object *object = rig->objects; object; object = object->next)
		if (object->handle == handle)
			object->handle = NULL;
}

static ze_result_t destroy(struct rig *rig, enum kind kind, void *handle)
{
	switch (kind) {
	case MEMORY:
		return zeMemFree(rig->context, handle);
	case MODULE:
		return zeModuleDestroy(handle);
	case KERNEL:
		return zeKernelDestroy(handle);
	case QUEUE:
		return zeCommandQueueDestroy(handle);
	case LIST:
		return zeCommandListDestroy(handle);
	case FENCE:
		return zeFenceDestroy(handle);
	case POOL:
		return zeEventPoolDestroy(handle);
	case EVENT:
		return zeEventDestroy(handle);
	default:
		free(handle);
		return ZE_RESULT_SUCCESS;
	}
}

static void capture_log(void)
{
	char path[64];

	if (getenv("HALTER_LOG"))
		return;
	log_fd = memfd_create("log", MFD_CLOEXEC);
	require(log_fd >= 0, "memfd_create");
	snprintf(path, sizeof(path), "/proc/%d/fd/%d", getpid(), log_fd);
	setenv("HALTER_LOG", path, 1);
}

void rig_open(struct rig *rig)
{
	uint32_t count = 1;

	*rig = (struct rig){};
	capture_log();
	CHECK(zeInit(0));
	CHECK(zeDriverGet(&count, &rig->driver));
	CHECK(zeDeviceGet(rig->driver, &count, &rig->device));
	CHECK(zeContextCreate(rig->driver, DESC(context, CONTEXT), &rig->context));
}

void rig_close(struct rig *rig)
{
	while (rig->objects) {
		struct rig_object *object = rig->objects;

		rig->objects = object->next;
		if (object->handle)
			CHECK(destroy(rig, object->kind, object->handle));
		free(object);
	}
	CHECK(zeContextDestroy(rig->context));
}

bool rig_has_module(void)
{
	return !strcmp(getenv("HALTER_DEVICE") ?: "", "module");
}

void *rig_memory(struct rig *rig, size_t size)
{
	void *memory;

	CHECK(zeMemAllocShared(rig->context, DESC(device_mem_alloc, DEVICE_MEM_ALLOC),
			       DESC(host_mem_alloc, HOST_MEM_ALLOC), size, 0, rig->device,
			       &memory));
	return own(rig, MEMORY, memset(memory, 0, size));
}

/* Returns the file's bytes and a NUL. */
static char *read_all(int fd, size_t *size)
{
	off_t length = lseek(fd, 0, SEEK_END);
	char *bytes = length < 0 ? NULL : calloc(1, length + 1);

	require(bytes && pread(fd, bytes, length, 0) == length, "read");
	*size = length;
	return bytes;
}

const uint8_t *rig_spirv(struct rig *rig, const char *name, size_t *size)
{
	char *program = realpath("/proc/self/exe", NULL);
	char path[PATH_MAX];
	char *bytes;
	int fd;

	require(program, "realpath");
	*strrchr(program, '/') = '\0';
	snprintf(path, sizeof(path), "%s/%s.spv", program, name);
	free(program);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	require(fd >= 0, path);
	bytes = read_all(fd, size);
	close(fd);
	return own(rig, HEAP, bytes);
}

ze_module_handle_t rig_module_with(struct rig *rig, const ze_module_desc_t *desc)
{
	ze_module_build_log_handle_t log = NULL;
	ze_module_handle_t module;
	ze_result_t built = zeModuleCreate(rig->context, rig->device, desc, &module, &log);

	if (built && log) {
		char text[4096];
		size_t size = sizeof(text);

		CHECK(zeModuleBuildLogGetString(log, &size, text));
		fprintf(stderr, "%s\n", text);
	}
	CHECK(built);
	CHECK(zeModuleBuildLogDestroy(log));
	return own(rig, MODULE, module);
}

ze_module_handle_t rig_module(struct rig *rig, const char *name)
{
	ze_module_desc_t *desc = DESC(module, MODULE, .format = ZE_MODULE_FORMAT_IL_SPIRV);

	desc->pInputModule = rig_spirv(rig, name, &desc->inputSize);
	return rig_module_with(rig, desc);
}

ze_kernel_handle_t rig_kernel_of(struct rig *rig, ze_module_handle_t module, const char *name)
{
	ze_kernel_handle_t kernel;

	CHECK(zeKernelCreate(module, DESC(kernel, KERNEL, .pKernelName = name), &kernel));
	return own(rig, KERNEL, kernel);
}

ze_kernel_handle_t rig_kernel(struct rig *rig, const char *module, const char *name)
{
	return rig_kernel_of(rig, rig_module(rig, module), name);
}

#define QUEUE_DESC(...) \
	DESC(command_queue, COMMAND_QUEUE, .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS, __VA_ARGS__)

ze_command_queue_handle_t rig_queue(struct rig *rig)
{
	ze_command_queue_handle_t queue;

	CHECK(zeCommandQueueCreate(rig->context, rig->device, QUEUE_DESC(), &queue));
	return own(rig, QUEUE, queue);
}

ze_command_list_handle_t rig_list(struct rig *rig, ze_command_list_flags_t flags)
{
	ze_command_list_handle_t list;

	CHECK(zeCommandListCreate(rig->context, rig->device,
				  DESC(command_list, COMMAND_LIST, .flags = flags), &list));
	return own(rig, LIST, list);
}

ze_command_list_handle_t rig_mutable_list(struct rig *rig)
{
	const void *next = DESC(mutable_command_list_exp, MUTABLE_COMMAND_LIST_EXP);
	ze_command_list_handle_t list;

	CHECK(zeCommandListCreate(rig->context, rig->device,
				  DESC(command_list, COMMAND_LIST, .pNext = next), &list));
	return own(rig, LIST, list);
}

ze_command_list_handle_t rig_immediate(struct rig *rig, ze_command_queue_flags_t flags)
{
	ze_command_list_handle_t list;

	CHECK(zeCommandListCreateImmediate(rig->context, rig->device, QUEUE_DESC(.flags = flags),
					   &list));
	return own(rig, LIST, list);
}

ze_fence_handle_t rig_fence(struct rig *rig, ze_command_queue_handle_t queue)
{
	ze_fence_handle_t fence;

	CHECK(zeFenceCreate(queue, DESC(fence, FENCE), &fence));
	return own(rig, FENCE, fence);
}

ze_event_pool_handle_t rig_pool(struct rig *rig, uint32_t count, ze_event_pool_flags_t flags)
{
	ze_event_pool_handle_t pool;

	flags |= ZE_EVENT_POOL_FLAG_HOST_VISIBLE;
	CHECK(zeEventPoolCreate(rig->context,
				DESC(event_pool, EVENT_POOL, .flags = flags, .count = count), 0,
				NULL, &pool));
	return own(rig, POOL, pool);
}

ze_event_handle_t rig_event_of(struct rig *rig, ze_event_pool_handle_t pool, uint32_t index)
{
	ze_event_handle_t event;

	CHECK(zeEventCreate(pool, DESC(event, EVENT, .index = index), &event));
	return own(rig, EVENT, event);
}

ze_event_handle_t rig_event(struct rig *rig)
{
	return rig_event_of(rig, rig_pool(rig, 1, 0), 0);
}

void rig_submit(ze_command_queue_handle_t queue, ze_command_list_handle_t list)
{
	CHECK(zeCommandListClose(list));
	CHECK(zeCommandQueueExecuteCommandLists(queue, 1, &list, NULL));
}

void rig_run(struct rig *rig, ze_kernel_handle_t kernel, uint32_t groups)
{
	ze_command_list_handle_t list = rig_immediate(rig, 0);

	CHECK(zeCommandListAppendLaunchKernel(list, kernel, GROUPS(groups, 1, 1), NULL, 0, NULL));
	CHECK(zeCommandListHostSynchronize(list, FOREVER));
}

const char *rig_log(void)
{
	static char *text;
	size_t size;

	if (log_fd < 0)
		return "";
	free(text);
	text = read_all(log_fd, &size);
	return text;
}

static bool has(const char *whole, const char *text)
{
	if (strstr(whole, text))
		return true;
	fprintf(stderr, "# \"%s\" is not in:\n%s\n", text, whole);
	return false;
}

bool rig_heard(const char *text)
{
	return has(rig_log(), text);
}

void rig_await(const char *text)
{
	while (!strstr(rig_log(), text))
		usleep(1000);
}

bool rig_explained(struct rig *rig, const char *text)
{
	const char *cause;

	CHECK(zeDriverGetLastErrorDescription(rig->driver, &cause));
	return has(cause, text);
}
