/* SPDX-License-Identifier: MIT */
/* What the transfers of buffers and of images share. Regions are in bytes, rows and slices. */
#ifndef HALTER_OPENCL_TRANSFER_H
#define HALTER_OPENCL_TRANSFER_H

#include "opencl/buffer.h"
#include "opencl/command.h"

/* One end of a transfer, as the application gives it. */
struct ocl_side {
	bool is_buffer;
	const void *memory; /* a cl_mem, or the host's bytes */
	const size_t *origin;
	size_t row_pitch;
	size_t slice_pitch;
};

#define OCL_BUFFER_RECT(...) (&(const struct ocl_side){ true, __VA_ARGS__ })
#define OCL_HOST_RECT(...) (&(const struct ocl_side){ false, __VA_ARGS__ })
#define OCL_BUFFER_AT(buffer, offset) OCL_BUFFER_RECT(buffer, (const size_t[3]){ offset }, 0, 0)
#define OCL_HOST_AT(host) OCL_HOST_RECT(host, (const size_t[3]){ 0 }, 0, 0)

/* The same, once it is checked. */
struct ocl_span {
	cl_mem buffer; /* or an image; NULL for the host */
	char *start;
	size_t length; /* to the end of the last row */
	size_t pitch[2];
};

cl_int ocl_locate(struct ocl_call *call, const struct ocl_side *side, const size_t *region,
		  struct ocl_span *span);

/* Checks the two ends against each other, and enqueues the copy. */
cl_int ocl_transfer(const struct ocl_command *command, const struct ocl_span *to,
		    const struct ocl_span *from, const size_t *region);

/* @start is the offset or the address of the @size bytes to be filled. */
cl_int ocl_check_pattern(const struct ocl_call *call, const void *pattern, size_t pattern_size,
			 size_t start, size_t size);

/* Their work is a struct core_copy and a struct core_fill. */
ocl_submit_fn ocl_submit_copy, ocl_submit_fill;

#endif
