# SPDX-License-Identifier: MIT
# The builtin library: $(O)/builtins.a, which halter-cc embeds.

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

# Images, samplers and events become the pointers that opaque.c makes of a program's.
BUILTINS_OPAQUE := -e '/target\("/!b' -e 's/target\("spirv\.Event"\)/ptr/g' \
	-e 's/target\("spirv\.Sampler"\)/ptr addrspace(2)/g' \
	-e 's/target\("spirv\.[^)]*\)/ptr addrspace(1)/g'

# Leaves values in registers and turns ?: into selects, so that each kernel's build need not.
BUILTINS_PASSES := -passes='function(sroa,early-cse,simplifycfg)' \
	-phi-node-folding-threshold=16 -two-entry-phi-node-folding-threshold=32

# opt always warns that it has no back end for spir64, so its log is shown only if it fails.
$(BUILTINS_PARTS): $(O)/%.bc: %.cl $(wildcard $(BUILTINS_DIR)/*.h) $(BUILTINS_DIR)/build.mk \
		runtime/compiler/language.h runtime/compiler/across.h runtime/compiler/image.h \
		$(BUILTINS_LLVM_STAMP)
	$(call say,CLC)$(LLVM_DIR)/bin/clang $(BUILTINS_FLAGS) -S -emit-llvm $< -o $@.ll && \
		sed -E $(BUILTINS_OPAQUE) $@.ll | $(LLVM_DIR)/bin/opt $(BUILTINS_PASSES) -o $@ \
		2> $@.log && rm $@.ll || { cat $@.log >&2; false; }

# Opening a member takes time in proportion to its functions, and half of all are conversions.
BUILTINS_CONVERT := $(O)/$(BUILTINS_DIR)/convert
BUILTINS_CONVERSIONS := $(patsubst %,$(BUILTINS_CONVERT)-%.bc, \
	char uchar short ushort int uint long ulong half float double)

$(BUILTINS_CONVERSIONS): $(BUILTINS_CONVERT)-%.bc: $(BUILTINS_CONVERT).bc
	$(call say,EXTRACT)$(LLVM_DIR)/bin/llvm-extract --recursive --keep-const-init \
		--rfunc='^_Z[0-9]+convert_$*' $< -o $@

$(O)/builtins.a: $(filter-out $(BUILTINS_CONVERT).bc,$(BUILTINS_PARTS)) $(BUILTINS_CONVERSIONS)
	$(call say,AR)rm -f $@; $(LLVM_DIR)/bin/llvm-ar --format=gnu rcs $@ $^
