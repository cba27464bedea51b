# SPDX-License-Identifier: MIT
# The client of the uAPI, with the embedded device. Its users compile with DEVICE_CFLAGS, include
# "device/device.h", and link DEVICE_OBJS and DEVICE_LIBS.

DEVICE_CFLAGS := -Iuapi -Iruntime \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags libdrm 2>/dev/null))
DEVICE_LIBS := $(shell pkg-config --libs libdrm 2>/dev/null) -pthread
DEVICE_OBJS :=
