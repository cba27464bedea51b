#!/bin/bash
# SPDX-License-Identifier: MIT
# Halter under debuggers, checkers and limits, and beside other people's libraries.
# shellcheck disable=SC2317

# shellcheck source=selftests/hosts/common.sh
source selftests/hosts/common.sh

test_valgrind() {
	is_well valgrind -q --error-exitcode=9 --leak-check=full --show-possibly-lost=no \
		--errors-for-leak-kinds=definite \
		--suppressions="$sources/faults.supp" "$built/host" halter
}

test_an_application_with_asan() {
	is_well "$built/host_address" -t 4 halter
	expect 1 halter run --log off "$built/host_address" halter crash
	expect_match "$out" 'ERROR: AddressSanitizer: '
}

test_asan_preloaded() {
	HALTER_CACHE_DIR=$(mktemp -d) is_well env LD_PRELOAD="$(cc -print-file-name=libasan.so)" \
		"$built/host" halter
}

test_an_application_with_tsan() {
	is_well "$built/host_thread" -t 8 halter
}

test_a_limit_on_address_space() {
	ulimit -v $((1 << 20))
	HALTER_CACHE_DIR=$(mktemp -d) is_well "$built/host" halter
}

test_another_llvm_and_another_driver_loaded_globally() {
	local -a others=(/usr/lib/llvm-*/lib/libLLVM-*.so.1 "$(</etc/OpenCL/vendors/pocl.icd)")

	for other in "${others[@]}"; do
		is_well "$built/host" "$other" halter
		is_well "$built/host" halter "$other" halter
	done
}

test_another_driver_works_in_the_same_process() {
	enter_empty_directory
	cp /etc/OpenCL/vendors/pocl.icd "$BUILD_DIR/vendors/halter.icd" .
	XDG_CACHE_HOME=$PWD OCL_ICD_VENDORS=$PWD expect_output 'Halter Portable Computing Language' \
		/usr/bin/python3 "$sources/two_drivers.py"
}

run_cases
