# SPDX-License-Identifier: MIT
# halter-cc. It is never built with sanitizers: it frees nothing, and LLVM is not instrumented.

COMPILER_OBJS := $(patsubst %.c,$(O)/%.o,$(wildcard runtime/compiler/*.c runtime/compiler/gpu/*.c) \
	$(ARCH_DIR)/target.c)
SYSTEM_LIB_DIR = /usr/lib/$(MULTIARCH)
COMPILER_CFLAGS = -Iruntime -isystem $(LLVM_DIR)/include -DCLANG_PATH='"$(LLVM_DIR)/bin/clang"' \
	-DLINKER_PATH='"$(KERNEL_LINKER)"' \
	-DTRANSLATOR_PATH='"$(SPIRV_TRANSLATOR)"' \
	-DSYSTEM_LIB_DIR='"$(SYSTEM_LIB_DIR)"' \
	-DLIBCLC_PATH='"$(LIBCLC)"' \
	-DBUILTINS_PATH='"$(O)/builtins.a"'

all: $(O)/halter-cc

$(COMPILER_OBJS): $(O)/%.o: %.c
	$(call say,CC) $(CC) $(BASE_CFLAGS) $(COMPILER_CFLAGS) $(CFLAGS) -c $< -o $@

$(O)/runtime/compiler/library.o: $(O)/builtins.a

$(O)/halter-cc: $(COMPILER_OBJS)
	$(call say,LD) $(CC) $(LDFLAGS) $^ -L$(LLVM_DIR)/lib -lLLVM -o $@

-include $(COMPILER_OBJS:.o=.d)
