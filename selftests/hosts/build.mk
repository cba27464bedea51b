# SPDX-License-Identifier: MIT
# One use of Halter, as a library for other languages and in a program for each sanitizer.

TEST_CFLAGS_hosts = $(TEST_CFLAGS_opencl)

HOSTS := $(O)/selftests/hosts
GUEST_SOURCES := selftests/hosts/guest.c selftests/opencl/mishap.c selftests/opencl/support.c
link_guest = $(CC) $(filter-out -MMD -MP,$(BASE_CFLAGS)) $(call test_flags,$<) $(CFLAGS) \
	$(LDFLAGS) -o $@ $^ $(call opencl_app_libs,../..)

$(HOSTS)/libguest.so: $(GUEST_SOURCES) selftests/hosts/jni.c | $(O)/libhalter.so
	$(call say,CC)$(link_guest) -fPIC -shared
$(HOSTS)/host: $(GUEST_SOURCES) selftests/hosts/host.c | $(O)/libhalter.so
	$(call say,CC)$(link_guest)
$(HOSTS)/host_%: $(GUEST_SOURCES) selftests/hosts/host.c | $(O)/libhalter.so
	$(call say,CC)$(link_guest) -fsanitize=$*

.PHONY: host-test-programs
host-test-programs: all $(O)/selftests/cli/probe \
	$(addprefix $(HOSTS)/,libguest.so host host_address host_thread)

.PHONY: thread-test-programs
thread-test-programs: all $(patsubst %.c,$(O)/%,$(wildcard selftests/opencl/*_test.c))
