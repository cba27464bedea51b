/* SPDX-License-Identifier: MIT */
/* The cases of clkernels. Each runs the kernel of its name, and returns whether it was right. */
#ifndef HALTER_BENCH_CASES_H
#define HALTER_BENCH_CASES_H

#include "../harness.h"

#define MIX_CASES(X)     \
	/* filters.c */  \
	X(sobel)         \
	X(blur_rgba)     \
	X(median)        \
	X(convolve)      \
	X(rotate_image)  \
	X(yuv_to_rgb)    \
	X(fir_short)     \
	/* ordering.c */ \
	X(bitonic_step)  \
	X(bitonic_local) \
	X(radix_pass)    \
	X(scan_blelloch) \
	X(scan_hillis)   \
	X(bfs_level)     \
	X(binary_search) \
	/* hashes.c */   \
	X(sha256)        \
	X(crc32)         \
	X(philox)        \
	X(monte_carlo)   \
	/* rays.c */     \
	X(raytrace)      \
	/* algebra.c */  \
	X(stream_float8) \
	X(sgemm_float4)  \
	X(transpose)     \
	X(matvec)        \
	X(dot_product)   \
	X(kmeans)        \
	X(kepler_double)

#define DECLARE_CASE(name) bool name(struct bench *bench);
MIX_CASES(DECLARE_CASE)

#endif
