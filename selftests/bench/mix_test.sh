#!/bin/bash
# SPDX-License-Identifier: MIT
# The kernels of clkernels, at small sizes, give right results. The guest is too slow for so many.
. selftests/ktap.sh

readonly clkernels=$BUILD_DIR/selftests/bench/clkernels
export CLBENCH_SMALL=1

test_clkernels() {
	local kernel output

	output=$("$clkernels" 2>&1) || fail "status $?:"$'\n'"$output"
	for kernel in selftests/bench/mix/*.cl; do
		kernel=${kernel##*/}
		expect_match "$output" "^${kernel%.cl} .* ok$"
	done
	[[ $output != *halter:* ]] || fail "$output"
}

run_cases
