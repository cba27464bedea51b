// SPDX-License-Identifier: MIT
/* The traps that halter-cc never lets a kernel raise, from code that stands in for one. */
#include "kselftest_harness.h"

#include "core/trap.h"
#include "core/util.h"
#include "native.h"

static void *host, *guest;

CORE_UNSANITIZED static void escape(void *catcher)
{
	core_context_switch(&guest, host);
}

CORE_UNSANITIZED static void overflow(void *unused)
{
	native_overflow_stack();
}

CORE_UNSANITIZED static void divide_by_zero(void *unused)
{
	native_divide_by_zero();
}

CORE_UNSANITIZED static void trap(void *unused)
{
	__builtin_trap();
}

static enum core_trap_kind caught(core_context_fn *code)
{
	struct core_catcher *catcher = calloc(1, sizeof(*catcher));

	if (core_guarded_map(&catcher->stack, MIB, CORE_PAGE) || core_traps_adopt_thread())
		abort();
	catcher->escape = escape;
	core_catcher_add(catcher);
	core_traps_arm();
	core_context_switch(&host, core_context_make(catcher->stack.start + MIB, code, NULL));
	return catcher->trap.kind;
}

TEST(f1_a_stack_that_overflows)
{
	EXPECT_EQ(CORE_TRAP_STACK, caught(overflow));
	EXPECT_EQ(CORE_TRAP_STACK, caught(overflow));
}

TEST(f1_arithmetic)
{
	if (!NATIVE_DIVISION_TRAPS)
		SKIP(return, "no division traps on this processor");
	EXPECT_EQ(CORE_TRAP_ARITHMETIC, caught(divide_by_zero));
}

TEST(f1_the_compilers_trap)
{
	EXPECT_EQ(CORE_TRAP_INSTRUCTION, caught(trap));
}

TEST_HARNESS_MAIN
