# SPDX-License-Identifier: MIT
# The goals that first set the machine up. Each builds in a make of its own, since the rules for
# building ask the machine what it has.

VM_ACCEL ?= auto
VM_TIMEOUT ?= 900
ROUNDS ?= 3
FUZZ_SECONDS ?= 600
FUZZERS ?= ioctls binary cache options settings

# A longer stress than that of the plain tests, and another each time.
test-debug: export STRESS_SECONDS ?= 1200
test-debug: export STRESS_SEED ?= $(shell date +%s)
test-debug: override DEBUG_KERNEL := 1

# The shell in the guest is the first to expand CMD.
unexport CMD
vm: export VM_COMMAND := $(value CMD)

setup = @DEPS=$(DEPS) LLVM=$(LLVM) SPIRV=$(SPIRV) scripts/setup.sh
submake = $(MAKE) --no-print-directory $(if $(V),,-s) \
	$(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
python = PYTHONDONTWRITEBYTECODE=1 exec python3
vm_options = --build $(O) --deps $(DEPS) --accel $(VM_ACCEL) --vm-timeout $(VM_TIMEOUT) \
	$(if $(DEBUG_KERNEL),--debug-kernel) $(LINUX:%=--linux %)
guest_groups = module vm $(if $(DEBUG_KERNEL),debug)
guest_module = $(if $(DEBUG_KERNEL),DEBUG_KERNEL=1) module

define build_tests
+@$(submake) test-programs $(1)
+@$(submake) O=$(O)/asan SANITIZE=address,undefined HALTER_CC_FROM=$(O) test-programs
endef
run_tests = @$(python) scripts/run_tests.py $(vm_options) --sanitized $(O)/asan $(TESTS)

.PHONY: $(SETUP_GOALS)
# They share one package manager and one build directory.
ifneq ($(filter $(SETUP_GOALS),$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

SETUP ?= build
setup:
	$(setup) $(SETUP)

demo: setup
	+@$(submake) all $(O)/samples/demo
	$(O)/halter run -- $(O)/samples/demo

check:
	$(setup) build check
	$(build_tests)
	$(run_tests)

test:
	$(setup) build check $(guest_groups)
	$(call build_tests,$(guest_module))
	$(run_tests) --guest

test-debug:
	$(setup) build check $(guest_groups)
	+@$(submake) module-test-programs $(guest_module)
	$(run_tests) --guest-only

test-kernels:
	$(setup) build check $(guest_groups)
	+@$(submake) module-series module-test-programs
	$(run_tests) --guest-only --linux $(or $(LINUX),7.3)

test-arm64:
	$(setup) build check module arm64
	+@$(submake) run-arm64

test-gpu:
	$(setup) build check
	+@$(submake) test-programs
	@selftests/gpu/run.sh $(O) $(ROUNDS)

# need_conda,DIR stops early if from_conda,DIR,PACKAGES will not be able to install them there.
need_conda = @test -d $(1)/lib || command -v micromamba >/dev/null || \
	{ echo 'make $@ needs micromamba on PATH, to install from conda-forge.' >&2; exit 1; }
from_conda = @test -d $(1)/lib || micromamba create -qy -p $(abspath $(1)) -c conda-forge $(2)

# Debian's Level Zero loader is old. This one comes from conda-forge, which has no headers for it.
NEW_LOADER := $(DEPS)/level-zero
test-new-loader:
	$(call need_conda,$(NEW_LOADER))
	$(setup) build check
	$(call from_conda,$(NEW_LOADER),'level-zero>=1.33')
	+@$(submake) level-zero-test-programs
	$(run_tests) --loader $(NEW_LOADER)/lib

# SYCL's runtime finds the loader that lies beside it.
DPCPP := $(abspath $(DEPS)/dpcpp)
test-sycl:
	$(call need_conda,$(DPCPP))
	$(setup) build
	$(call from_conda,$(DPCPP),dpcpp_linux-64=2025.3 'level-zero>=1.33')
	+@$(submake) sycl-programs
	@BUILD_DIR=$(O) selftests/sycl/run.sh

# Halter inside other programs and tools, and the tests that use threads under ThreadSanitizer.
test-hosts:
	$(setup) build check hosts
	+@$(submake) host-test-programs
	+@$(submake) O=$(O)/tsan SANITIZE=thread HALTER_CC_FROM=$(O) thread-test-programs
	@$(python) scripts/run_tests.py $(vm_options) --hosts $(O)/tsan $(TESTS)

run_piglit = @$(python) scripts/run_piglit.py $(vm_options)
test-piglit:
	$(setup) build piglit
	+@$(submake) all
	$(run_piglit)

test-piglit-module:
	$(setup) build piglit $(guest_groups)
	+@$(submake) all $(guest_module)
	$(run_piglit) --guest

deb:
	$(setup) build deb
	+@$(submake) all
	@LLVM=$(LLVM) SPIRV=$(SPIRV) scripts/deb.sh $(O)

test-packages: deb
	$(setup) check module vm packages
	+@$(submake) package-test-programs
	@BUILD_DIR=$(abspath $(O)) DEPS=$(abspath $(DEPS)) VM_ACCEL=$(VM_ACCEL) \
		selftests/packages/run.sh

# Standard output is the command's alone.
vm:
	$(setup) build $(guest_groups) </dev/null >&2
	+@$(submake) all samples bench-programs $(guest_module) </dev/null >&2
	@$(python) scripts/vm.py $(vm_options) -- "$$VM_COMMAND"

lint:
	$(setup) build check module lint
	+@$(submake) $(O)/runtime/level_zero/entry_points.h
	@$(python) scripts/lint.py --build $(O) --deps $(DEPS) $(FILES)

POCL := $(abspath $(DEPS)/pocl)
INTEL := $(abspath $(DEPS)/intel)
bench:
	$(call need_conda,$(POCL))
	$(call need_conda,$(INTEL))
	$(setup) build bench
	$(call from_conda,$(POCL),pocl-cpu=7.1)
	$(call from_conda,$(INTEL),intel-opencl-rt=2026.2)
	+@$(submake) all bench-programs $(O)/selftests/bench/clgemm
	@selftests/bench/run.sh $(O) $(POCL) $(INTEL) $(ROUNDS) $(PARTS)

fuzz:
	$(setup) build fuzz
	+@$(submake) $(FUZZERS:%=fuzzer-%)
	@selftests/fuzz/run.sh $(O)/fuzz $(FUZZ_SECONDS) $(FUZZERS)
