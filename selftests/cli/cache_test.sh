#!/bin/bash
# SPDX-License-Identifier: MIT
# F9: whatever happens to the cache, results are right.
# shellcheck disable=SC2016,SC2317

# shellcheck source=selftests/cli/common.sh
source selftests/cli/common.sh

other=${answer/42/43}

# on_mount OPTIONS: fills a cache, remounts it so, and runs what it holds and what it does not.
on_mount() {
	enter_empty_directory
	mkdir cache
	unshare -rm mount -t tmpfs none cache || skip "no mount namespace can be made"
	export HALTER_CACHE_DIR=cache probe answer other
	expect_output $'42\n42\n43\n42\n43' unshare -rm bash -ec '
		mount -t tmpfs none cache
		halter run "$probe" -o -g "$answer"
		mount -o "remount,$(eval echo "$0")" cache
		halter run "$probe" -o -g "$answer" "$other"
		halter run "$probe" "$answer" "$other"' "$1"
}

test_read_only() {
	on_mount ro
}

test_full() {
	on_mount 'size=$(df --output=used cache | tail -n 1 | xargs)k'
}

test_noexec() {
	on_mount noexec
}

test_no_place_for_one() {
	expect_output $'42\n43' halter run --cache-dir /dev/null/cache "$probe" "$answer" "$other"
	unset HALTER_CACHE_DIR XDG_CACHE_HOME
	HOME=/dev/null expect_output 42 halter run "$probe" "$answer"
	expect_output 42 env -u HOME halter run "$probe" "$answer"
}

test_emptied_under_a_running_program() {
	local line

	enter_empty_directory
	coproc halter run --cache-dir cache "$probe" -w "$answer"
	exec {from}<&"${COPROC[0]}"
	read -r line <&"$from"
	find cache -type f -exec truncate -s 0 {} +
	echo >&"${COPROC[1]}"
	expect_output "$line" cat <&"$from"
	[[ $line == 42 ]]
}

test_eight_processes_race_through_one_series() {
	local -a series=()

	enter_empty_directory
	for i in 1 2 3; do
		series+=("${answer/42/$i}")
	done
	for i in {1..8}; do
		halter run --cache-dir cache "$probe" "${series[@]}" "${answer/42/1$i}" >"out$i" 2>&1 &
	done
	wait
	for i in {1..8}; do
		expect_output $'1\n2\n3\n'"1$i" cat "out$i"
	done
}

run_cases
