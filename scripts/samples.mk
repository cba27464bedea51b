# SPDX-License-Identifier: MIT
# Each samples/NAME.c is a program, built as any application would be.

SAMPLES := $(patsubst %.c,$(O)/%,$(wildcard samples/*.c))

$(SAMPLES): $(O)/%: %.c | $(O)/libhalter.so
	$(call say,CC)$(CC) $(BASE_CFLAGS) $(OPENCL_APP_CFLAGS) $(SANITIZERS) $(CPPFLAGS) $(CFLAGS) \
		$(LDFLAGS) -o $@ $< $(call opencl_app_libs,..) -lm

# Its report gives lines, whatever CFLAGS are.
$(O)/samples/deadlock: private opencl_app_libs = -g $(call level_zero_app_libs,..)

.PHONY: samples
samples: all $(SAMPLES)

# The README's picture.
.PHONY: picture
picture: all $(O)/samples/timeline
	$(O)/halter run --units 2 --trace $(O)/timeline.json -- $(O)/samples/timeline
	scripts/draw_trace.py $(O)/timeline.json >$(O)/trace.svg
	cp $(O)/trace.svg Documentation/trace.svg

-include $(SAMPLES:=.d)
