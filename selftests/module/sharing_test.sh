#!/bin/bash
# SPDX-License-Identifier: MIT
# OpenCL processes beside one whose endless kernel holds every compute unit.

source selftests/ktap.sh
source selftests/module/common.sh

await_progress() {
	local start tries

	start=$(cu_time "$1")
	for ((tries = 0; tries < 300; tries++)); do
		(($(cu_time "$1") > start)) && return
		sleep 0.1
	done
	fail "'$1' is given no time"
}

test_work_completes_beside_an_endless_kernel() {
	start_tenant hog
	work_completes
	end_tenant hog
}

test_work_completes_beside_a_stopped_client_which_then_goes_on() {
	start_tenant hog
	kill -STOP "${pid[hog]}"
	work_completes
	kill -CONT "${pid[hog]}"
	end_tenant hog
}

test_work_goes_on_when_a_client_is_killed() {
	start_tenant hog
	start_tenant survivor
	kill -KILL "${pid[hog]}"
	end_tenant hog && fail "it survived"
	await_progress survivor
	end_tenant survivor
}

test_one_queue_and_eight_both_get_time() {
	start_tenant eight 8
	start_tenant one 1
	await_progress one
	await_progress eight
	end_tenant one
	end_tenant eight
}

run_cases
