// SPDX-License-Identifier: MIT
/*
 * A Level Zero program with a deadlock, for Halter to explain:
 *
 *	halter run -- build/samples/deadlock
 *
 * One list fills a buffer and another copies it out. The first fill waits for a copy to free the
 * buffer, but the first copy waits for that fill. With the argument "fixed", the first fill does not
 * wait.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <level_zero/ze_api.h>

#define SIZE 4096

#define CHECK(call) check(call, #call)

static ze_context_handle_t context;
static ze_device_handle_t device;
static ze_event_pool_handle_t pool;

static void check(ze_result_t result, const char *call)
{
	if (result == ZE_RESULT_SUCCESS)
		return;
	fprintf(stderr, "%.*s failed with %#x\n", (int)strcspn(call, "("), call, result);
	exit(EXIT_FAILURE);
}

static void open_device(void)
{
	const ze_context_desc_t context_desc = { .stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC };
	const ze_event_pool_desc_t pool_desc = {
		.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
		.flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
		.count = 2,
	};
	ze_driver_handle_t driver;
	uint32_t count = 1;

	CHECK(zeInit(0));
	CHECK(zeDriverGet(&count, &driver));
	CHECK(zeDeviceGet(driver, &count, &device));
	CHECK(zeContextCreate(driver, &context_desc, &context));
	CHECK(zeEventPoolCreate(context, &pool_desc, 0, NULL, &pool));
}

static ze_command_list_handle_t make_list(void)
{
	const ze_command_queue_desc_t desc = {
		.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
		.mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS,
	};
	ze_command_list_handle_t list;

	CHECK(zeCommandListCreateImmediate(context, device, &desc, &list));
	return list;
}

static ze_event_handle_t make_event(uint32_t index)
{
	const ze_event_desc_t desc = { .stype = ZE_STRUCTURE_TYPE_EVENT_DESC, .index = index };
	ze_event_handle_t event;

	CHECK(zeEventCreate(pool, &desc, &event));
	return event;
}

static char *make_buffer(void)
{
	const ze_host_mem_alloc_desc_t desc = { .stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC };
	void *buffer;

	CHECK(zeMemAllocHost(context, &desc, SIZE, 0, &buffer));
	return buffer;
}

int main(int argc, char **argv)
{
	const uint32_t waits = argc > 1 && !strcmp(argv[1], "fixed") ? 0 : 1;
	ze_command_list_handle_t producer, consumer;
	ze_event_handle_t full, empty;
	char *buffer, *result;

	open_device();
	producer = make_list();
	consumer = make_list();
	full = make_event(0);
	empty = make_event(1);
	buffer = make_buffer();
	result = make_buffer();

	CHECK(zeCommandListAppendMemoryFill(producer, buffer, "x", 1, SIZE, full, waits, &empty));
	CHECK(zeCommandListAppendMemoryCopy(consumer, result, buffer, SIZE, empty, 1, &full));
	CHECK(zeEventHostSynchronize(empty, UINT64_MAX));
	printf("copied %.8s...\n", result);
	return EXIT_SUCCESS;
}
