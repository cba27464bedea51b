# SPDX-License-Identifier: MIT

TEST_CFLAGS_module = $(OPENCL_APP_CFLAGS) -Iselftests/opencl
TENANT := $(O)/selftests/module/tenant

$(TENANT): %: %.o $(O)/selftests/opencl/support.o | $(O)/libhalter.so
	$(call say,LD)$(CC) $(SANITIZERS) $(LDFLAGS) -pthread -o $@ $^ $(call opencl_app_libs,../..)

bench-programs: $(TENANT)
TEST_PROGRAMS += $(TENANT)
