# SPDX-License-Identifier: MIT
# Each part of the tree has its rules in a build.mk of its own. All output goes to $(O).

VERSION := 0.1.0
O ?= build

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Werror -Wshadow -Wmissing-prototypes -Wstrict-prototypes \
	-Wno-unused-parameter
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all \
	-fno-omit-frame-pointer)
BASE_CFLAGS = -std=gnu11 -D_GNU_SOURCE -DHALTER_VERSION='"$(VERSION)"' $(WARNINGS) -MMD -MP

# The newest supported LLVM that is installed whole, unless LLVM=19 or the like names one.
LLVM ?= $(firstword $(foreach v,22 21 20 19,$(if $(and \
	$(wildcard /usr/lib/llvm-$(v)/include/llvm-c/Core.h), \
	$(wildcard /usr/lib/llvm-$(v)/bin/clang), \
	$(wildcard /usr/lib/llvm-$(v)/bin/ld.lld)),$(v))))
LLVM_DIR = /usr/lib/llvm-$(LLVM)

# say,VERB: the start of a recipe line that prints one short line, unless V=1.
say = $(if $(V),,@printf '  %-7s %s\n' '$(1)' '$@';) mkdir -p $(@D);

.DELETE_ON_ERROR:
.PHONY: all clean
all:

-include runtime/compiler/build.mk
-include runtime/compiler/builtins/build.mk
-include runtime/build.mk
-include selftests/build.mk

clean:
	rm -rf $(O)
