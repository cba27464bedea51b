# SPDX-License-Identifier: MIT
# The programs of "make test-sycl", built by the DPC++ that it installs.

SYCL_PROGRAMS := $(O)/samples/sycl $(addprefix $(O)/selftests/sycl/,features features_debug)
SYCL_FLAGS := -O2

$(O)/samples/sycl: samples/sycl.cpp
$(O)/selftests/sycl/features $(O)/selftests/sycl/features_debug: selftests/sycl/features.cpp
$(O)/selftests/sycl/features_debug: SYCL_FLAGS := -O0 -g -DSYCL_FALLBACK_ASSERT=1

$(SYCL_PROGRAMS):
	$(call say,ICPX)PATH="$(DPCPP)/bin:$$PATH" CONDA_PREFIX=$(DPCPP) icpx -fsycl $(SYCL_FLAGS) \
		-Wall -Wno-unused-function -Wl,-rpath,$(DPCPP)/lib -o $@ $^

.PHONY: sycl-programs
sycl-programs: all $(SYCL_PROGRAMS)
