// SPDX-License-Identifier: MIT
#include "kselftest_harness.h"

#include <sys/resource.h>

#include "core/arena.h"
#include "core/memory.h"
#include "core/util.h"
#include "readable.h"
#include "scratch.h"

static size_t count_mappings(void)
{
	size_t lines = 0;

	for (const char *c = scratch_read("/proc/self/maps"); *c; c++)
		lines += *c == '\n';
	return lines;
}

TEST(buffers_are_aligned_apart_and_within_the_margins)
{
	static const size_t sizes[] = { 1, 1, 128, 129, 4096, 32768, 32769, MIB, 2 * MIB, 5000001 };
	struct core_memory *memories[CORE_COUNT(sizes)];
	size_t arena_size;
	char *arena;

	ASSERT_TRUE(core_arena_range(&arena, &arena_size));
	for (size_t i = 0; i < CORE_COUNT(sizes); i++) {
		char *address;

		memories[i] = core_memory_alloc(sizes[i]);
		ASSERT_NE(NULL, memories[i]);
		address = memories[i]->address;
		EXPECT_EQ(sizes[i], memories[i]->size);
		EXPECT_EQ(0, (uintptr_t)address % 128);
		EXPECT_GE(address, arena + CORE_ARENA_MARGIN);
		EXPECT_LE(address + sizes[i], arena + arena_size - CORE_ARENA_MARGIN);
		memset(address, (int)i, sizes[i]);
	}
	for (size_t i = 0; i < CORE_COUNT(sizes); i++) {
		const unsigned char *address = memories[i]->address;

		EXPECT_EQ(i, address[0]);
		EXPECT_EQ(0, memcmp(address, address + 1, sizes[i] - 1));
		core_memory_free(memories[i]);
	}
}

static void check_guards(struct __test_metadata *_metadata)
{
	struct core_memory *first = core_memory_alloc(64 * KIB);
	struct core_memory *second = core_memory_alloc(64 * KIB);
	char *address;

	ASSERT_TRUE(first && second);
	address = first->address;
	EXPECT_TRUE(is_readable(address + 64 * KIB - 1));
	EXPECT_FALSE(is_readable(address + 64 * KIB));
	EXPECT_FALSE(is_readable((char *)second->address - 1));
	core_memory_free(first);
	EXPECT_FALSE(is_readable(address));
	core_memory_free(second);
}

TEST(a_freed_buffer_serves_the_next_of_its_size)
{
	struct core_memory *memory = core_memory_alloc(MIB), *other;
	char *address = memory->address;

	*address = 7;
	core_memory_free(memory);
	EXPECT_EQ(0, core_memory_bytes_from(address));
	other = core_memory_alloc(MIB - 1024);
	memory = core_memory_alloc(MIB);
	ASSERT_EQ(address, memory->address);
	EXPECT_EQ(7, *address);
	EXPECT_EQ(MIB, core_memory_bytes_from(address));
	EXPECT_FALSE(is_readable(address + MIB));
	core_memory_free(memory);
	core_memory_free(other);
}

TEST(guard_pages)
{
	check_guards(_metadata);
}

TEST(guard_pages_serve_under_an_address_limit)
{
	size_t size;
	char *arena;

	/* High enough for a sanitizer's shadow. */
	ASSERT_EQ(0, setrlimit(RLIMIT_AS, &(struct rlimit){ 1ull << 46, 1ull << 46 }));
	EXPECT_FALSE(core_arena_range(&arena, &size));
	check_guards(_metadata);
}

TEST(stacks_lie_outside)
{
	struct core_span span;
	size_t size;
	char *arena;

	ASSERT_TRUE(core_arena_range(&arena, &size));
	ASSERT_EQ(0, core_guarded_map(&span, 1, 2 * MIB));
	EXPECT_TRUE(span.start < arena || span.start >= arena + size);
	EXPECT_EQ(0, (uintptr_t)span.start % (2 * MIB));
	EXPECT_FALSE(is_readable(span.start - 1));
	EXPECT_FALSE(is_readable(span.start + CORE_PAGE));
	core_span_unmap(&span);
}

TEST(holes_merge)
{
	static const unsigned int order[] = { 1, 3, 2, 0 };
	struct core_span spans[5], whole;
	char *start;

	for (size_t i = 0; i < CORE_COUNT(spans); i++)
		ASSERT_EQ(0, core_arena_map(&spans[i], MIB, CORE_PAGE));
	start = spans[0].start;
	for (size_t i = 0; i < CORE_COUNT(order); i++)
		core_span_unmap(&spans[order[i]]);
	ASSERT_EQ(0, core_arena_map(&whole, 4 * MIB, CORE_PAGE));
	EXPECT_EQ(start, whole.start);
}

TEST(large_buffers_differ_in_their_low_bits)
{
	struct core_memory *a = core_memory_alloc(4 * MIB), *b = core_memory_alloc(4 * MIB);

	ASSERT_TRUE(a && b);
	EXPECT_NE((uintptr_t)a->address % CORE_PAGE, (uintptr_t)b->address % CORE_PAGE);
	core_memory_free(a);
	core_memory_free(b);
}

TEST(many_buffers_take_few_mappings)
{
	enum {
		COUNT = 100000
	};
	static struct core_memory *memories[COUNT];
	size_t before = count_mappings();

	for (size_t i = 0; i < COUNT; i++) {
		memories[i] = core_memory_alloc(i % 2 ? 40 * KIB : 1 + i % 3000);
		ASSERT_NE(NULL, memories[i]);
	}
	EXPECT_LT(count_mappings(), before + 20000);
	for (size_t i = 0; i < COUNT; i++)
		core_memory_free(memories[i]);
	EXPECT_LT(count_mappings(), before + 1000);
}

TEST(impossible_sizes)
{
	EXPECT_EQ(NULL, core_memory_alloc(0));
	EXPECT_EQ(NULL, core_memory_alloc(1ull << 50));
	EXPECT_EQ(NULL, core_memory_alloc(SIZE_MAX));
}

TEST_HARNESS_MAIN
