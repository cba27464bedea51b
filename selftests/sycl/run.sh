#!/bin/bash
# SPDX-License-Identifier: MIT
# Runs the SYCL programs in BUILD_DIR through both of DPC++'s back ends.
source selftests/ktap.sh

readonly sample=$BUILD_DIR/samples/sycl features=$BUILD_DIR/selftests/sycl/features

# on BACK-END ARGUMENT...: halter run. A hang is a failure too.
on() {
	ONEAPI_DEVICE_SELECTOR=$1:0 timeout 300 "$BUILD_DIR/halter" run "${@:2}" 2>&1
}

# expect_status STATUS COMMAND...: leaves what it printed in $output.
expect_status() {
	local status=0

	output=$("${@:2}") || status=$?
	((status == $1)) || fail "exit status $status, not $1:"$'\n'"$output"
}

expect_no_report() {
	[[ $output != *halter:* ]] || fail "$output"
}

check_sample() {
	expect_status 0 on "$1" -- "$sample"
	expect_match "$output" '^Device: Halter'
	expect_match "$output" '^The results are right'
	expect_no_report
}

check_timeout() {
	expect_status 2 on "$1" --timeout 250ms -- "$sample" endless
	expect_match "$output" '^halter: timeout: kernel .*count_steps'
	expect_match "$output" '^SYCL threw'
}

check_features() {
	expect_status 0 on "$1" -- "$features${2-}"
	expect_match "$output" '^stream 1 1\.5$'
	expect_match "$output" '^printf 1 2\.50 text$'
	expect_no_report
}

check_unoptimised() {
	check_features "$1" _debug
}

check_assertion() {
	expect_status 134 on "$1" -- "${features}_debug" assertion
	expect_match "$output" 'global id: \[77,0,0\].*Assertion .i != 77. failed'
}

for back_end in level_zero opencl; do
	for check in sample timeout features unoptimised assertion; do
		eval "test_${back_end}_$check() { check_$check $back_end; }"
	done
done

HALTER_CACHE_DIR=$(mktemp -d) || exit
export HALTER_CACHE_DIR
trap 'rm -rf "$HALTER_CACHE_DIR"' EXIT
ulimit -c 0
run_cases
