#!/bin/bash
# SPDX-License-Identifier: MIT
# run.sh BUILD ROUNDS: for "make test-gpu". The tests on the first GPU, and then its figures beside
# those of NVIDIA's OpenCL. It fails if a test does, or if a figure misses its target.
set -uo pipefail

build=$(realpath "$1") rounds=$2 status=0
vendor=$(mktemp -d)
trap 'rm -r "$vendor"' EXIT
echo libnvidia-opencl.so.1 >"$vendor/nvidia.icd"
unset OCL_ICD_FILENAMES

step() {
	echo
	echo "== $1"
	"${@:2}" || status=1
}

"$build/halter" run --engine gpu true || exit
"$build/halter" info --engine gpu | grep ^GPU:

step Tests env RANDOM_KERNELS=100 RANDOM_JOBS=4 python3 -B scripts/run_tests.py --build "$build" --gpu
export HALTER_ENGINE=gpu
step 'Stops, and the wait behind a huge dispatch' \
	"$build/halter" run --log off "$build/selftests/bench/clgpu" stop wait
step "The same wait on NVIDIA's OpenCL" \
	env OCL_ICD_VENDORS="$vendor/" "$build/selftests/bench/clgpu" vendor-wait
step 'clbench, in ms' env CLBENCH_LARGE=1 selftests/bench/compare --halter "$build/halter" \
	--peer "nvidia=$vendor/" --rounds "$rounds" --geomean 0.9 -- "$build/selftests/bench/clbench"
exit "$status"
