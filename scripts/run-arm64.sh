#!/bin/bash
# SPDX-License-Identifier: MIT
# Runs tests of an arm64 build on the embedded device, under qemu-user. Then clbench checks its
# kernels' results.
#
#   run-arm64.sh BUILD-DIR LIBRARY-DIR TEST...
set -euo pipefail

build=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export BUILD_DIR=$build TMPDIR=$scratch HALTER_CACHE_DIR=$scratch/cache HALTER_DEVICE=embedded
export OCL_ICD_VENDORS=$build/vendors

# The emulator would write its cores into the tree.
ulimit -c 0
# It takes seconds to reserve the arena, maybe on a kernel's clock. Under a limit there is no arena.
ulimit -v $((64 << 20))
emulator=(qemu-aarch64 -L /usr/aarch64-linux-gnu -E "LD_LIBRARY_PATH=$2")
failed=0
for test in "${@:3}"; do
	command=("${emulator[@]}" "$build/selftests/${test}_test")
	[[ $test != device/* ]] || command+=(-V module)
	if output=$("${command[@]}" 2>&1); then
		echo "$test: ${output##*Totals: }"
	else
		printf '%s\n%s: FAILED\n' "$output" "$test"
		failed=1
	fi
done
CLBENCH_SMALL=1 "${emulator[@]}" "$build/selftests/bench/clbench" || failed=1
exit "$failed"
