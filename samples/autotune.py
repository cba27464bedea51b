#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Sweeps variants of a matrix product in one process, and prints the best.

The variants are as a careless generator makes them: some never end, some write out of bounds, and
some do not compile. Each of those costs one command. Run it with: halter run -- python3 autotune.py
"""

import ctypes
import itertools
from typing import Any

import numpy as np
import pyopencl as cl

N = 256
LIMIT_MS = 200

# From CL/cl_ext_halter.h.
QUEUE_KERNEL_TIMEOUT = 1 << 20
ERROR_KERNEL_TIMEOUT = -7103

SOURCE = """
kernel void product(global const float *a, global const float *b, global float *c)
{
    int x = get_global_id(0), y = get_global_id(1) * ROWS;
    float sum[ROWS] = {0};

    /* A step that does not divide N skips the end of this loop. */
    for (int k = 0; k != N; k = (k + STEP) % (N + 2))
        for (int i = 0; i < STEP; i++)
            for (int row = 0; row < ROWS; row++)
                sum[row] += a[(y + row) * N + (k + i) % N] * b[(k + i) % N * N + x];
    for (int row = 0; row < ROWS; row++)
        c[(y + row) * PITCH + x] = sum[row];
}
"""

CHOICES = {
    "TILE": (16, 64),
    "ROWS": (1, 4),
    "STEP": (1, 2, 3),
    "PITCH": ("N", "N/2", "N*N", "M"),
}

set_timeout = ctypes.CDLL("libhalter.so.0")["__ti_set_kernel_timeout_ms"]
set_timeout.argtypes = (ctypes.c_void_p, ctypes.c_uint)


class Tuner:
    def __init__(self) -> None:
        self.context = cl.create_some_context(interactive=False)
        properties: Any = cl.command_queue_properties.PROFILING_ENABLE | QUEUE_KERNEL_TIMEOUT
        self.queue = cl.CommandQueue(self.context, properties=properties)
        self.a, self.b = np.random.default_rng(1).random((2, N, N), dtype=np.float32)

    def buffers(self) -> list[cl.Buffer]:
        """Fresh ones each time: a wild write may have hit any buffer before it faulted."""
        flags = cl.mem_flags.COPY_HOST_PTR
        matrices = (self.a, self.b, np.zeros_like(self.a))
        return [cl.Buffer(self.context, flags, hostbuf=matrix) for matrix in matrices]

    def measure(self, variant: dict[str, object]) -> float | str:
        """Returns the milliseconds that it takes, or what is wrong with it."""
        options = [f"-D{name}={value}" for name, value in (variant | {"N": N}).items()]
        try:
            kernel = cl.Program(self.context, SOURCE).build(options).product
        except cl.RuntimeError:
            return "does not compile"
        set_timeout(kernel.int_ptr, LIMIT_MS)
        buffers = self.buffers()
        size = (N, N // int(str(variant["ROWS"])))
        event = kernel(self.queue, size, (variant["TILE"], 1), *buffers)
        self.queue.finish()
        if status := event.command_execution_status:
            return "timed out" if status == ERROR_KERNEL_TIMEOUT else "faulted"
        result = np.empty_like(self.a)
        cl.enqueue_copy(self.queue, result, buffers[-1])
        if not np.allclose(result, self.a @ self.b, rtol=1e-4):
            return "wrong result"
        return float(event.profile.end - event.profile.start) / 1e6


def main() -> None:
    tuner = Tuner()
    times = {}
    for values in itertools.product(*CHOICES.values()):
        variant: dict[str, object] = dict(zip(CHOICES, values, strict=True))
        name = " ".join(f"{key}={value}" for key, value in variant.items())
        outcome = tuner.measure(variant)
        if isinstance(outcome, float):
            times[name], outcome = outcome, f"{outcome:.2f} ms"
        print(f"{name}: {outcome}", flush=True)
    best = min(times, key=times.__getitem__)
    print(f"best: {best} in {times[best]:.2f} ms")


if __name__ == "__main__":
    main()
