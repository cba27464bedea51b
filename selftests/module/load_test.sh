#!/bin/bash
# SPDX-License-Identifier: MIT
# Loading and unloading. Each case leaves the module loaded, as it found it.

source selftests/ktap.sh
source selftests/module/common.sh

readonly module=${MODULE_FILE:?this test runs only in the virtual machine}

nodes() {
	compgen -G '/dev/accel/accel*' || true
}

expect_no_device() {
	[[ ! $(nodes) && ! -e /sys/devices/halter ]] || fail "a device was left behind"
}

expect_in_use() {
	local output

	output=$(rmmod halter 2>&1) && fail "rmmod succeeded $1"
	expect_match "$output" "in use"
}

# The kernel may finish closing a file after its process has gone.
unload() {
	local tries

	for ((tries = 0; tries < 300 && $(</sys/module/halter/refcnt); tries++)); do
		sleep 0.1
	done
	rmmod halter
	expect_no_device
}

reload() {
	unload
	insmod "$module"
}

test_reloading_gives_the_same_node_and_it_works() {
	local before round

	before=$(nodes)
	for ((round = 0; round < 5; round++)); do
		reload
		[[ $(nodes) == "$before" ]] || fail "round $round gave '$(nodes)', not '$before'"
	done
	work_completes
}

test_a_load_that_fails_leaves_nothing() {
	unload
	insmod "$module" units=1000000 && fail "a million compute units were accepted"
	expect_no_device
	insmod "$module"
}

test_rmmod_is_refused_while_the_node_is_open() {
	local fd

	exec {fd}<"$(nodes)"
	expect_in_use "with the node open"
	exec {fd}<&-
	reload
}

test_rmmod_is_refused_while_a_kernel_runs() {
	start_tenant user
	expect_in_use "under a running kernel"
	end_tenant user
	reload
}

test_rmmod_is_clean_after_a_client_was_killed_at_work() {
	start_tenant victim 8
	kill -KILL "${pid[victim]}"
	end_tenant victim && fail "it survived"
	reload
}

run_cases
