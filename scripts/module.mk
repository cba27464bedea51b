# SPDX-License-Identifier: MIT
# halter.ko, for a kernel that the virtual machine boots or for the one that KDIR names.

# An unpacked kernel's headers lie in two directories, which name each other by installed paths.
unpacked_headers = -C $(1)/headers-common O=$(abspath $(1))/headers

ifdef KDIR
MODULE_DIR := $(O)/module-kdir
KBUILD_ARGS := -C $(KDIR)
else ifdef DEBUG_KERNEL
MODULE_DIR := $(O)/module-debug
KBUILD_ARGS := -C $(DEPS)/debug-kernel/build
module-sources: | debug-kernel
else ifeq ($(CROSS),arm64)
MODULE_DIR := $(O)/module
KBUILD_ARGS := $(call unpacked_headers,$(DEPS)/arm64) \
	CC=$(abspath $(DEPS))/arm64/usr/bin/aarch64-linux-gnu-gcc-14
else ifneq ($(filter-out 6.12,$(LINUX)),)
MODULE_DIR := $(O)/module-$(LINUX)
KBUILD_ARGS := $(call unpacked_headers,$(KERNEL)-$(LINUX)) \
	CC=$(abspath $(KERNEL))-$(LINUX)/usr/bin/x86_64-linux-gnu-gcc-14
module-sources: | $(KERNEL)-$(LINUX)
$(KERNEL)-$(LINUX):
	@test -d $@ || scripts/unpack-linux.sh kernel $@ $(LINUX)
else
MODULE_DIR := $(O)/module
KBUILD_ARGS := $(call unpacked_headers,$(KERNEL))
module-sources: | $(KERNEL)
endif
# Type information would need pahole, and the module works without it.
KBUILD_ARGS += CONFIG_DEBUG_INFO_BTF_MODULES= PAHOLE_VERSION='$$(CONFIG_PAHOLE_VERSION)'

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
