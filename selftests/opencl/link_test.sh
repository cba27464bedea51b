#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# What the library exports, and the ways to link with it.
# shellcheck source=selftests/ktap.sh
. selftests/ktap.sh

# exports FILE: each exported function, as NAME@@VERSION.
exports() {
	nm -D --defined-only "$1" | awk '$2 != "A" { print $3 }' | LC_ALL=C sort
}

expect_demo() {
	local output

	output=$("$BUILD_DIR/selftests/opencl/demo_$1" 2>&1) || fail "$output"
	expect_match "$output" 'status -7103'
	expect_match "$output" '^ +256 of 256 '
}

test_exports_are_the_api_and_no_more() {
	diff <(exports "$BUILD_DIR/libhalter.so" | grep -v '^ze[st]\?[A-Z]') \
		<(sed -n 's/^\t\(\w*\);$/\1@@HALTER_0.1/p' runtime/halter.map | LC_ALL=C sort)
}

# Only Halter's own threads, which nothing cancels, call waitpid() and pthread_cond_clockwait().
test_every_cancellation_point_is_shielded() {
	local points='accept4?|close|connect|creat|fdatasync|fsync|msync|open(at)?|p?poll|p?select|pause'
	local name

	points+='|p?(read|write)v?|recv(from|msg)?|send(to|msg)?|(clock_)?nanosleep|u?sleep|getrandom'
	points+='|pthread_(join|cond_wait|cond_timedwait)|sem_(timed)?wait|sig(timed)?wait|epoll_wait'
	points+='|eventfd_(read|write)|fopen|fclose|fgets|fread|getline|mko?stemp'
	for name in $(nm -Du "$BUILD_DIR/libhalter.so" | grep -Eo " ($points)@" | tr -d @); do
		expect_match "$(nm "$BUILD_DIR/libhalter.so")" " __wrap_$name$"
	done
}

test_all_that_the_loader_offers_is_exported() {
	local loader missing

	loader=$(ldd "$BUILD_DIR/selftests/opencl/demo_loader_first" |
		awk '/libOpenCL/ { print $3 }')
	expect_match "$(exports "$loader")" '^clGetPlatformIDs'
	missing=$(exports "$loader" | sed 's/@.*//' | grep '^cl' |
		grep -Fvxf <(exports "$BUILD_DIR/libhalter.so" | sed 's/@.*//') || true)
	[[ -z $missing ]] || fail "$missing"
}

test_linked_through_the_loader() {
	expect_match "$(nm -Du "$BUILD_DIR/selftests/opencl/demo_loader_first")" 'clFinish@OPENCL_'
	expect_demo loader_first
}

test_linked_ahead_of_the_loader() {
	expect_demo halter_first
}

test_linked_alone_needs_no_loader() {
	OCL_ICD_VENDORS=/dev/null expect_demo halter_alone
}

test_preloading_leaves_the_loader_in_charge() {
	local platforms

	platforms=$(OCL_ICD_VENDORS=$(mktemp -d) LD_PRELOAD=$BUILD_DIR/libhalter.so clinfo --list)
	[[ $platforms != *Halter* ]] || fail "$platforms"
}

run_cases
