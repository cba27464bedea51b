// SPDX-License-Identifier: MIT
/* GEM objects, and dma-bufs to and from other clients and drivers. */

#include <fcntl.h>
#include <linux/udmabuf.h>
#include <sys/mman.h>
#include <xf86drm.h>

#include "glue.h"
#include "refuse.h"
#include "vgem.h"

#define SIZE 16384
#define LAST(address) (((volatile char *)(address))[SIZE - 1])

static void *map(int fd, uint64_t offset)
{
	return mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, offset);
}

static uint64_t memory_of(struct rig *owner)
{
	return rig_used(owner, HALTER_RESOURCE_MEMORY);
}

TEST_F(glue, bad_create_and_map)
{
	struct drm_halter_buffer_create args = { .size = SIZE };
	uint64_t before = memory_of(rig);
	int other = open(halter_device_node(rig->device), O_RDWR);

	REFUSES(BUFFER_CREATE, &args, args.size, 0, EINVAL);
	REFUSES(BUFFER_CREATE, &args, args.size, SIZE + 1, EINVAL);
	REFUSES(BUFFER_CREATE, &args, args.size, -(uint64_t)SIZE, ENOSPC);
	REFUSES(BUFFER_CREATE, &args, args.flags, 1, EINVAL);
	EXPECT_EQ(before, memory_of(rig));
	ASSERT_EQ(0, CALL(BUFFER_CREATE, &args));

	EXPECT_EQ(MAP_FAILED, map(other, args.map_offset));
	EXPECT_EQ(MAP_FAILED, mmap(NULL, SIZE, PROT_READ, MAP_PRIVATE, rig_fd, args.map_offset));
	EXPECT_EQ(MAP_FAILED, mmap(NULL, SIZE + 1, PROT_READ, MAP_SHARED, rig_fd, args.map_offset));
	EXPECT_NE(MAP_FAILED, map(rig_fd, args.map_offset));
}

TEST_F(glue, clients_share_a_buffer_that_outlives_its_creator)
{
	struct halter_device_buffer made, first, second;
	struct rig *creator = rig_join(rig);
	uint64_t before = memory_of(rig);
	int fd;

	MUST(halter_device_buffer_create(creator->device, SIZE - 1, &made));
	EXPECT_EQ(0, LAST(made.address));
	LAST(made.address) = 7;
	fd = halter_device_buffer_export(creator->device, &made);
	halter_device_buffer_destroy(creator->device, &made);
	rig_close(creator);

	ASSERT_EQ(0, halter_device_buffer_import(rig->device, fd, &first));
	ASSERT_EQ(0, halter_device_buffer_import(rig->device, fd, &second));
	close(fd);
	EXPECT_EQ(SIZE, first.size);
	halter_device_buffer_destroy(rig->device, &first);
	EXPECT_EQ(7, LAST(second.address));
	EXPECT_EQ(before + SIZE, memory_of(rig));
	halter_device_buffer_destroy(rig->device, &second);
	EXPECT_EQ(before, memory_of(rig));
}

TEST_F(glue, buffer_counts_against_the_cap_while_it_exists)
{
	struct halter_device_buffer buffer;
	struct rig *other = rig_join(rig);
	int fd;

	MUST(halter_device_cap_lower(rig->device, HALTER_RESOURCE_MEMORY, memory_of(rig) + SIZE));
	MUST(halter_device_cap_lower(other->device, HALTER_RESOURCE_MEMORY, memory_of(other)));
	ASSERT_EQ(0, halter_device_buffer_create(rig->device, SIZE, &buffer));
	fd = halter_device_buffer_export(rig->device, &buffer);
	halter_device_buffer_destroy(rig->device, &buffer);
	EXPECT_EQ(-ENOSPC, halter_device_buffer_create(rig->device, 1, &buffer));
	EXPECT_EQ(-ENOSPC, halter_device_buffer_import(other->device, fd, &buffer));

	close(fd);
	EXPECT_EQ(0, halter_device_buffer_create(rig->device, SIZE, &buffer));
	rig_close(other);
}

TEST_F(glue, no_buffer_can_pin_most_of_the_machine)
{
	struct drm_halter_buffer_create args = {
		.size = (sysconf(_SC_PHYS_PAGES) / 2 + 1) * getpagesize(),
	};

	EXPECT_EQ(-ENOSPC, CALL(BUFFER_CREATE, &args));
}

TEST_F(glue, forked_child_gets_neither_mapping_nor_export)
{
	struct halter_device_buffer buffer;
	pid_t child;

	MUST(halter_device_buffer_create(rig->device, SIZE, &buffer));
	child = fork();
	if (!child) {
		MUST(!msync(buffer.address, SIZE, MS_ASYNC));
		_exit(halter_device_buffer_export(rig->device, &buffer) != -EACCES);
	}
	EXPECT_TRUE(exits_cleanly(child));
}

TEST_F(glue, udmabuf_is_imported)
{
	struct udmabuf_create create = { .memfd = memfd_create("test", MFD_ALLOW_SEALING),
					 .size = SIZE };
	int udmabuf = open("/dev/udmabuf", O_RDWR);
	struct halter_device_buffer buffer;
	char byte;

	ASSERT_LE(0, udmabuf);
	MUST(ftruncate(create.memfd, SIZE));
	MUST(fcntl(create.memfd, F_ADD_SEALS, F_SEAL_SHRINK));
	EXPECT_EQ(-EINVAL, halter_device_buffer_import(rig->device, create.memfd, &buffer));
	ASSERT_EQ(0, halter_device_buffer_import(
			     rig->device, drmIoctl(udmabuf, UDMABUF_CREATE, &create), &buffer));

	LAST(buffer.address) = 5;
	ASSERT_EQ(1, pread(create.memfd, &byte, 1, SIZE - 1));
	EXPECT_EQ(5, byte);
	halter_device_buffer_destroy(rig->device, &buffer);
}

TEST_F(glue, vgem_buffer_is_imported_with_its_mode)
{
	struct halter_device_buffer buffer;
	int vgem = vgem_open(), fd;

	ASSERT_LE(0, vgem);
	fd = vgem_export(vgem, vgem_create(vgem, SIZE));
	LAST(map(fd, 0)) = 3;
	ASSERT_EQ(0, halter_device_buffer_import(rig->device, fd, &buffer));
	EXPECT_EQ(3, LAST(buffer.address));
	EXPECT_TRUE(buffer.writable);

	MUST(drmPrimeHandleToFD(vgem, vgem_create(vgem, SIZE), 0, &fd));
	ASSERT_EQ(0, halter_device_buffer_import(rig->device, fd, &buffer));
	EXPECT_EQ(0, LAST(buffer.address));
	EXPECT_FALSE(buffer.writable);
}

TEST_F(glue, vgem_imports_a_buffer)
{
	struct halter_device_buffer buffer;
	int vgem = vgem_open(), fd;
	uint32_t handle;

	ASSERT_LE(0, vgem);
	MUST(halter_device_buffer_create(rig->device, SIZE, &buffer));
	LAST(buffer.address) = 9;
	fd = halter_device_buffer_export(rig->device, &buffer);
	ASSERT_EQ(0, drmPrimeFDToHandle(vgem, fd, &handle));
	close(fd);
	halter_device_buffer_destroy(rig->device, &buffer);
	EXPECT_EQ(9, LAST(map(vgem_export(vgem, handle), 0)));
}

TEST_HARNESS_MAIN
