/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_MATH64_H
#define HALTER_STANDIN_MATH64_H

#define div_u64(dividend, divisor) ((dividend) / (divisor))
#define div64_u64(dividend, divisor) ((dividend) / (divisor))

#endif
