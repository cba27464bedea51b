# SPDX-License-Identifier: MIT
# The reference of the uAPI, from its comments.

# kernel-doc writes a page for each item, with a heading of its own.
$(O)/halter_accel.7: uapi/halter_accel.h | $(KERNEL)
	$(call say,DOC)$(KERNEL)/usr/lib/linux-kbuild-*/scripts/kernel-doc -man $< | \
		sed -e '1s/.*/.TH HALTER_ACCEL 7 "" Halter/' -e '1!{/^\.TH /d}' -e 's/^- /.IP - 2\n/' >$@

.PHONY: uapi-reference
uapi-reference: $(O)/halter_accel.7
