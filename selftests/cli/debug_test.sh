#!/bin/bash
# SPDX-License-Identifier: MIT
# A kernel that is built with -g has its lines in gdb, and in the report of a fault.
# shellcheck disable=SC2317

# shellcheck source=selftests/cli/common.sh
source selftests/cli/common.sh

source='int fetch(global int *p, long i)
{
	return p[i] * 7;
}
kernel void k(global int *p)
{
	local int shared[4];
	shared[get_local_id(0)] = *p + 42;
	barrier(CLK_LOCAL_MEM_FENCE);
	*p = shared[*p] + fetch(p, OFFSET);
}'

test_a_breakpoint_and_a_backtrace() {
	enter_empty_directory
	expect 0 halter run gdb -nx -batch -ex 'set breakpoint pending on' -ex 'break fetch' -ex run \
		-ex backtrace -ex delete -ex continue --args "$probe" -o \
		'-g -cl-opt-disable -DOFFSET=get_group_id(0)' "$source"
	expect_match "$out" '^3\s+return p\[i\] \* 7;$'
	expect_match "$out" '^#0 +fetch \(\) at .*\.cl:3$'
	expect_match "$out" '^#1 +k \(\) at .*\.cl:10$'
	expect_match "$out" '^#[0-9]+ .*core_context_enter'
	expect_match "$out" '^42$'
}

test_a_fault_has_its_line_also_from_a_binary() {
	expect 0 halter run "$probe" -b -o '-g -DOFFSET=-(1L<<30)' $'#line 1 "mine.cl"\n'"$source"
	expect_match "$out" '^halter: fault: .*; at mine.cl:3, called from mine.cl:10; enq'
	expect 0 halter run "$probe" -o '-DOFFSET=-(1L<<30)' "$source"
	expect_match "$out" "^halter: fault: .*'p' \(4 bytes at 0x[0-9a-f]+\); enqueued by"
}

test_a_fault_is_a_failure_for_the_exit_status_and_repeats_are_counted() {
	expect 7 halter run --error-exitcode 7 "$probe" -n 3 -o '-DOFFSET=-(1L<<30)' "$source"
	expect_match "$out" "^halter: repeated 2 more times: fault: kernel 'k' read from"
}

run_cases
