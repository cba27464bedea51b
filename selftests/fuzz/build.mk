# SPDX-License-Identifier: MIT
# Each fuzzer is a few of Halter's own files, with only those functions that it can reach.

FUZZ := $(O)/fuzz
FUZZ_CC = $(LLVM_DIR)/bin/clang
FUZZ_NAMES := ioctls binary cache options settings

fuzz_here = $(1:%=selftests/fuzz/%.c)
FUZZ_COMPILER := $(call fuzz_here,compiler) runtime/compiler/util.c
FUZZ_DEVICE := $(filter-out %/task.c %/timer.c,$(EMBEDDED_SOURCES)) \
	$(addprefix selftests/sim/,machine.c meter.c standins.c) $(ARCH_DIR)/context.c

FUZZ_SOURCES_ioctls := $(call fuzz_here,call draw fill) $(FUZZ_DEVICE)
FUZZ_SOURCES_binary := $(FUZZ_COMPILER) runtime/compiler/adapt.c \
	$(addprefix runtime/core/,binary.c spirv.c)
FUZZ_SOURCES_cache := $(call fuzz_here,records) $(addprefix runtime/core/,binary.c cache.c code.c \
	compiler.c cpu.c file.c program.c recipe.c record.c settings.c spirv.c stored.c \
	variables.c gpu/code.c) \
	$(ARCH_DIR)/isa.c
FUZZ_SOURCES_options := $(FUZZ_COMPILER) runtime/compiler/options.c
FUZZ_SOURCES_settings := $(addprefix runtime/core/,cpu.c file.c settings.c) $(ARCH_DIR)/isa.c

FUZZ_LIBS_ioctls := -Wl,--defsym=__real_clock_gettime=clock_gettime
FUZZ_LIBS_binary := -Wl,--wrap=die -lxxhash
FUZZ_LIBS_cache := -Wl,--wrap=core_cache_get,--wrap=core_read_file -lxxhash
FUZZ_LIBS_options := -Wl,--wrap=die

fuzz_objects = $(patsubst %.c,$(FUZZ)/objects/%.o,$(1))
FUZZ_SANITIZERS := -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
	-fno-omit-frame-pointer
TEST_CFLAGS_fuzz = $(RUNTIME_CFLAGS) -isystem $(LLVM_DIR)/include
FUZZ_CFLAGS = $(TEST_CFLAGS) $(TEST_CFLAGS_fuzz)

# Whatever uses the kernel's names.
FUZZ_ON_DEVICE := $(call fuzz_here,ioctls call fill)
$(FUZZ_ON_DEVICE:%.c=$(O)/%.o): TEST_CFLAGS_fuzz += $(EMBEDDED_CFLAGS)

# The virtual clock is the device's alone: libFuzzer needs the real one. The simulation's threads
# have stacks of their own, whose addresses libFuzzer would take for depth.
$(call fuzz_objects,$(FUZZ_ON_DEVICE) $(FUZZ_DEVICE)): FUZZ_CFLAGS += $(EMBEDDED_CFLAGS) \
	-Dclock_gettime=__wrap_clock_gettime -D__SANITIZE_ADDRESS__ \
	-fno-sanitize-coverage=stack-depth

$(call fuzz_objects,runtime/compiler/util.c): FUZZ_CFLAGS += -U_FORTIFY_SOURCE \
	$(foreach name,calloc realloc free vasprintf,-D$(name)=compiler_$(name))
$(call fuzz_objects,runtime/core/compiler.c): FUZZ_CFLAGS += -DCOMPILER_TOOLS='{ .path = "/" },'

$(FUZZ)/objects/%.o: %.c
	$(call say,CLANG)$(FUZZ_CC) $(BASE_CFLAGS) $(FUZZ_CFLAGS) $(CPPFLAGS) $(CFLAGS) -UNDEBUG \
		$(FUZZ_SANITIZERS) -ffunction-sections -fdata-sections -c $< -o $@

# Without start-stop-gc, the tables of coverage would keep every function.
define fuzzer
$(FUZZ)/$(1): $(call fuzz_objects,$(call fuzz_here,$(1) fuzz) $(FUZZ_SOURCES_$(1)))
	$$(call say,LD)$$(FUZZ_CC) $$(CFLAGS) $$(FUZZ_SANITIZERS) $$(LDFLAGS) \
		-Wl,--gc-sections,-z,start-stop-gc $$^ $(FUZZ_LIBS_$(1)) -o $$@
-include $(patsubst %.c,$(FUZZ)/objects/%.d,$(call fuzz_here,$(1) fuzz) $(FUZZ_SOURCES_$(1)))
endef
$(foreach name,$(FUZZ_NAMES),$(eval $(call fuzzer,$(name))))

# A cache's keys hold the size and time of the compiler, so there must be a file of its name.
$(FUZZ)/cache: | $(FUZZ)/halter-cc
$(FUZZ)/halter-cc:
	$(call say,GEN)touch $@

$(FUZZ)/binary.seeds: $(O)/selftests/compiler/kernels/constants.spv \
	$(O)/selftests/level_zero/sycl_habits.spv
$(FUZZ_NAMES:%=$(FUZZ)/%.seeds): %.seeds: %
	$(call say,GEN)rm -rf $@; mkdir $@ && FUZZ_WRITE_SEEDS=$@ $< \
		$(foreach module,$(filter %.spv,$^),&& cp $(module) $@)

.PHONY: $(FUZZ_NAMES:%=fuzzer-%)
$(FUZZ_NAMES:%=fuzzer-%): fuzzer-%: $(FUZZ)/%.seeds

# The tests' compiler sees the sources too, so that they keep building, and lint knows their flags.
TEST_PROGRAMS += $(patsubst %.c,$(O)/%.o,$(wildcard selftests/fuzz/*.c))
