# SPDX-License-Identifier: MIT

# A char is signed in OpenCL C, and the runtime's arithmetic must round the same on every host.
ARCH_CFLAGS += -fsigned-char -ffp-contract=off
