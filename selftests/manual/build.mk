# SPDX-License-Identifier: MIT
# The manual's examples run the samples.

TEST_PROGRAMS += $(SAMPLES)
