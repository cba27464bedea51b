# SPDX-License-Identifier: MIT
# The builtin library: $(O)/builtins.bc, which halter-cc embeds.

BUILTINS_DIR := runtime/compiler/builtins
BUILTINS_PARTS := $(patsubst %.cl,$(O)/%.bc,$(sort $(wildcard $(BUILTINS_DIR)/*.cl)))

# The library names the address space of every pointer, so it has overloads for all of them.
BUILTINS_FEATURES := $(filter-out __opencl_c_generic_address_space, \
	$(shell sed -n 's/^\tX(\(\w*\)).*/\1/p' runtime/compiler/language.h))

# -O1 keeps optnone and noinline away, but no pass runs: inlining here would only make the library
# larger. An argument may be poison that a select then drops, so none is marked noundef.
BUILTINS_FLAGS := --target=spir64 -cl-std=CL3.0 -cl-no-stdinc -Wall -Wextra -Werror \
	-Wno-unused-parameter -Wno-atomic-alignment \
	-Xclang -cl-ext=-all $(foreach name,$(BUILTINS_FEATURES),-Xclang -cl-ext=+$(name) -D$(name)=1) \
	-O1 -Xclang -disable-llvm-passes -Xclang -disable-lifetime-markers \
	-Xclang -no-enable-noundef-analysis -ffp-contract=off -fno-strict-aliasing -fwrapv

# Bitcode of one LLVM is of no use to an older one.
BUILTINS_LLVM_STAMP := $(O)/$(BUILTINS_DIR)/llvm-$(LLVM)
$(BUILTINS_LLVM_STAMP):
	@mkdir -p $(@D); rm -f $(@D)/llvm-*; touch $@

$(BUILTINS_PARTS): $(O)/%.bc: %.cl $(wildcard $(BUILTINS_DIR)/*.h) $(BUILTINS_DIR)/build.mk \
		runtime/compiler/language.h runtime/compiler/across.h \
		runtime/compiler/image.h $(BUILTINS_LLVM_STAMP)
	$(call say,CLC)$(LLVM_DIR)/bin/clang $(BUILTINS_FLAGS) -emit-llvm -c $< -o $@

# Images, samplers and events become the pointers that opaque.c makes of a program's.
BUILTINS_OPAQUE := -e '/target\("/!b' -e 's/target\("spirv\.Event"\)/ptr/g' \
	-e 's/target\("spirv\.Sampler"\)/ptr addrspace(2)/g' \
	-e 's/target\("spirv\.[^)]*\)/ptr addrspace(1)/g'

$(O)/$(BUILTINS_DIR)/linked.bc: $(BUILTINS_PARTS)
	$(call say,LINK)$(LLVM_DIR)/bin/llvm-link -S $^ -o $@.ll && sed -E $(BUILTINS_OPAQUE) $@.ll | \
		$(LLVM_DIR)/bin/llvm-as -o $@

# Leaves values in registers and turns ?: into selects, so that each kernel's build need not.
# opt always warns that it has no back end for spir64, so its log is shown only if it fails.
$(O)/builtins.bc: $(O)/$(BUILTINS_DIR)/linked.bc
	$(call say,OPT)$(LLVM_DIR)/bin/opt -passes='function(sroa,early-cse,simplifycfg)' \
		-phi-node-folding-threshold=16 -two-entry-phi-node-folding-threshold=32 $< -o $@ \
		2> $<.log || { cat $<.log >&2; false; }

all: $(O)/builtins.bc
