// SPDX-License-Identifier: MIT
/*
 * linked MODULE
 *
 * Uses only what every loader has. It stops an endless kernel at its limit, runs another, and asks
 * for what Halter lacks. Each result is printed.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include <level_zero/zes_api.h>
#include <level_zero/zet_api.h>

#include "support.h"

#define SHOW(call) printf("%s: %#x\n", #call, call)

static ze_driver_handle_t driver;
static ze_device_handle_t device;
static ze_context_handle_t context;
static ze_module_handle_t module;

void check_result(ze_result_t result, const char *call, const char *file, int line)
{
	if (result == ZE_RESULT_SUCCESS)
		return;
	printf("%s: %#x\n", call, result);
	exit(EXIT_FAILURE);
}

static void load(const char *path)
{
	static uint8_t bytes[1 << 16];
	ze_module_desc_t *desc = DESC(module, MODULE, .pInputModule = bytes);
	FILE *file = fopen(path, "rb");

	if (!file)
		abort();
	desc->inputSize = fread(bytes, 1, sizeof(bytes), file);
	fclose(file);
	CHECK(zeModuleCreate(context, device, desc, &module, NULL));
}

static ze_result_t run(ze_kernel_handle_t kernel)
{
	ze_command_queue_desc_t *desc =
		DESC(command_queue, COMMAND_QUEUE, .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS);
	ze_command_queue_handle_t queue;
	ze_command_list_handle_t list;

	CHECK(zeCommandQueueCreate(context, device, desc, &queue));
	CHECK(zeCommandListCreate(context, device, DESC(command_list, COMMAND_LIST), &list));
	CHECK(zeCommandListAppendLaunchKernel(list, kernel, GROUPS(1, 1, 1), NULL, 0, NULL));
	CHECK(zeCommandListClose(list));
	CHECK(zeCommandQueueExecuteCommandLists(queue, 1, &list, NULL));
	return zeCommandQueueSynchronize(queue, FOREVER);
}

static void run_kernels(void)
{
	ze_pfnKernelSetTimeoutHALTER_t set_timeout;
	ze_kernel_handle_t endless, count;
	int result = 0;

	CHECK(zeDriverGetExtensionFunctionAddress(driver, "zeKernelSetTimeoutHALTER",
						  (void **)&set_timeout));
	CHECK(zeKernelCreate(module, DESC(kernel, KERNEL, .pKernelName = "endless"), &endless));
	CHECK(set_timeout(endless, 1000000));
	SHOW(run(endless));

	CHECK(zeKernelCreate(module, DESC(kernel, KERNEL, .pKernelName = "count"), &count));
	SET_ARG(count, 0, &result);
	SHOW(run(count));
	printf("result: %d\n", result);
}

static void ask_for_the_absent(void)
{
	zes_device_properties_t properties = { .stype = ZES_STRUCTURE_TYPE_DEVICE_PROPERTIES };
	uint32_t count = 0;
	void *address = NULL;

	SHOW(zeVirtualMemReserve(context, &address, 65536, &address));
	SHOW(zeModuleGetFunctionPointer(module, "count", &address));
	SHOW(zetMetricGroupGet(device, &count, NULL));
	SHOW(zesDeviceGetProperties(device, &properties));
}

int main(int argc, char **argv)
{
	uint32_t count = 1;
	Dl_info info;

	if (argc != 2 || !dladdr(dlsym(RTLD_DEFAULT, "zeInit"), &info))
		return EXIT_FAILURE;
	printf("library: %s\n", info.dli_fname);
	CHECK(zeInit(ZE_INIT_FLAG_GPU_ONLY));
	CHECK(zeDriverGet(&count, &driver));
	CHECK(zeDeviceGet(driver, &count, &device));
	CHECK(zeContextCreate(driver, DESC(context, CONTEXT), &context));
	load(argv[1]);
	run_kernels();
	ask_for_the_absent();
	return EXIT_SUCCESS;
}
