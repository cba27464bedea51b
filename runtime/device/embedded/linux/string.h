/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_STRING_H
#define HALTER_STANDIN_STRING_H

#include <string.h>

#endif
