# SPDX-License-Identifier: MIT

TEST_PROGRAMS += $(patsubst %,$(O)/%.spv,$(basename $(wildcard selftests/compiler/kernels/*)))
