# SPDX-License-Identifier: MIT
"""Runs kernels on every platform in turn, twice over, and prints the platforms' names."""

import numpy as np
import pyopencl as cl

platforms = cl.get_platforms()
for number, platform in enumerate(2 * platforms):
    context = cl.Context(platform.get_devices())
    queue = cl.CommandQueue(context)
    program = cl.Program(context, f"kernel void k(global int *p) {{ *p = {number}; }}").build()
    buffer, result = cl.Buffer(context, 0, 4), np.full(1, -1, np.int32)
    program.k(queue, (1,), None, buffer)
    cl.enqueue_copy(queue, result, buffer)
    assert result[0] == number
print(*sorted(platform.name for platform in platforms))
