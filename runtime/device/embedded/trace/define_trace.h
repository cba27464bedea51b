/* SPDX-License-Identifier: MIT */
/* The embedded device has no tracepoints to define. */
