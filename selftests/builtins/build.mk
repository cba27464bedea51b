# SPDX-License-Identifier: MIT

# The lists that overloads_test.py compares. Making them takes clang, which is slow in the guest.
BUILTINS_LISTS := $(O)/selftests/builtins
ifeq ($(SANITIZE),)
TEST_PROGRAMS += $(patsubst %,$(BUILTINS_LISTS)/%.txt,defined undefined called-1.2 called-3.0 \
	called-spirv)
endif

$(BUILTINS_LISTS)/defined.txt $(BUILTINS_LISTS)/undefined.txt: $(O)/builtins.a
	$(call say,NM)$(LLVM_DIR)/bin/llvm-nm -j --extern-only --$(basename $(@F))-only $< | \
		grep -v -e ':$$' -e '^$$' > $@

$(BUILTINS_LISTS)/called-%.txt: selftests/builtins/call_all.py runtime/compiler/language.h \
		$(BUILTINS_LLVM_STAMP)
	$(call say,GEN)python3 $< $(LLVM_DIR)/bin/clang $* > $@

$(BUILTINS_LISTS)/called-spirv.txt: selftests/builtins/call_all.py runtime/compiler/language.h
	$(call say,GEN)python3 $< clang-$(SPIRV) 3.0 $(SPIRV_TRANSLATOR) $(LLVM_DIR)/bin/llvm-nm > $@

# Every overload on many more inputs, for each instruction set in ISAS, and a sample through SPIR-V.
ISAS ?= $(shell grep -o '^[a-z][^ ]*' selftests/arch/$(MACHINE)/isas)
.PHONY: test-builtins-long
test-builtins-long: all $(patsubst %.c,$(O)/%,$(wildcard selftests/builtins/*_test.c))
	@failed=0; for isa in $(ISAS); do for test in $(filter %_test,$^); do \
		echo "# $$test on $$isa"; \
		BUILTINS_LONG=1 HALTER_ISA=$$isa $(O)/halter run -- $$test || failed=$$((failed + 1)); \
	done; done; for test in $(filter %_test,$^); do \
		echo "# $$test through SPIR-V"; \
		BUILTINS_SPIRV=$(SPIRV) $(O)/halter run -- $$test || failed=$$((failed + 1)); \
	done; echo "$$failed programs failed"; test $$failed = 0
