# SPDX-License-Identifier: MIT
# Each part of the tree has its rules in a build.mk of its own. All output goes to $(O).

VERSION := 0.1.0
SONAME := libhalter.so.0
O ?= build
DEPS ?= build/deps

# All that depends on the processor is in one directory, which is named as "uname -m" has it.
MULTIARCH := $(shell $(CC) -print-multiarch 2>/dev/null)
MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null)))
ARCH_DIR := runtime/arch/$(MACHINE)
ARCH_CFLAGS := -I$(ARCH_DIR)
-include $(ARCH_DIR)/build.mk

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Werror -Wshadow -Wmissing-prototypes -Wstrict-prototypes \
	-Wno-unused-parameter
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all \
	-fno-omit-frame-pointer)
BASE_CFLAGS = -std=gnu11 -D_GNU_SOURCE -DHALTER_VERSION='"$(VERSION)"' $(ARCH_CFLAGS) \
	$(WARNINGS) -MMD -MP
BASE_CXXFLAGS = -std=c++17 $(filter-out %-prototypes,$(WARNINGS)) -MMD -MP

# For programs that use Halter as applications do. opencl_app_libs,PATH: from the program to $(O).
OPENCL_APP_CFLAGS := -Iruntime/include
opencl_app_libs = -L$(O) -Wl,-rpath,'$$ORIGIN/$(1)' -lOpenCL -lhalter
level_zero_app_libs = -L$(O) -Wl,-rpath,'$$ORIGIN/$(1)' -lze_loader -lhalter

# The newest supported LLVM that is installed whole, unless LLVM=19 or the like names one.
LLVM ?= $(firstword $(foreach v,22 21 20 19,$(if $(and \
	$(wildcard /usr/lib/llvm-$(v)/include/llvm-c/Core.h), \
	$(wildcard /usr/lib/llvm-$(v)/bin/clang)),$(v))))
LLVM_DIR = /usr/lib/llvm-$(LLVM)

# It links a kernel in less time than lld takes to load.
KERNEL_LINKER := /usr/bin/ld.bfd

# The version of the SPIR-V translator. Debian 12 has only one, which is older than any such LLVM.
SPIRV ?= $(if $(filter 12.%,$(file </etc/debian_version)),15,19)
SPIRV_TRANSLATOR = /usr/bin/llvm-spirv-$(SPIRV)

# The maths of kernels on a GPU. Nothing else needs it, and the build does not.
LIBCLC ?= /usr/lib/clc/nvptx64--nvidiacl.bc

# say,VERB: the start of a recipe line that prints one short line, unless V=1.
say = $(if $(V),,@printf '  %-7s %s\n' '$(1)' '$@';) mkdir -p $(@D);

.DELETE_ON_ERROR:
.PHONY: all clean
all:

SETUP_GOALS := setup demo check test test-debug test-hosts test-new-loader test-sycl test-piglit \
	test-piglit-module test-packages test-kernels test-arm64 test-gpu vm lint bench fuzz deb
include scripts/goals.mk
include scripts/install.mk

clean:
	rm -rf $(O)

ifneq ($(filter-out $(SETUP_GOALS) clean uninstall,$(or $(MAKECMDGOALS),all)),)

MISSING := $(shell LLVM=$(LLVM) SPIRV=$(SPIRV) scripts/setup.sh --missing \
	$(if $(filter-out module,$(or $(MAKECMDGOALS),all)),build) $(filter module,$(MAKECMDGOALS)))
ifneq ($(MISSING),)
$(error Packages are missing. To install them: apt-get install $(MISSING))
endif

ifeq ($(wildcard $(ARCH_DIR)),)
$(error Halter has no port to $(MACHINE): see Documentation/platforms.md)
endif

KERNEL := $(DEPS)/kernel
LINUX_TOOLS := $(DEPS)/linux-tools

$(KERNEL):
	@test -d $@ || scripts/unpack-linux.sh kernel $@
$(LINUX_TOOLS):
	@test -d $@ || scripts/unpack-linux.sh tools $@

# A sanitized build may borrow the compiler of a plain one.
ifdef HALTER_CC_FROM
all: $(O)/halter-cc
$(O)/halter-cc:
	$(call say,LN)ln -sfr $(HALTER_CC_FROM)/halter-cc $@
else
-include runtime/compiler/build.mk
-include runtime/compiler/builtins/build.mk
endif
include runtime/build.mk
include scripts/module.mk
include scripts/platforms.mk
include scripts/spirv.mk
include scripts/samples.mk
include scripts/reference.mk
include selftests/build.mk

endif
