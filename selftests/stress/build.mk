# SPDX-License-Identifier: MIT

TEST_CFLAGS_stress = $(DEVICE_CFLAGS)
TEST_OBJS_stress = $(DEVICE_OBJS)
TEST_LIBS_stress = $(DEVICE_LIBS) -lxxhash
