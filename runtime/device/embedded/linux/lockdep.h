/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_LOCKDEP_H
#define HALTER_STANDIN_LOCKDEP_H

#include <assert.h>

#define lockdep_assert_held(mutex) assert((mutex)->held)

#endif
