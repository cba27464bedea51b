# SPDX-License-Identifier: MIT
# SPIR-V for the tests and samples. A target may have SPIRV_FLAGS of its own, for clang.

$(O)/%.spv: %.cl scripts/spirv.sh
	$(call say,SPIRV)scripts/spirv.sh $(SPIRV) $< $@ $(SPIRV_FLAGS)

$(O)/%.spv: %.spvasm
	$(call say,SPIRV)spirv-as --target-env spv1.2 $< -o $@
