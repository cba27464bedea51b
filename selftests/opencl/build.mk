# SPDX-License-Identifier: MIT
# The demonstration, linked in each way that an application may be, for link_test.sh.
# Its matrices are small here, since an emulated guest is slow at floating point.

LINK_WAYS := loader_first halter_first halter_alone
LINK_loader_first := -lOpenCL -lhalter
LINK_halter_first := -Wl,--no-as-needed -lhalter -lOpenCL
LINK_halter_alone := -lhalter
LINKED_DEMOS := $(LINK_WAYS:%=$(O)/selftests/opencl/demo_%)

$(LINKED_DEMOS): $(O)/selftests/opencl/demo_%: samples/demo.c | $(O)/libhalter.so
	$(call say,CC)$(CC) $(OPENCL_APP_CFLAGS) $(SANITIZERS) $(CFLAGS) $(LDFLAGS) -DN=16 -o $@ $< \
		-L$(O) -Wl,-rpath,'$$ORIGIN/../..' $(LINK_$*)

TEST_PROGRAMS += $(LINKED_DEMOS) $(O)/samples/event_loop

# reentry_test loads this.
PLUGIN := $(O)/selftests/opencl/plugin.so

$(PLUGIN): selftests/opencl/plugin/plugin.c
	$(call say,CC)$(CC) $(BASE_CFLAGS) $(call test_flags,$<) $(CFLAGS) $(LDFLAGS) -fPIC -shared \
		-o $@ $< -lOpenCL

$(O)/selftests/opencl/reentry_test: private LDFLAGS += -Wl,--export-dynamic-symbol=on_plugin_load
$(O)/selftests/opencl/reentry_test: | $(PLUGIN)

# With debug sections, each call site in a report runs addr2line, which is slow under emulation.
$(O)/selftests/opencl/stall_test $(O)/selftests/opencl/window_test: private LDFLAGS += -Wl,--strip-debug

SOAK_KERNELS ?= 10000
.PHONY: test-soak
test-soak: all $(O)/selftests/opencl/soak_test
	SOAK_KERNELS=$(SOAK_KERNELS) $(O)/halter run -- $(lastword $^)
