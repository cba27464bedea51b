# SPDX-License-Identifier: MIT
# The simulation links the very objects of the embedded device, less those that standins.c and
# client.c replace. Its clock takes the place of the C library's.

SIM := $(O)/selftests/sim
SIM_REPLACED := $(addprefix $(O)/runtime/device/embedded/,embedded.o task.o timer.o)
SIM_OBJS := $(patsubst %.c,$(O)/%.o,$(filter-out %_test.c,$(wildcard selftests/sim/*.c)))

TEST_CFLAGS_sim = $(DEVICE_CFLAGS) $(EMBEDDED_CFLAGS)
TEST_OBJS_sim = $(filter-out $(SIM_REPLACED),$(EMBEDDED_OBJS)) $(O)/$(ARCH_DIR)/context.o
TEST_LIBS_sim = -Wl,--wrap=clock_gettime

$(SIM)/simbench: $(SIM)/bench/simbench.o $(SIM_OBJS) $(TEST_OBJS_sim)
	$(call say,LD)$(CC) $(SANITIZERS) $(LDFLAGS) -pthread -o $@ $^ $(TEST_LIBS_sim)

TEST_PROGRAMS += $(SIM)/simbench

-include $(SIM)/bench/simbench.d
