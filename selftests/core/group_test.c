// SPDX-License-Identifier: MIT
#include "kselftest_harness.h"

#include "compiler/abi.h"
#include "core/group.h"

TEST(every_choice_is_allowed)
{
	for (uint64_t x = 1; x < 1100; x++) {
		for (uint64_t y = 1; y < 40; y += 3) {
			uint64_t global[3] = { x, y, 1 + x % 7 }, local[3];

			core_choose_local_size(global, 1 + x % 5, local);
			for (int d = 0; d < 3; d++)
				ASSERT_EQ(0, global[d] % local[d]);
			ASSERT_LE(local[0] * local[1] * local[2], HALTER_MAX_GROUP_SIZE);
			if (x % HALTER_ROW_MULTIPLE == 0)
				ASSERT_EQ(0, local[0] % HALTER_ROW_MULTIPLE);
		}
	}
}

TEST(every_unit_gets_work)
{
	uint64_t local[3];

	core_choose_local_size((uint64_t[]){ 1024, 1, 1 }, 64, local);
	EXPECT_EQ(16, local[0]);
	core_choose_local_size((uint64_t[]){ 1 << 20, 1, 1 }, 64, local);
	EXPECT_EQ(256, local[0]);
}

TEST_HARNESS_MAIN
