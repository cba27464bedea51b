/* SPDX-License-Identifier: MIT */
/* Where a GPU says less of itself than the CPU does. */
#ifndef HALTER_OPENCL_GPU_INFO_H
#define HALTER_OPENCL_GPU_INFO_H

#include "opencl/query.h"

/* Returns NULL if the answer is that of any device. */
const struct ocl_answer *ocl_find_gpu_answer(const struct ocl_query *query);

#endif
