// SPDX-License-Identifier: MIT
/* Memory that other processes reach, by an IPC handle or by a descriptor. */
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include "fixture.h"

#define DEVICE_DESC(...) DESC(device_mem_alloc, DEVICE_MEM_ALLOC, __VA_ARGS__)

/* Pooled, with pages of its own, and in huge pages. */
static const size_t sizes[] = { 12, 40004, 3 << 20 };

static int *allocate(struct rig *rig, size_t size, const void *next)
{
	void *memory;

	CHECK(zeMemAllocDevice(rig->context, DEVICE_DESC(.pNext = next), size, 0, rig->device,
			       &memory));
	return memory;
}

static ze_ipc_mem_handle_t handle_of(struct rig *rig, const void *memory)
{
	ze_ipc_mem_handle_t handle;

	CHECK(zeMemGetIpcHandle(rig->context, memory, &handle));
	return handle;
}

static ze_result_t open_handle(struct rig *rig, ze_ipc_mem_handle_t handle, int **memory)
{
	return zeMemOpenIpcHandle(rig->context, rig->device, handle, 0, (void **)memory);
}

/* Offers memory of each size, and exits with 0 if the peer then adds 1 to its last int. */
static void export_all(int socket)
{
	struct rig rig;
	char done;

	/* So that nothing can be had by tracing this process, or from /proc. */
	setenv("HALTER_LOG", "off", 1);
	prctl(PR_SET_DUMPABLE, 0);
	rig_open(&rig);
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		int *last = allocate(&rig, sizes[i], NULL) + sizes[i] / sizeof(int) - 1;
		ze_ipc_mem_handle_t handle;

		*last = 41;
		handle = handle_of(&rig, last);
		if (write(socket, &handle, sizeof(handle)) < 0 || read(socket, &done, 1) != 1 ||
		    *last != 42)
			_exit(1);
	}
	rig_close(&rig);
	prctl(PR_SET_DUMPABLE, 1);
	_exit(0);
}

TEST(another_process_needs_only_the_bytes_of_the_handle)
{
	ze_ipc_mem_handle_t handle;
	int ends[2], status, *memory;
	ze_kernel_handle_t kernel;
	struct rig rig;
	pid_t exporter;

	ASSERT_EQ(0, socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends));
	exporter = fork();
	if (!exporter) {
		close(ends[0]);
		export_all(ends[1]);
	}
	close(ends[1]);
	rig_open(&rig);
	kernel = rig_kernel(&rig, "base", "add");
	SET_ARG(kernel, 1, 1);
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		size_t size;

		ASSERT_EQ(sizeof(handle), read(ends[0], &handle, sizeof(handle)));
		CHECK(open_handle(&rig, handle, &memory));
		CHECK(zeMemGetAddressRange(rig.context, memory, NULL, &size));
		ASSERT_EQ(sizes[i], size);
		memory += size / sizeof(int) - 1;
		SET_ARG(kernel, 0, memory);
		rig_run(&rig, kernel, 1);
		ASSERT_EQ(1, write(ends[0], "", 1));
	}
	ASSERT_EQ(exporter, waitpid(exporter, &status, 0));
	EXPECT_EQ(0, status);
	EXPECT_EQ(42, *memory);
	EXPECT_EQ(ZE_RESULT_ERROR_INVALID_ARGUMENT, open_handle(&rig, handle, &memory));
	EXPECT_TRUE(rig_explained(&rig, "is gone"));
	rig_close(&rig);
}

TEST_F(ze, an_import_outlives_the_free_and_sees_no_later_allocation)
{
	struct rig *rig = &self->rig;
	int *memory = allocate(rig, sizeof(int), NULL), *imported, *later;
	ze_ipc_mem_handle_t handle = handle_of(rig, memory);

	CHECK(open_handle(rig, handle, &imported));
	EXPECT_NE(memory, imported);
	*memory = 7;
	CHECK(zeMemPutIpcHandle(rig->context, handle));
	CHECK(zeMemFree(rig->context, memory));
	later = allocate(rig, sizeof(int), NULL);
	ASSERT_EQ(memory, later);
	*later = 8;
	EXPECT_EQ(7, *imported);
	EXPECT_REFUSED(INVALID_ARGUMENT, "is gone", open_handle(rig, handle, &memory));
	EXPECT_REFUSED(INVALID_ARGUMENT, "does not come from",
		       zeMemCloseIpcHandle(rig->context, later));
	CHECK(zeMemCloseIpcHandle(rig->context, imported));
}

TEST_F(ze, an_application_may_carry_the_descriptor_itself)
{
	int *memory = allocate(&self->rig, sizeof(int), NULL), *imported, fd;
	ze_ipc_mem_handle_t handle = handle_of(&self->rig, memory);

	*memory = 7;
	memcpy(&fd, handle.data, sizeof(fd));
	fd = dup(fd);
	memcpy(handle.data, &fd, sizeof(fd));
	CHECK(zeMemFree(self->rig.context, memory));
	CHECK(open_handle(&self->rig, handle, &imported));
	EXPECT_EQ(0, close(fd));
	EXPECT_EQ(7, *imported);
}

TEST_F(ze, the_first_export_loses_no_outstanding_write)
{
	const size_t size = 8 << 20;
	ze_command_list_handle_t list = rig_immediate(&self->rig, 0);
	int *memory = allocate(&self->rig, size, NULL), *imported;

	CHECK(zeCommandListAppendMemoryFill(list, memory, "\x01", 1, size, NULL, 0, NULL));
	CHECK(open_handle(&self->rig, handle_of(&self->rig, memory), &imported));
	CHECK(zeCommandListHostSynchronize(list, FOREVER));
	EXPECT_EQ(NULL, memchr(imported, 0, size));
}

