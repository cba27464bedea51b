# SPDX-License-Identifier: MIT
# halter.ko, for a kernel that the virtual machine boots or for the one that KDIR names.

ifdef KDIR
MODULE_DIR := $(O)/module-kdir
KBUILD_ARGS := -C $(KDIR)
else ifdef DEBUG_KERNEL
MODULE_DIR := $(O)/module-debug
KBUILD_ARGS := -C $(DEPS)/debug-kernel/build
module-sources: | debug-kernel
else
MODULE_DIR := $(O)/module
KBUILD_ARGS := -C $(KERNEL)/headers-common O=$(abspath $(KERNEL))/headers
module-sources: | $(KERNEL)
endif
# Type information would need pahole, and the module works without it.
KBUILD_ARGS += CONFIG_DEBUG_INFO_BTF_MODULES=

# kbuild,ARGUMENTS: none of this Makefile's variables, O above all, may reach Kbuild.
kbuild = env -u O -u CC -u CFLAGS -u LLVM -u MAKEOVERRIDES \
	MAKEFLAGS='$(filter -j% --jobserver%,$(MAKEFLAGS))' $(MAKE) --no-print-directory \
	$(if $(V),V=1) $(KBUILD_ARGS) $(KBUILD_FLAGS) M=$(abspath $(MODULE_DIR)) $(1)

.PHONY: module module-sources debug-kernel
module: module-sources
	+@$(call kbuild,modules)

debug-kernel:
	@scripts/debug-kernel.sh $(DEPS)/linux-source $(DEPS)/debug-kernel

# Kbuild writes beside the sources, so it is given links to them.
module-sources:
	@mkdir -p $(MODULE_DIR)
	@find $(MODULE_DIR) -type l -delete
	@cp -rs $(abspath Kbuild kmod uapi) $(MODULE_DIR)
