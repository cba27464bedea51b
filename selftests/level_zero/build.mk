# SPDX-License-Identifier: MIT
# Each NAME.cl and NAME.spvasm here becomes NAME.spv beside the tests, for rig_module().

TEST_CFLAGS_level_zero = -Iruntime/include -Iselftests/level_zero
TEST_LIBS_level_zero = $(call level_zero_app_libs,../..)

LEVEL_ZERO_MODULES := $(patsubst %,$(O)/%.spv,\
	$(basename $(wildcard selftests/level_zero/*.cl selftests/level_zero/*.spvasm)))
TEST_PROGRAMS += $(LEVEL_ZERO_MODULES)

$(patsubst %.c,$(O)/%,$(wildcard selftests/level_zero/*_test.c)): | $(LEVEL_ZERO_MODULES)