TEST_F(ze, the_first_export_preempts_a_kernel_that_only_the_importer_ends)
{
	ze_kernel_handle_t kernel = rig_kernel(&self->rig, "commands", "tally");
	ze_command_list_handle_t list = rig_immediate(&self->rig, 0);
	int *words = allocate(&self->rig, 8 << 20, NULL), *imported;

	memset(words, 0, 3 * sizeof(int));
	SET_ARG(kernel, 0, words);
	CHECK(zeCommandListAppendLaunchKernel(list, kernel, GROUPS(1, 1, 1), NULL, 0, NULL));
	while (!__atomic_load_n(&words[1], __ATOMIC_RELAXED))
		usleep(100);
	CHECK(open_handle(&self->rig, handle_of(&self->rig, words), &imported));
	__atomic_store_n(&imported[0], 1, __ATOMIC_RELAXED);
	CHECK(zeCommandListHostSynchronize(list, FOREVER));
	EXPECT_EQ(imported[2], imported[1]);
}

TEST_F(ze, the_first_export_does_not_wait_for_work_that_the_importer_will_release)
{
	ze_command_list_handle_t list = rig_immediate(&self->rig, 0);
	int *memory = allocate(&self->rig, sizeof(int), NULL), *imported;
	ze_event_handle_t gate = rig_event(&self->rig);

	CHECK(zeCommandListAppendMemoryFill(list, memory, &(int){ 7 }, 4, 4, NULL, 1, &gate));
	CHECK(open_handle(&self->rig, handle_of(&self->rig, memory), &imported));
	CHECK(zeEventHostSignal(gate));
	CHECK(zeCommandListHostSynchronize(list, FOREVER));
	EXPECT_EQ(7, *imported);
}

TEST_F(ze, bad_handles_are_refused)
{
	struct rig *rig = &self->rig;
	int *memory = allocate(rig, sizeof(int), NULL);
	ze_ipc_mem_handle_t handle = handle_of(rig, memory);

	handle.data[sizeof(handle.data) - 1] ^= 1;
	EXPECT_REFUSED(INVALID_ARGUMENT, "is gone", open_handle(rig, handle, &memory));
	EXPECT_REFUSED(INVALID_ARGUMENT, "not Halter's",
		       open_handle(rig, (ze_ipc_mem_handle_t){}, &memory));
	EXPECT_REFUSED(INVALID_ARGUMENT, "in no allocation",
		       zeMemGetIpcHandle(rig->context, &handle, &handle));
	EXPECT_REFUSED(INVALID_ARGUMENT, "shared memory needs",
		       zeMemGetIpcHandle(rig->context, rig_memory(rig, 8), &handle));
}

static ze_external_memory_type_flags_t best_type(void)
{
	return rig_has_module() ? ZE_EXTERNAL_MEMORY_TYPE_FLAG_DMA_BUF :
				  ZE_EXTERNAL_MEMORY_TYPE_FLAG_OPAQUE_FD;
}

static ze_result_t import(struct rig *rig, int fd, size_t size, int **memory)
{
	const ze_external_memory_import_fd_t source = {
		.stype = ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMPORT_FD,
		.flags = best_type(),
		.fd = fd,
	};

	return zeMemAllocDevice(rig->context, DEVICE_DESC(.pNext = &source), size, 0, rig->device,
				(void **)memory);
}

TEST_F(ze, an_exported_descriptor_can_be_mapped_and_imported)
{
	struct dma_buf_sync sync = { DMA_BUF_SYNC_START | DMA_BUF_SYNC_READ };
	ze_external_memory_export_fd_t answer = {
		.stype = ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_EXPORT_FD,
		.flags = best_type(),
	};
	ze_memory_allocation_properties_t properties = {
		.stype = ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES,
		.pNext = &answer,
	};
	int *memory, *mapped, *imported;

	memory = allocate(
		&self->rig, sizes[1],
		DESC(external_memory_export, EXTERNAL_MEMORY_EXPORT, .flags = best_type()));
	CHECK(zeMemGetAllocProperties(self->rig.context, memory, &properties, NULL));
	EXPECT_EQ(rig_has_module(), !ioctl(answer.fd, DMA_BUF_IOCTL_SYNC, &sync));
	mapped = mmap(NULL, sizes[1], PROT_READ, MAP_SHARED, answer.fd, 0);
	ASSERT_NE(MAP_FAILED, mapped);
	CHECK(import(&self->rig, answer.fd, sizes[1], &imported));
	EXPECT_REFUSED(INVALID_ARGUMENT, "has less memory",
		       import(&self->rig, answer.fd, 2 * sizes[1], &memory));
	EXPECT_EQ(0, close(answer.fd));
	imported[1] = 7;
	EXPECT_EQ(7, memory[1]);
	EXPECT_EQ(7, mapped[1]);
}

TEST_F(ze, bad_descriptors_and_types_are_refused)
{
	const ze_external_memory_export_desc_t *desc =
		DESC(external_memory_export, EXTERNAL_MEMORY_EXPORT,
		     .flags = ZE_EXTERNAL_MEMORY_TYPE_FLAG_D3D12_HEAP);
	int read_only = open("/proc/self/exe", O_RDONLY), *memory;

	EXPECT_REFUSED(INVALID_ARGUMENT, "mapped for writing", import(&self->rig, -1, 8, &memory));
	EXPECT_REFUSED(INVALID_ARGUMENT, "mapped for writing",
		       import(&self->rig, read_only, 8, &memory));
	EXPECT_REFUSED(UNSUPPORTED_ENUMERATION, "types of external memory",
		       zeMemAllocDevice(self->rig.context, DEVICE_DESC(.pNext = desc), 8, 0,
					self->rig.device, (void **)&memory));
}

TEST_HARNESS_MAIN
