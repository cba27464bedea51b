# SPDX-License-Identifier: MIT
# The library, the halter command, and the files by which loaders and builds find the library.

-include runtime/device/build.mk

runtime_objects = $(patsubst %.c,$(O)/%.o,$(wildcard runtime/$(1)/*.c))
CORE_OBJS := $(call runtime_objects,core) $(call runtime_objects,core/gpu) \
	$(O)/$(ARCH_DIR)/context.o $(O)/$(ARCH_DIR)/isa.o
OPENCL_OBJS := $(call runtime_objects,opencl)
LEVEL_ZERO_OBJS := $(call runtime_objects,level_zero)
CLI_OBJS := $(call runtime_objects,cli)
RUNTIME_OBJS := $(CORE_OBJS) $(OPENCL_OBJS) $(LEVEL_ZERO_OBJS) $(CLI_OBJS)

RUNTIME_CFLAGS = -Iruntime -Iruntime/include -pthread -DHALTER_SONAME='"$(SONAME)"' \
	-DLIBCLC_PATH='"$(LIBCLC)"' -DLIBCLC_PACKAGE='"libclc-$(LLVM)"' $(DEVICE_CFLAGS)
CORE_LIBS = $(DEVICE_LIBS) -lxxhash -lm -pthread
RUNTIME_MAP := $(wildcard runtime/halter.map)

CANCELLATION_POINTS := $(shell grep -oP '^SHIELD.\K\w+' runtime/core/cancel.c)

# -Bsymbolic: the dispatch table must hold this library's entry points, not the loader's of the
# same names. -z nodelete: its threads outlive a dlclose().
LIBRARY_LDFLAGS = -shared -Wl,-soname,$(SONAME) -Wl,-Bsymbolic -Wl,-z,nodelete -Wl,--build-id \
	$(CANCELLATION_POINTS:%=-Wl,--wrap=%) \
	$(if $(SANITIZE),,-Wl,-z,defs) $(RUNTIME_MAP:%=-Wl,--version-script=%)

# What halter-cc runs and loads, for the cache's keys. The libraries are named by their own paths,
# since the links to them come only with the development packages.
tool = $(foreach path,$(1),{ "$(path)", "$(2)", $(or $(3),false) },)
COMPILER_TOOLS = $(call tool,$(LLVM_DIR)/bin/clang,clang-$(LLVM)) \
	$(call tool,$(KERNEL_LINKER),binutils) \
	$(call tool,$(SPIRV_TRANSLATOR),llvm-spirv-$(SPIRV),true) \
	$(call tool,$(realpath $(LLVM_DIR)/lib/libLLVM.so),libllvm$(LLVM)) \
	$(call tool,$(sort $(realpath $(wildcard $(LLVM_DIR)/lib/libclang-cpp.so*))),libclang-cpp$(LLVM))
$(O)/runtime/core/compiler.o: RUNTIME_CFLAGS += -DCOMPILER_TOOLS='$(COMPILER_TOOLS)'
$(O)/runtime/cli/library.o: RUNTIME_CFLAGS += -DHALTER_MULTIARCH='"$(MULTIARCH)"'

# The names of the functions that Level Zero's headers declare, less their "ze".
ENTRY_POINTS := $(O)/runtime/level_zero/entry_points.h
$(ENTRY_POINTS): runtime/build.mk $(wildcard runtime/include/level_zero/*.h)
	$(call say,GEN)printf '#include <level_zero/%s.h>\n' ze_halter zes_api zet_api | \
		$(CC) -Iruntime/include $(CPPFLAGS) -E -P - | tr '\n' ' ' | \
		grep -oE 'ze_result_t +ze[st]?[A-Z]\w*\(' | \
		sed -E 's/.* ze(\w+)\(/ENTRY_POINT(\1)/' | sort -u >$@; test -s $@
$(O)/runtime/level_zero/absent.o: $(ENTRY_POINTS)
$(O)/runtime/level_zero/absent.o: RUNTIME_CFLAGS += -I$(dir $(ENTRY_POINTS))

$(RUNTIME_OBJS): $(O)/%.o: %.c
	$(call say,CC)$(CC) $(BASE_CFLAGS) $(RUNTIME_CFLAGS) -fPIC -fno-semantic-interposition \
		$(CPPFLAGS) $(CFLAGS) $(SANITIZERS) -c $< -o $@

$(O)/$(SONAME): $(CORE_OBJS) $(OPENCL_OBJS) $(LEVEL_ZERO_OBJS) $(DEVICE_OBJS) $(RUNTIME_MAP)
	$(call say,LD)$(CC) $(LIBRARY_LDFLAGS) $(CFLAGS) $(SANITIZERS) $(LDFLAGS) \
		$(filter %.o,$^) $(CORE_LIBS) -o $@

$(O)/libhalter.so: $(O)/$(SONAME)
	$(call say,LN)ln -sf $(SONAME) $@

# For programs that use a part of core: the command and the unit tests.
$(O)/runtime/libcore.a: $(filter-out %/cancel.o,$(CORE_OBJS)) $(DEVICE_OBJS)
	$(call say,AR)rm -f $@; $(AR) rcs $@ $^

$(O)/halter: $(CLI_OBJS) $(O)/runtime/libcore.a
	$(call say,LD)$(CC) $(CFLAGS) $(SANITIZERS) $(LDFLAGS) $^ $(CORE_LIBS) -o $@

$(O)/vendors/halter.icd: runtime/build.mk
	$(call say,GEN)echo '$(abspath $(O))/$(SONAME)' >$@

# pkg_config_file,LIBDIR,INCLUDEDIR: a command that prints it.
pkg_config_file = sed -e '/^\#/d' -e 's|@VERSION@|$(VERSION)|' -e 's|@LIBDIR@|$(1)|' \
	-e 's|@INCLUDEDIR@|$(2)|' runtime/halter.pc.in

$(O)/halter.pc: runtime/halter.pc.in Makefile
	$(call say,GEN)$(call pkg_config_file,$(abspath $(O)),$(abspath runtime/include)) >$@

$(O)/samples/event_loop: private opencl_app_libs += -luring

all: $(O)/libhalter.so $(O)/halter $(O)/vendors/halter.icd $(O)/halter.pc

-include $(RUNTIME_OBJS:.o=.d)
