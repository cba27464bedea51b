/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_ERR_H
#define HALTER_STANDIN_ERR_H

#include <linux/types.h>

#define MAX_ERRNO 4095

#define ERR_PTR(error) ((void *)(intptr_t)(error))
#define PTR_ERR(pointer) ((int)(intptr_t)(pointer))
#define IS_ERR(pointer) ((uintptr_t)(pointer) >= (uintptr_t)ERR_PTR(-MAX_ERRNO))

#endif
