# SPDX-License-Identifier: MIT
# Builds for other kernels and for arm64, and what can be run of the latter under qemu-user.

LINUX_SERIES ?= 6.12 7.2 7.3
ARM64 := $(O)/arm64
ARM64_LIBS := $(abspath $(DEPS))/arm64/usr/lib/aarch64-linux-gnu
ARM64_TOOLS := /usr/bin/aarch64-linux-gnu-

# Tests that start no other program for arm64, which would need binfmt_misc.
ARM64_TESTS ?= core/trap opencl/timeout

strict_module = $(MAKE) --no-print-directory KBUILD_FLAGS='W=1 KCFLAGS=-Werror' module
make_arm64 = $(MAKE) --no-print-directory O=$(ARM64) HALTER_CC_FROM=$(ARM64)/cross \
	CC=$(ARM64_TOOLS)gcc LD=$(ARM64_TOOLS)ld AR=$(ARM64_TOOLS)ar OBJCOPY=$(ARM64_TOOLS)objcopy \
	LDFLAGS='-L$(ARM64_LIBS) -Wl,-rpath-link,$(ARM64_LIBS)'

.PHONY: module-series arm64 run-arm64
module-series:
	+@for series in $(LINUX_SERIES); do $(strict_module) LINUX=$$series || exit; done

$(DEPS)/arm64:
	@test -d $@ || scripts/unpack-arm64.sh $@

arm64: $(ARM64)/cross/halter-cc | $(DEPS)/arm64
	+@$(strict_module) O=$(ARM64) CROSS=arm64
	+@$(make_arm64) all

# It runs on the host and makes code for arm64, which spares emulating LLVM.
$(ARM64)/cross/halter-cc: private SYSTEM_LIB_DIR = $(ARM64_LIBS)
$(ARM64)/cross/halter-cc: private KERNEL_LINKER = $(ARM64_TOOLS)ld.bfd
$(ARM64)/cross/halter-cc: runtime/compiler/target.c runtime/arch/aarch64/target.c \
		$(filter-out %/target.o,$(COMPILER_OBJS))
	$(call say,LD)$(CC) $(filter-out -MMD -MP,$(BASE_CFLAGS)) $(COMPILER_CFLAGS) $(CFLAGS) \
		$(LDFLAGS) $^ -L$(LLVM_DIR)/lib -lLLVM -o $@

run-arm64: arm64
	+@$(make_arm64) $(ARM64_TESTS:%=$(ARM64)/selftests/%_test) $(ARM64)/selftests/core/halter-cc \
		$(ARM64)/selftests/bench/clbench
	@scripts/run-arm64.sh $(ARM64) $(ARM64_LIBS) $(ARM64_TESTS)
