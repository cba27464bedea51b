#!/bin/bash
# SPDX-License-Identifier: MIT
# halter run as a parent: statuses and signals, both where it becomes the program and where it stays.
# shellcheck disable=SC2016,SC2317

# shellcheck source=selftests/cli/common.sh
source selftests/cli/common.sh

modes=(--error-exitcode=0 --error-exitcode=9)

test_exit_statuses() {
	for mode in "${modes[@]}"; do
		expect 7 halter run "$mode" sh -c 'exit 7'
		expect 7 env --ignore-signal=CHLD halter run "$mode" sh -c 'exit 7'
		expect 127 halter run "$mode" absent-program
		expect_match "$out" "^halter: error: cannot run 'absent-program': No such file"
		expect 126 halter run "$mode" /dev/null
	done
}

test_arguments_and_input_are_the_programs() {
	for mode in "${modes[@]}"; do
		expect_output '[--help][][a b][--]' halter run "$mode" printf '[%s]' --help '' 'a b' --
		expect_output text halter run "$mode" -- cat <<<text
	done
}

test_sycl_is_let_see_the_device() {
	unset SYCL_DEVICE_ALLOWLIST
	expect_output 'BackendName:level_zero|BackendName:opencl' \
		halter run printenv SYCL_DEVICE_ALLOWLIST
	SYCL_DEVICE_ALLOWLIST=own expect_output own halter run printenv SYCL_DEVICE_ALLOWLIST
}

test_the_signal_state_is_the_callers() {
	local -a set=(env --ignore-signal=CHLD --block-signal=USR1)
	local -a show=(grep -E '^Sig(Blk|Ign)' /proc/self/status)

	for mode in "${modes[@]}"; do
		expect_output "$("${set[@]}" "${show[@]}")" "${set[@]}" halter run "$mode" "${show[@]}"
	done
}

test_death_by_a_signal_is_passed_on() {
	for mode in "${modes[@]}"; do
		# xargs tells a signal from an exit status above 128.
		expect 125 xargs halter run "$mode" sh -c 'kill -TERM $$' </dev/null
		expect_match "$out" 'signal 15'
	done
}

test_a_signal_reaches_the_program() {
	local status

	enter_empty_directory
	mkfifo ready
	for mode in "${modes[@]}"; do
		halter run "$mode" sh -c 'trap "exit 5" TERM; echo >ready; while :; do sleep 0.02; done' &
		read -r <ready
		kill -TERM $!
		status=0
		wait $! || status=$?
		((status == 5)) || fail "status $status with $mode"
	done
}

# await_stop PID
await_stop() {
	until grep -q '^State:.T' "/proc/$1/status"; do
		sleep 0.01
	done
}

# Starts a job, whose program is $program and ends with status 5 when it is given a line on "go".
start_job() {
	enter_empty_directory
	mkfifo ready go
	set -m
	halter run --error-exitcode=9 sh -c 'echo $$ >ready; read -r line <go; exit 5' </dev/null &
	set +m
	read -r program <ready
}

# A halter that stays stopped is killed, and so gives another status.
end_job() {
	local status=0

	echo >go
	timeout 20 tail -s 0.01 --pid $! -f /dev/null || kill -KILL $!
	wait -f $! || status=$?
	((status == 5)) || fail "status $status"
}

test_the_program_alone_is_stopped_and_continued() {
	for signal in STOP TSTP; do
		start_job
		kill "-$signal" "$program"
		await_stop "$program"
		sleep 0.05
		kill -CONT "$program"
		end_job
	done
}

test_a_stop_of_the_job_stops_both() {
	start_job
	for target in "-$!" "$!"; do
		kill -TSTP -- "$target"
		await_stop "$program"
		await_stop $!
		kill -CONT -- "$target"
		while grep -q '^State:.T' "/proc/$program/status"; do
			sleep 0.01
		done
	done
	end_job
}

test_exit_with_a_kernel_running() {
	expect_output '' timeout 20 halter run "$probe" -x -n 3 "$endless"
}

test_a_limit_on_the_address_space() {
	expect_output 42 prlimit --as=$((4 << 30)) halter run --units 2 "$probe" "$answer"
}

test_a_command_without_its_library() {
	enter_empty_directory
	cp "$BUILD_DIR/halter" .
	expect 125 ./halter run true
	expect_match "$out" 'cannot find libhalter.so.0'
}

test_a_program_links_with_the_library_alone() {
	local -a flags

	read -ra flags < <(PKG_CONFIG_PATH=$BUILD_DIR pkg-config --libs halter)
	enter_empty_directory
	cc "$probe.o" "${flags[@]}" -o with-path
	expect_output 42 ./with-path "$answer"
	cc "$probe.o" -L"$BUILD_DIR" -lhalter -o without-path
	expect_output 42 halter run ./without-path "$answer"
}

test_a_loader_that_searches_subdirectories_finds_one_driver() {
	expect_output "$BUILD_DIR/libhalter.so.0" \
		halter run sh -c 'find "$OCL_ICD_VENDORS" -name "*.icd" -exec cat {} +'
}

run_cases
