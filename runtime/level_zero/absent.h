/* SPDX-License-Identifier: MIT */
/* Apart from the API's headers, whose prototypes the absent functions do not have. */
#ifndef HALTER_LEVEL_ZERO_ABSENT_H
#define HALTER_LEVEL_ZERO_ABSENT_H

#include <stdint.h>

/* Returns ZE_RESULT_ERROR_UNSUPPORTED_FEATURE, and makes that the thread's last error. */
uint32_t lz_unsupported(const char *name);

#endif
