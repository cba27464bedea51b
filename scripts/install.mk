# SPDX-License-Identifier: MIT
# make install and make uninstall. The command finds the library, and the library the compiler, by
# relative paths, so nothing is built again for another PREFIX.

PREFIX ?= /usr/local
LIBDIR ?= $(prefix)/lib
ICDDIR ?= $(if $(system_wide),,$(prefix))/etc/OpenCL/vendors

prefix = $(PREFIX:%/=%)
libdir = $(LIBDIR:%/=%)
homedir = $(libdir)/halter
docdir = $(prefix)/share/doc/halter

# The dynamic linker searches these, and whoever may write there may write to /etc.
system_wide = $(filter /usr /usr/local,$(prefix))

# manifest,VERB: a recipe line for all that is installed.
define manifest
$(call $(1)_program,$(O)/halter,$(prefix)/bin/halter)
$(call $(1)_program,$(O)/halter-cc,$(homedir)/halter-cc)
$(call $(1)_file,$(O)/$(SONAME),$(libdir)/$(SONAME))
$(call $(1)_link,$(SONAME),$(libdir)/libhalter.so)
$(call $(1)_link,../$(SONAME),$(homedir)/$(SONAME))
$(call $(1)_output,echo '$(libdir)/$(SONAME)',$(homedir)/vendors/halter.icd)
$(call $(1)_output,echo '$(libdir)/$(SONAME)',$(ICDDIR)/halter.icd)
$(call $(1)_output,$(installed_pkg_config_file),$(libdir)/pkgconfig/halter.pc)
$(call each,$(1),runtime/include,*/*.h,$(prefix)/include)
$(call $(1)_file,uapi/halter_accel.h,$(prefix)/include/drm/halter_accel.h)
$(call $(1)_file,scripts/70-halter.rules,$(prefix)/lib/udev/rules.d/70-halter.rules)
$(call $(1)_file,runtime/cli/halter.bash,$(prefix)/share/bash-completion/completions/halter)
$(call $(1)_file,Documentation/halter.1,$(prefix)/share/man/man1/halter.1)
$(call each,$(1),.,README.md $(addprefix Documentation/*.,md png svg) samples/*.*,$(docdir))
endef

# Deepest first. Every other directory is shared with other software.
own_directories = $(homedir)/vendors $(homedir) $(docdir)/Documentation $(docdir)/samples $(docdir)

installed_pkg_config_file = $(call pkg_config_file,$(libdir),$(prefix)/include) \
	$(if $(system_wide),| sed 's/ -Wl[^ ]*//')

define newline


endef

# each,VERB,FROM,PATTERNS,TO: the files keep their paths below FROM.
each = $(foreach file,$(wildcard $(addprefix $(2)/,$(3))), \
	$(call $(1)_file,$(file),$(file:$(2)/%=$(4)/%))$(newline))

# announce,VERB,PATH: as say does for a target.
announce = $(if $(V),,@printf '  %-7s %s\n' $(1) '$(DESTDIR)$(2)';)

install_file = $(call announce,INSTALL,$(2)) install -Dp -m 644 $(1) '$(DESTDIR)$(2)'
install_program = $(call announce,INSTALL,$(2)) install -Dp -m 755 $(1) '$(DESTDIR)$(2)'
install_link = $(call announce,LN,$(2)) ln -sfn $(1) '$(DESTDIR)$(2)'
install_output = $(call announce,INSTALL,$(2)) $(1) | \
	install -D -m 644 /dev/stdin '$(DESTDIR)$(2)'

uninstall_file = $(call announce,RM,$(2)) rm -f '$(DESTDIR)$(2)'
uninstall_program = $(uninstall_file)
uninstall_link = $(uninstall_file)
uninstall_output = $(uninstall_file)

# Only root can, and a staged tree is not the system's yet.
update_linker_cache = $(if $(system_wide),$(if $(DESTDIR),,@[ $$(id -u) != 0 ] || /sbin/ldconfig))

ifneq ($(filter install uninstall,$(MAKECMDGOALS)),)
ifneq ($(words $(PREFIX)) $(filter /%,$(PREFIX)),1 $(PREFIX))
$(error PREFIX must be an absolute path without spaces, and is '$(PREFIX)')
endif
ifeq ($(filter $(prefix)/lib $(prefix)/lib/$(MULTIARCH),$(libdir)),)
$(error LIBDIR must be $(prefix)/lib or $(prefix)/lib/$(MULTIARCH), where halter looks)
endif
endif

.PHONY: install uninstall compiler-packages
install: all
	$(call manifest,install)
	$(update_linker_cache)

uninstall:
	$(call manifest,uninstall)
	@for directory in $(own_directories:%='$(DESTDIR)%'); do \
		[ ! -d "$$directory" ] || rmdir --ignore-fail-on-non-empty "$$directory"; \
	done
	$(update_linker_cache)

# For debian/rules: what halter-cc runs and links kernels with, which no ELF header tells.
compiler-packages:
	@echo 'clang-$(LLVM), llvm-spirv-$(SPIRV), binutils, libsleef3 (>= 3.5.1), libgcc-s1'
