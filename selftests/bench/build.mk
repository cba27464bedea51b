# SPDX-License-Identifier: MIT
# Only cltimeout links against Halter. The others run on any implementation.

BENCH := $(O)/selftests/bench
BENCH_PROGRAMS := $(addprefix $(BENCH)/,clbench clbuild cllatency clslicing cltimeout)

TEST_CFLAGS_bench = $(OPENCL_APP_CFLAGS)
BENCH_LIBS = -lOpenCL

$(BENCH)/clbench: $(BENCH)/harness.o | $(BENCH)/kernels
$(BENCH)/cllatency: $(BENCH)/dag.o
$(BENCH)/cltimeout: | $(O)/libhalter.so
$(BENCH)/cltimeout: private BENCH_LIBS = $(call opencl_app_libs,../..)

$(BENCH_PROGRAMS): %: %.o $(BENCH)/measure.o $(BENCH)/target.o
	$(call say,LD)$(CC) $(SANITIZERS) $(LDFLAGS) -pthread -o $@ $^ $(BENCH_LIBS) -lm

$(BENCH)/kernels:
	$(call say,LN)ln -sfnr selftests/bench/kernels $@

.PHONY: bench-programs
bench-programs: $(BENCH_PROGRAMS)
TEST_PROGRAMS += $(BENCH_PROGRAMS)
