/* SPDX-License-Identifier: MIT */
/* Kernels "k(global int *out, int n)" that give one int for each work-item. */
#ifndef HALTER_SELFTESTS_COMPILER_ITEMS_H
#define HALTER_SELFTESTS_COMPILER_ITEMS_H

#include "support.h"

/* The source of such a kernel, as vector code. In @body, i is the global id and l the local id. */
#define ITEM_KERNEL(body)                                \
	"__attribute__((intel_reqd_sub_group_size(16)))" \
	"kernel void k(global int *out, int n) {\n"      \
	"int i = get_global_id(0), l = get_local_id(0), size = get_local_size(0);\n" body "\n}\n"

#define BARRIER "barrier(CLK_LOCAL_MEM_FENCE);"

/* Runs two groups of @size. Returns whether each work-item gave @want, and else prints what not. */
bool items_give(const char *source, int size, int n, int (*want)(int id, int size));

#endif
