// SPDX-License-Identifier: MIT
/* How long pins keep what has been freed. */
#include "kselftest_harness.h"

#include "core/allocation.h"
#include "readable.h"

/* Returns the address, which can be read until the memory has gone. */
static char *create_and_free(struct core_heap *heap)
{
	const struct core_allocation_request request = { .heap = heap, .size = 100000 };
	struct core_allocation *allocation;
	char *address;

	if (core_allocation_create(&request, &allocation))
		abort();
	address = allocation->address;
	core_allocation_free(allocation);
	return address;
}

TEST(only_pins_from_before_a_free_keep_the_memory)
{
	struct core_heap heap = {};
	struct core_ref *pins[3];
	char *freed[2];

	pins[0] = core_heap_pin(&heap);
	freed[0] = create_and_free(&heap);
	pins[1] = core_heap_pin(&heap);
	freed[1] = create_and_free(&heap);
	pins[2] = core_heap_pin(&heap);
	EXPECT_EQ(NULL, core_allocation_find(freed[0]));

	core_ref_put(pins[1]);
	EXPECT_TRUE(is_readable(freed[0]) && is_readable(freed[1]));
	core_ref_put(pins[0]);
	EXPECT_FALSE(is_readable(freed[0]) || is_readable(freed[1]));
	core_ref_put(pins[2]);
	EXPECT_FALSE(is_readable(create_and_free(&heap)));
}

TEST(a_pin_may_outlive_its_heap)
{
	struct core_heap *heap = calloc(1, sizeof(*heap));
	struct core_ref *pin = core_heap_pin(heap);
	char *freed = create_and_free(heap);

	core_heap_clear(heap);
	free(heap);
	EXPECT_TRUE(is_readable(freed));
	core_ref_put(pin);
	EXPECT_FALSE(is_readable(freed));
}

TEST(a_long_chain_of_pins_ends_at_once)
{
	struct core_heap heap = {};
	const struct core_allocation_request request = { .heap = &heap, .size = 1 };
	struct core_ref *oldest = core_heap_pin(&heap);
	struct core_allocation *allocation;

	for (int i = 0; i < 200000; i++) {
		ASSERT_EQ(0, core_allocation_create(&request, &allocation));
		core_allocation_free(allocation);
		core_ref_put(core_heap_pin(&heap));
	}
	core_ref_put(oldest);
	EXPECT_EQ(NULL, heap.pin);
}

TEST_HARNESS_MAIN
