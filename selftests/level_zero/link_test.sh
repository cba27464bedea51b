#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# What the library exports of Level Zero, and the ways to link with it.
# shellcheck source=selftests/ktap.sh
. selftests/ktap.sh

programs=$BUILD_DIR/selftests/level_zero

# expect_works WAY LIBRARY: the program works, and its calls go to LIBRARY.
expect_works() {
	local output name

	output=$("$programs/linked_$1" "$programs/base.spv" 2>&1) || fail "$output"
	expect_match "$output" "^library: .*/$2\.so"
	expect_match "$output" '^run\(endless\): 0x70000001$'
	expect_match "$output" '^run\(count\): 0$'
	expect_match "$output" '^result: 6$'
	# The call site is the program's, whatever lies between.
	expect_match "$output" "^halter: timeout: .*endless"
	expect_match "$output" "zeCommandListAppendLaunchKernel.*(linked_$1|linked\.c)"
	for name in zeVirtualMemReserve zeModuleGetFunctionPointer zetMetricGroupGet \
		zesDeviceGetProperties; do
		expect_match "$output" "^$name\(.*: 0x78000003$"
	done
}

test_through_the_loader() {
	expect_works loader_alone libze_loader
}

test_through_the_validation_layer() {
	ZE_ENABLE_VALIDATION_LAYER=1 ZE_ENABLE_PARAMETER_VALIDATION=1 \
		expect_works loader_alone libze_loader
}

test_linked_behind_the_loader() {
	expect_works loader_first libze_loader
}

test_linked_ahead_of_the_loader() {
	expect_works halter_first libhalter
}

test_linked_alone_needs_no_loader() {
	ZE_ENABLE_ALT_DRIVERS=/dev/null expect_works halter_alone libhalter
}

test_all_that_the_headers_declare_is_exported() {
	local declared exported missing

	declared=$(cat /usr/include/level_zero/ze{,s,t}_api.h |
		grep -A1 '^ZE_APIEXPORT ze_result_t' | grep -o '^ze\w*')
	exported=$(nm -D --defined-only "$BUILD_DIR/libhalter.so" | grep -o '\bze\w*')
	expect_match "$declared" '^zesDeviceGetProperties$'
	missing=$(grep -Fvx "$exported" <<<"$declared" || true)
	[[ -z $missing ]] || fail "$missing"
}

test_no_function_of_an_extension_is_absent() {
	local absent

	absent=$(nm -D --defined-only "$BUILD_DIR/libhalter.so" | sed -n 's/.* W \(ze\w*\).*/\1/p')
	expect_match "$absent" '^zeVirtualMemMap$'
	! grep -Fw "$absent" runtime/level_zero/driver.c runtime/include/level_zero/*.h
}

run_cases
