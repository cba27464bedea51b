# SPDX-License-Identifier: MIT
# Each selftests/DIR/NAME_test.c or .cpp is a program; DIR's other C files are linked into each.
#
# selftests/DIR/build.mk may add to TEST_CFLAGS_DIR, TEST_OBJS_DIR and TEST_LIBS_DIR, and to
# TEST_PROGRAMS whatever else its tests need built.

HARNESS_DIR := $(LINUX_TOOLS)/tools/testing/selftests
TEST_DIRS := $(sort $(patsubst selftests/%/,%,$(dir $(wildcard selftests/*/*_test.*))))
# The harness defines a fixture's functions without prototypes.
TEST_CFLAGS = -I. -Iruntime -Iselftests -Iselftests/arch/$(MACHINE) -isystem $(HARNESS_DIR) \
	-pthread -Wno-missing-prototypes
TEST_PROGRAMS :=

TEST_CFLAGS_device = $(DEVICE_CFLAGS)
TEST_OBJS_device = $(DEVICE_OBJS)
TEST_LIBS_device = $(DEVICE_LIBS)

TEST_CFLAGS_core = $(RUNTIME_CFLAGS)
TEST_OBJS_core = $(O)/runtime/libcore.a
TEST_LIBS_core = $(CORE_LIBS)

define opencl_test_dir
TEST_CFLAGS_$(1) = $$(OPENCL_APP_CFLAGS) -Iselftests/opencl
TEST_OBJS_$(1) = $$(O)/selftests/opencl/support.o
TEST_LIBS_$(1) = $$(call opencl_app_libs,../..)
endef
$(foreach dir,opencl builtins compiler promises,$(eval $(call opencl_test_dir,$(dir))))

-include $(wildcard selftests/*/build.mk)

# The harness leaves each case by _exit(), which LeakSanitizer does not see.
ifneq ($(findstring address,$(SANITIZE)),)
ASAN_OBJS := $(O)/selftests/leak_check.o $(O)/selftests/quiet_fork.o
ASAN_LIBS := -Wl,--wrap=_exit
endif

# The harness's macros take long to instrument and optimise, and no time to run.
$(O)/selftests/%_test.o: private CFLAGS += $(if $(SANITIZE),-O0)

# test_flags,PATH: the flags for a source in or below selftests/DIR.
test_flags = $(TEST_CFLAGS) $(TEST_CFLAGS_$(word 2,$(subst /, ,$(1)))) $(SANITIZERS) $(CPPFLAGS)

$(O)/selftests/%.o: selftests/%.c
	$(call say,CC)$(CC) $(BASE_CFLAGS) $(call test_flags,$<) $(CFLAGS) -c -o $@ $<

$(O)/selftests/%.o: selftests/%.cpp
	$(call say,CXX)$(CXX) $(BASE_CXXFLAGS) $(CFLAGS) -c -o $@ $< \
		$(filter-out %-prototypes,$(call test_flags,$<))

# test_programs,DIR,SUFFIX,LINKER
define test_programs
programs := $$(patsubst %.$(2),$$(O)/%,$$(wildcard selftests/$(1)/*_test.$(2)))
helpers := $$(patsubst %.c,$$(O)/%.o,$$(filter-out %_test.c,$$(wildcard selftests/$(1)/*.c)))
TEST_PROGRAMS += $$(programs)
$$(if $$(programs),$$(programs:=.o) $$(helpers)): | $$(LINUX_TOOLS)
$$(programs): %: %.o $$(helpers) $$(TEST_OBJS_$(1)) $$(ASAN_OBJS) | \
		$$(if $$(filter -lhalter,$$(TEST_LIBS_$(1))),$$(O)/libhalter.so)
	$$(call say,LD)$(3) $$(SANITIZERS) $$(LDFLAGS) -pthread -o $$@ $$^ $$(TEST_LIBS_$(1)) \
		$$(ASAN_LIBS) -lm
endef
$(foreach dir,$(TEST_DIRS),$(eval $(call test_programs,$(dir),c,$$(CC))))
$(foreach dir,$(TEST_DIRS),$(eval $(call test_programs,$(dir),cpp,$$(CXX))))

.PHONY: test-programs module-test-programs level-zero-test-programs
test-programs: all $(TEST_PROGRAMS)
level-zero-test-programs: all $(filter $(O)/selftests/level_zero/%,$(TEST_PROGRAMS))
module-test-programs: all \
	$(filter $(foreach dir,device module stress,$(O)/selftests/$(dir)/%),$(TEST_PROGRAMS))

-include $(wildcard $(O)/selftests/*.d $(O)/selftests/*/*.d)
