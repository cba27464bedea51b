# SPDX-License-Identifier: MIT
# The tests load their kernel from a program binary, so that they run where there is no compiler.

$(eval $(call opencl_test_dir,gpu))
TEST_CFLAGS_gpu += -fPIC
TEST_OBJS_gpu += $(O)/selftests/opencl/steps.o

GPU_TESTS := $(O)/selftests/gpu
STANDIN_OBJS := $(patsubst %.c,$(O)/%.o,$(wildcard selftests/gpu/standin/*.c))

$(GPU_TESTS)/standin/libcuda.so.1: $(STANDIN_OBJS)
	$(call say,LD)$(CC) -shared $(SANITIZERS) $(LDFLAGS) -pthread -o $@ $^

$(GPU_TESTS)/act.bin: selftests/gpu/act.cl selftests/gpu/act.h $(O)/halter $(O)/libhalter.so \
		$(O)/halter-cc
	$(call say,GPU)HALTER_CACHE_DIR=$(abspath $(@D))/cache $(O)/halter cc --engine gpu \
		--output $@ $< >/dev/null

TEST_PROGRAMS += $(GPU_TESTS)/standin/libcuda.so.1 $(GPU_TESTS)/act.bin

-include $(STANDIN_OBJS:.o=.d)
