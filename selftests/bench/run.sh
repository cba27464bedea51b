#!/bin/bash
# SPDX-License-Identifier: MIT
# What "make bench" runs: run.sh BUILD-DIR POCL-PREFIX INTEL-PREFIX ROUNDS [PART...]
set -euo pipefail

readonly here=${0%/*} halter=$1/halter programs=$1/selftests/bench pocl=$2 intel=$3 rounds=$4
readonly all_parts=(clbench kernels overheads first slicing timeout roofline clpeak clblast)
shift 4

compare() {
	"$here/compare" --halter "$halter" --rounds "$rounds" \
		--peer pocl3=/etc/OpenCL/vendors/pocl.icd \
		--peer "pocl7=$pocl/etc/OpenCL/vendors/pocl.icd" \
		--peer "intel=$intel/etc/OpenCL/vendors/intel-ocl-cpu.icd" "$@"
}

# A C++ program would load the system's libstdc++, which can be too old for conda-forge's peers.
readonly with_new_libstdcxx=(env "LD_PRELOAD=$intel/lib/libstdc++.so.6")

part_clbench() {
	echo "Ten kernels (ms)"
	compare -- "$programs/clbench"
}

part_kernels() {
	echo "Kernels of many kinds (ms)"
	compare -- "$programs/clkernels"
}

part_overheads() {
	echo "Overheads (us; responsive, endless and idle in ms)"
	# The others are parts of these, or describe the experiment.
	compare --only 'median|p99|per_|max|cpu|with_event|small_|transfer' -- "$programs/cllatency"
}

part_first() {
	echo "The first result, with a cold and a warm cache (ms; memory in MiB)"
	compare -- "$programs/startup" "$programs/cllatency"
}

part_slicing() {
	echo "A lone dispatch in slices, against one slice for each unit"
	"$halter" run -- "$programs/clslicing"
}

part_timeout() {
	echo "Overshoot of a 10 ms limit"
	"$halter" run --log off -- "$programs/cltimeout"
}

part_roofline() {
	echo "Halter's shares of the machine's peaks"
	"$here/roofline.py" --halter "$halter" --peak "$programs/peak" --rounds "$rounds" \
		"$programs/clbench" "$programs/clkernels"
}

# It is slow, and each of its figures is already a mean.
part_clpeak() {
	echo "clpeak, one round (global memory in GB/s, arithmetic in GFLOPS)"
	compare --rounds 1 --higher -- "${with_new_libstdcxx[@]}" "$here/clpeak.sh" \
		--global-bandwidth --compute-sp
}

part_clblast() {
	echo "CLBlast's SGEMM (ms)"
	compare -- "${with_new_libstdcxx[@]}" "$programs/clgemm"
}

(($#)) || set -- "${all_parts[@]}"
for part; do
	declare -F "part_$part" >/dev/null && continue
	echo "PARTS: there is no part '$part'; there are: ${all_parts[*]}" >&2
	exit 2
done
for part; do
	"part_$part"
	echo
done
