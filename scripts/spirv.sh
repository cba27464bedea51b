#!/bin/bash
# SPDX-License-Identifier: MIT
# Compiles OpenCL C to SPIR-V for the tests and samples, as an application's own tools would.
#
#   spirv.sh TRANSLATOR-VERSION SOURCE OUTPUT [CLANG-OPTION...]
set -euo pipefail

readonly version=$1 source=$2 output=$3
shift 3

# The translator reads only the bitcode of its own LLVM, and before 16 only typed pointers.
((version >= 16)) || set -- -Xclang -no-opaque-pointers "$@"
"clang-$version" --target=spir64 -cl-std=CL3.0 -cl-kernel-arg-info -Wall -Werror \
	-O1 -Xclang -disable-llvm-passes -fno-finite-loops -emit-llvm -c -o - "$@" "$source" |
	"llvm-spirv-$version" -o "$output" \
		--spirv-ext=+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max
