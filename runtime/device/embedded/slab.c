// SPDX-License-Identifier: MIT

#include <linux/slab.h>

__thread unsigned int mutexes_held;
