# SPDX-License-Identifier: MIT

GRAPHBENCH := $(O)/selftests/device/graphbench

$(GRAPHBENCH): $(addprefix $(O)/selftests/device/,bench/graphbench.o findings.o rig.o) $(DEVICE_OBJS)
	$(call say,LD)$(CC) $(SANITIZERS) $(LDFLAGS) -o $@ $^ $(DEVICE_LIBS)

TEST_PROGRAMS += $(GRAPHBENCH)

-include $(O)/selftests/device/bench/graphbench.d
