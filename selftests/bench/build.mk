# SPDX-License-Identifier: MIT
# Only cltimeout links against Halter. The others run on any implementation.

BENCH := $(O)/selftests/bench
BENCH_PROGRAMS := $(addprefix $(BENCH)/,clbench clbuild clkernels cllatency clslicing cltimeout)
MIX_OBJS := $(patsubst %.c,$(O)/%.o,$(wildcard selftests/bench/cases/*.c))

TEST_CFLAGS_bench = $(OPENCL_APP_CFLAGS)
BENCH_LIBS = -lOpenCL

$(BENCH)/clbench: $(BENCH)/harness.o | $(BENCH)/kernels
$(BENCH)/clkernels: $(BENCH)/harness.o $(MIX_OBJS) | $(BENCH)/mix
$(BENCH)/cllatency: $(BENCH)/dag.o
$(BENCH)/cltimeout: | $(O)/libhalter.so
$(BENCH)/cltimeout: private BENCH_LIBS = $(call opencl_app_libs,../..)

$(BENCH_PROGRAMS): %: %.o $(BENCH)/measure.o $(BENCH)/target.o
	$(call say,LD)$(CC) $(SANITIZERS) $(LDFLAGS) -pthread -o $@ $^ $(BENCH_LIBS) -lm

$(BENCH)/kernels $(BENCH)/mix:
	$(call say,LN)ln -sfnr selftests/bench/$(@F) $@

.PHONY: bench-programs
bench-programs: $(BENCH_PROGRAMS)
TEST_PROGRAMS += $(BENCH_PROGRAMS)

-include $(MIX_OBJS:.o=.d)
