# SPDX-License-Identifier: MIT
# Core looks for the compiler beside the program that it is linked into.

TEST_PROGRAMS += $(O)/selftests/core/halter-cc

$(O)/selftests/core/halter-cc: | $(O)/halter-cc
	$(call say,LN)ln -sf ../../halter-cc $@
