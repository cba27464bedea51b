#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# What reaches standard error: the cause of each fault, and nothing from a correct program.
# shellcheck source=selftests/ktap.sh
. selftests/ktap.sh

unset HALTER_LOG

# reports PROGRAM CASE: what Halter prints while one case of another test passes.
reports() {
	local output

	output=$("$BUILD_DIR/selftests/opencl/$1_test" -t "$2" 2>&1) || fail "$output"
	expect_match "$output" "^ok 1 cl\.$2\$"
	grep '^halter:' <<<"$output" || true
}

expect_silence() {
	local output

	output=$(reports "$@") || fail "$output"
	[[ -z $output ]] || fail "$output"
}

test_clinfo_gets_every_answer_in_silence() {
	local output

	output=$(clinfo 2>&1)
	expect_match "$output" 'Platform Name +Halter'
	expect_match "$output" 'Preferred work group size multiple \(kernel\) +[0-9]+'
	if grep -E '^halter:|: error -?[0-9]+>|size mismatch' <<<"$output"; then
		fail "clinfo met errors"
	fi
}

test_queries_that_have_no_answer_are_not_logged() {
	expect_silence context device_answers_every_query_of_opencl_3
	expect_silence profiling times_that_are_not_there
}

test_a_query_with_too_little_room_is_logged() {
	expect_match "$(reports reentry a_failed_query_calls_no_callback)" \
		'^halter: error: clGetEventInfo: .* needs 4 bytes, not 1 '
}

test_a_call_site_in_a_library_is_named() {
	expect_match "$(reports reentry a_constructor_may_wait_for_a_timeout)" \
		'^halter: timeout: .* called from plugin_launch \(.*/plugin\.so\+0x[0-9a-f]+\)$'
}

test_failing_a_user_event_is_not_logged() {
	expect_silence event fill_before_a_user_event_fails
}

test_bad_argument_is_logged_with_its_cause() {
	expect_match "$(reports kernel bad_arguments_leave_the_old_ones)" \
		'^halter: error: clSetKernelArg: argument 5 .* not 12 \(CL_INVALID_ARG_SIZE\)$'
}

test_missing_compiler_is_logged_with_its_cause() {
	local lonely output

	lonely=$(mktemp -d)
	cp "$BUILD_DIR"/libhalter.so.* "$lonely"
	if output=$(LD_LIBRARY_PATH=$lonely HALTER_CACHE_DIR=$lonely PATH=$lonely \
		"$BUILD_DIR/selftests/opencl/demo_halter_alone" 2>&1); then
		fail "a program was built with no compiler"
	fi
	expect_match "$output" '^halter: error: clBuildProgram: .*halter-cc.*COMPILER_NOT_AVAILABLE'
	expect_match "$output" 'OpenCL error -3$'
}

test_t7_timeout_without_an_event_is_logged() {
	expect_match "$(reports timeout t7_reported_without_an_event)" '^halter: timeout: .*endless'
}

run_cases
