#!/bin/bash
# SPDX-License-Identifier: MIT
# The benchmarks, at small sizes, and clinfo give right results. No figure is judged.
. selftests/ktap.sh

readonly programs=$BUILD_DIR/selftests/bench
export CLBENCH_SMALL=1

# run COMMAND...: sets $output, and fails unless the command succeeds.
run() {
	output=$("$@" 2>&1) || fail "$* ended with status $?:"$'\n'"$output"
}

expect_figures() {
	local name

	for name; do
		expect_match "$output" "^$name [0-9]+\.[0-9]+ "
	done
}

# A correct program draws no report.
expect_no_report() {
	[[ $output != *halter:* ]] || fail "$output"
}

test_clbench() {
	local kernel

	run "$programs/clbench"
	for kernel in selftests/bench/kernels/*.cl; do
		kernel=${kernel##*/}
		expect_match "$output" "^${kernel%.cl} .* ok$"
	done
	expect_no_report
}

test_clbench_notices_a_wrong_result() {
	sed 's/+ y\[i\]/- y[i]/' selftests/bench/kernels/saxpy.cl >"$TMPDIR/saxpy.cl"
	output=$(CLBENCH_KERNELS=$TMPDIR "$programs/clbench" saxpy) && fail "it succeeded: $output"
	expect_match "$output" '^saxpy .* WRONG$'
}

test_cllatency() {
	run "$programs/cllatency" first roundtrip burst small medium transfer dag10k dag100k \
		responsive endless idle
	expect_figures first_result roundtrip_median burst_per_launch dag{10k,100k}_per_command \
		small_roundtrip medium_median transfer128m_fill responsive_max endless_max idle_cpu
	expect_no_report
}

test_clslicing() {
	run "$programs/clslicing"
	expect_figures slicing_{sliced,whole,ratio}
	expect_no_report
}

test_cltimeout() {
	run "$programs/cltimeout"
	expect_figures timeout_{device,host}_{median,earliest}
}

test_clinfo() {
	run clinfo
	expect_match "$output" '^Number of platforms +1$'
	expect_match "$output" '^ *Platform Name +Halter'
	expect_match "$output" '^Number of devices +1$'
	expect_match "$output" '^ *Device Version +OpenCL 3\.0'
	expect_match "$output" '^ *Device Extensions .*cl_ti_kernel_timeout_compute_unit'
	# clinfo prints a query that failed as <where: what : error -N>, and carries on.
	! grep -E '<.*(error -?[0-9]+|size mismatch)' <<<"$output" || fail "a query failed"
	expect_no_report
}

run_cases
