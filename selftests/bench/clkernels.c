// SPDX-License-Identifier: MIT
/*
 * Throughput of many kinds of kernel, written as for a GPU: clkernels [KERNEL]...
 *
 * It times and prints as clbench does. The kernels are in mix/, and their C references in cases/.
 */
#include "cases/cases.h"

#define CASE(kernel) { .name = #kernel, .measure = kernel },

static const struct bench_case cases[] = { MIX_CASES(CASE) };

int main(int argc, char **argv)
{
	return run_cases(cases, ARRAY_SIZE(cases), "mix", argc, argv);
}
