#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# Whole programs, whose outcome may depend on the device: a process's priority, and the samples.
# shellcheck source=selftests/ktap.sh
. selftests/ktap.sh

test_each_priority_gets_the_device() {
	for priority in low normal; do
		expect_match "$(halter run --priority "$priority" clinfo --list)" 'Device #0: Halter'
	done
}

test_high_priority_needs_the_capability_on_the_module_only() {
	local -a humble=(setpriv --inh-caps -sys_nice --bounding-set -sys_nice)
	local refusal='^halter: error: no device: .*priority high.*CAP_SYS_NICE$' output status=0

	expect_match "$(halter run --priority high clinfo --list)" 'Device #0: Halter'
	[[ ${HALTER_DEVICE-} == module ]] || return 0
	output=$("${humble[@]}" halter run --device auto --priority high true 2>&1) || status=$?
	((status == 125)) || fail "status $status: $output"
	expect_match "$output" "$refusal"
	expect_match "$(HALTER_PRIORITY=high "${humble[@]}" clinfo --list 2>&1)" "$refusal"
}

test_the_event_loop_sample() {
	local output

	output=$("$BUILD_DIR/samples/event_loop" 256 2>&1) || fail "$output"
	expect_match "$output" '\[#{40}\] 256 of 256 work-groups'
	expect_match "$output" '^The longest chain below 16384 has 276 terms$'
	[[ $output != *halter:* ]] || fail "$output"
}

test_the_event_loop_sample_is_cancelled_by_an_interrupt() {
	local output=$TMPDIR/event_loop

	env --default-signal=INT "$BUILD_DIR/samples/event_loop" 2000000000 >"$output" 2>&1 &
	until grep -Eqs '\] [1-9][0-9]* of ' "$output"; do
		kill -0 $!
		sleep 0.05
	done
	kill -INT $!
	wait $!
	expect_match "$(<"$output")" '^Cancelled\. The longest chain so far has [1-9][0-9]+ terms$'
}

run_cases
