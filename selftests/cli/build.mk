# SPDX-License-Identifier: MIT

TEST_PROGRAMS += $(O)/selftests/cli/probe $(O)/samples/deadlock $(O)/samples/timeline

$(O)/selftests/cli/probe: $(O)/selftests/cli/probe.o
	$(call say,LD)$(CC) $(SANITIZERS) $(LDFLAGS) -o $@ $^ -lOpenCL
