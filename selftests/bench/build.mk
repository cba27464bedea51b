# SPDX-License-Identifier: MIT
# Only cltimeout and clgpu link against Halter. The others run on any implementation.

BENCH := $(O)/selftests/bench
BENCH_PROGRAMS := $(addprefix $(BENCH)/,clbench clbuild clgpu clkernels cllatency clslicing cltimeout)
# These use no OpenCL themselves.
BENCH_TOOLS := $(BENCH)/peak $(BENCH)/startup
MIX_OBJS := $(patsubst %.c,$(O)/%.o,$(wildcard selftests/bench/cases/*.c))

TEST_CFLAGS_bench = $(OPENCL_APP_CFLAGS)
BENCH_LIBS = -lOpenCL

$(BENCH)/clbench: $(BENCH)/harness.o | $(BENCH)/kernels
$(BENCH)/clkernels: $(BENCH)/harness.o $(MIX_OBJS) | $(BENCH)/mix
$(BENCH)/cllatency: $(BENCH)/dag.o $(BENCH)/transfer.o
$(BENCH)/cltimeout $(BENCH)/clgpu: | $(O)/libhalter.so
$(BENCH)/cltimeout $(BENCH)/clgpu: private BENCH_LIBS = $(call opencl_app_libs,../..)
# Only "make bench" installs CLBlast, so nothing else builds this.
$(BENCH)/clgemm: $(BENCH)/harness.o
$(BENCH)/clgemm: private BENCH_LIBS += -lclblast

$(BENCH_PROGRAMS) $(BENCH)/clgemm: %: %.o $(BENCH)/measure.o $(BENCH)/target.o
	$(call say,LD)$(CC) $(SANITIZERS) $(LDFLAGS) -pthread -o $@ $^ $(BENCH_LIBS) -lm

# Its figures must not depend on the CFLAGS of the build.
$(BENCH)/peak.o: private override CFLAGS += -O3 -funroll-loops -ffp-contract=fast

$(BENCH_TOOLS): %: %.o $(BENCH)/measure.o
	$(call say,LD)$(CC) $(SANITIZERS) $(LDFLAGS) -pthread -o $@ $^ -lm

$(BENCH)/kernels $(BENCH)/mix:
	$(call say,LN)ln -sfnr selftests/bench/$(@F) $@

.PHONY: bench-programs
bench-programs: $(BENCH_PROGRAMS) $(BENCH_TOOLS)
TEST_PROGRAMS += $(BENCH_PROGRAMS) $(BENCH_TOOLS)

-include $(MIX_OBJS:.o=.d)
