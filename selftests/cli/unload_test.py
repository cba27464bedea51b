#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""F10: a program that unloads the library with a kernel running, and printing, exits cleanly."""

import os
import subprocess
import sys

PROGRAM = """
import _ctypes, ctypes as c, sys, time
library = c.CDLL(sys.argv[1])
def call(name, *arguments):
    function = library[name]
    function.restype = c.c_void_p
    return c.c_void_p(function(*arguments))
platform, device = c.c_void_p(), c.c_void_p()
call("clGetPlatformIDs", 1, c.byref(platform), None)
call("clGetDeviceIDs", platform, c.c_ulong(0xFFFFFFFF), 1, c.byref(device), None)
context = call("clCreateContext", None, 1, c.byref(device), None, None, None)
queue = call("clCreateCommandQueue", context, device, c.c_ulong(0), None)
source = c.c_char_p(b'kernel void k() { for (;;) printf("%999d", 1); }')
program = call("clCreateProgramWithSource", context, 1, c.byref(source), None, None)
assert not library.clBuildProgram(program, 0, None, None, None, None)
assert not library.clEnqueueTask(queue, call("clCreateKernel", program, b"k", None), 0, None, None)
sys.stdin.read()
_ctypes.dlclose(library._handle)
time.sleep(0.1)
"""

command = [sys.executable, "-c", PROGRAM, f"{os.environ['BUILD_DIR']}/libhalter.so.0"]
with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
    is_running = len(process.stdout.read(999)) == 999
    process.stdin.close()
    good = process.wait() == 0 and is_running
print(f"KTAP version 1\n1..1\n{'ok' if good else 'not ok'} 1 unloaded_with_a_full_pipe")
sys.exit(not good)
