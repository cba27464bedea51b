# SPDX-License-Identifier: MIT
# The client of the uAPI, with the embedded device. Its users compile with DEVICE_CFLAGS, include
# "device/device.h", and link DEVICE_OBJS and DEVICE_LIBS.

DEVICE_CFLAGS := -Iuapi -Iruntime \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags libdrm liburing 2>/dev/null))
DEVICE_LIBS := $(shell pkg-config --libs libdrm liburing 2>/dev/null) -pthread

DEVICE_CLIENT_OBJS := $(patsubst %.c,$(O)/%.o,$(wildcard runtime/device/*.c))
EMBEDDED_SOURCES := $(wildcard kmod/*.c) $(wildcard runtime/device/embedded/*.c)
EMBEDDED_OBJS := $(EMBEDDED_SOURCES:%.c=$(O)/%.o)
DEVICE_OBJS := $(DEVICE_CLIENT_OBJS) $(O)/runtime/device/embedded.o

# Kernel code is written for the kernel's rules on aliasing.
EMBEDDED_CFLAGS := -Iruntime/device/embedded -iquote . -fno-strict-aliasing -fno-lto
OBJCOPY ?= objcopy

$(DEVICE_CLIENT_OBJS) $(EMBEDDED_OBJS): $(O)/%.o: %.c
	$(call say,CC)$(CC) $(BASE_CFLAGS) $(DEVICE_CFLAGS) -pthread -fPIC -fvisibility=hidden \
		$(CPPFLAGS) $(CFLAGS) $(SANITIZERS) \
		$(if $(filter $@,$(EMBEDDED_OBJS)),$(EMBEDDED_CFLAGS)) -c $< -o $@

# One object that shows only embedded.h, so that the kernel's names cannot clash with the runtime's.
$(O)/runtime/device/embedded.o: $(EMBEDDED_OBJS)
	$(call say,LD)$(LD) -r $^ -o $@ && \
		$(OBJCOPY) --wildcard --keep-global-symbol='halter_embedded_*' $@

-include $(DEVICE_CLIENT_OBJS:.o=.d) $(EMBEDDED_OBJS:.o=.d)
