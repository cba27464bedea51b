#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# The sample's deadlock, as a user meets it: on standard error, and in the exit status.
# shellcheck source=selftests/ktap.sh
. selftests/ktap.sh

unset HALTER_LOG
sample=$BUILD_DIR/samples/deadlock

# expect STATUS ARGUMENT...: leaves what "halter run" printed in $output.
expect() {
	local status=0

	output=$(halter run --grace 20ms "${@:2}" 2>&1) || status=$?
	((status == $1)) || fail "status $status: $output"
}

line_of() {
	grep -n "CHECK($1(" samples/deadlock.c | cut -d: -f1
}

test_the_report_gives_files_and_lines() {
	local call

	# A long grace period leaves addr2line time on a slow machine.
	expect 1 --deadlock refuse --grace 10m "$sample"
	expect_match "$output" '^halter: deadlock: 2 commands wait for each other in a ring$'
	for call in zeCommandListAppendMemory{Fill,Copy}; do
		expect_match "$output" "by $call, called from main \(deadlock\.c:$(line_of "$call")\)\$"
	done
	expect_match "$output" '^  Closed by: zeCommandListAppendMemoryCopy, '
}

test_a_stripped_program_gives_its_escaped_name_and_offsets() {
	local copy=$TMPDIR/a$'\n'b

	strip -o "$copy" "$sample"
	LD_LIBRARY_PATH=$BUILD_DIR expect 1 "$copy"
	expect_match "$output" 'MemoryFill, called from .*/a\\x0ab\+0x[0-9a-f]+$'
	expect_match "$output" '^zeEventHostSynchronize failed with 0x70000001$'
}

test_stalls_and_reuse_do_not_count_for_the_exit_status() {
	local -a row=(--error-exitcode 9 env HALTER_LOG= "$BUILD_DIR/selftests/level_zero/checker_row")

	expect 0 "${row[@]}" last_handle
	expect_match "$output" '^halter: stall: '
	expect 0 "${row[@]}" signalled_twice
	expect_match "$output" '^halter: reuse: '
}

test_a_deadlock_counts_for_the_exit_status() {
	expect 9 --error-exitcode 9 --log off --deadlock refuse "$sample"
	[[ $output == "zeCommandListAppendMemoryCopy failed with "* ]] || fail "$output"
}

test_the_mended_program_prints_no_report() {
	expect 0 --error-exitcode 9 "$sample" fixed
	[[ $output == "copied xxxxxxxx..." ]] || fail "$output"
}

run_cases
