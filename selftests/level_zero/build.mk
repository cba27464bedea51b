# SPDX-License-Identifier: MIT
# Each NAME.cl and NAME.spvasm here becomes NAME.spv beside the tests, for rig_module().

TEST_CFLAGS_level_zero = -Iruntime/include -Iselftests/level_zero
# With debug sections, each call site in a report runs addr2line, which is slow under emulation.
TEST_LIBS_level_zero = -Wl,--strip-debug $(call level_zero_app_libs,../..)

LEVEL_ZERO_MODULES := $(patsubst %,$(O)/%.spv,\
	$(basename $(wildcard selftests/level_zero/*.cl selftests/level_zero/*.spvasm)))
TEST_PROGRAMS += $(LEVEL_ZERO_MODULES)

$(patsubst %.c,$(O)/%,$(wildcard selftests/level_zero/*_test.c)): | $(LEVEL_ZERO_MODULES)
$(O)/selftests/level_zero/module_test: | $(O)/selftests/compiler/kernels/constants.spv

# One program, linked in each way that an application may be, for link_test.sh.
ZE_LINK_loader_alone := -lze_loader
ZE_LINK_loader_first := -lze_loader -Wl,--no-as-needed -lhalter
ZE_LINK_halter_first := -Wl,--no-as-needed -lhalter -lze_loader
ZE_LINK_halter_alone := -lhalter
ZE_LINKED := $(addprefix $(O)/selftests/level_zero/linked_,\
	loader_alone loader_first halter_first halter_alone)

$(ZE_LINKED): $(O)/selftests/level_zero/linked_%: $(O)/selftests/level_zero/linked/linked.o | \
		$(O)/libhalter.so $(LEVEL_ZERO_MODULES)
	$(call say,LD)$(CC) $(SANITIZERS) $(LDFLAGS) -o $@ $< \
		-L$(O) -Wl,-rpath,'$$ORIGIN/../..' $(ZE_LINK_$*)

TEST_PROGRAMS += $(ZE_LINKED)

TEST_PROGRAMS += $(O)/samples/deadlock $(O)/selftests/level_zero/checker_row

$(O)/selftests/level_zero/checker_row: $(addprefix $(O)/selftests/level_zero/,\
		checker/row.o rows.o support.o) | $(O)/libhalter.so $(LEVEL_ZERO_MODULES)
	$(call say,LD)$(CC) $(SANITIZERS) $(LDFLAGS) -pthread -o $@ $^ $(TEST_LIBS_level_zero)

-include $(O)/selftests/level_zero/checker/row.d

# The model test on many more programs. A report takes longer if there are source lines to look up.
MODEL_PROGRAMS ?= 100000
$(O)/selftests/level_zero/model_stripped: $(O)/selftests/level_zero/model_test
	$(call say,STRIP)strip -o $@ $<

.PHONY: test-model-long
test-model-long: all $(O)/selftests/level_zero/model_stripped
	MODEL_PROGRAMS=$(MODEL_PROGRAMS) $(O)/halter run -- $(lastword $^)
