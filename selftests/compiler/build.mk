# SPDX-License-Identifier: MIT

TEST_PROGRAMS += $(patsubst %,$(O)/%.spv,$(basename $(wildcard selftests/compiler/kernels/*)))

RANDOM_KERNELS ?= 10000
RANDOM_JOBS ?= $(shell nproc)

.PHONY: test-random-long
test-random-long: all $(O)/selftests/compiler/random_test
	RANDOM_KERNELS=$(RANDOM_KERNELS) RANDOM_JOBS=$(RANDOM_JOBS) \
		$(O)/halter run -- $(lastword $^)
