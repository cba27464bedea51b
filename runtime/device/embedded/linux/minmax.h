/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_MINMAX_H
#define HALTER_STANDIN_MINMAX_H

#define pick(type, a, op, b)             \
	({                               \
		type a_ = (a), b_ = (b); \
		a_ op b_ ? a_ : b_;      \
	})

#define min_t(type, a, b) pick(type, a, <, b)
#define max_t(type, a, b) pick(type, a, >, b)
#define min(a, b) min_t(typeof(a), a, b)
#define max(a, b) max_t(typeof(a), a, b)

#define swap(a, b)                    \
	do {                          \
		typeof(a) old_ = (a); \
		(a) = (b);            \
		(b) = old_;           \
	} while (0)

#endif
