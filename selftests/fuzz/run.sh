#!/bin/bash
# SPDX-License-Identifier: MIT
# Runs fuzzers side by side, and fails if one has a finding.
#
#   run.sh DIRECTORY SECONDS FUZZER...
set -euo pipefail

readonly here=${0%/*} directory=$1 seconds=$2
shift 2

declare -rA longest=([ioctls]=1024 [binary]=4096 [cache]=2048 [options]=512 [settings]=128)
declare -A pids

export UBSAN_OPTIONS=print_stacktrace=1${UBSAN_OPTIONS:+:$UBSAN_OPTIONS}

start() {
	local fuzzer=$directory/$1 options=()

	[[ -e $here/$1.dict ]] && options+=("-dict=$here/$1.dict")
	mkdir -p "$fuzzer.corpus"
	"$fuzzer" "${options[@]}" -max_total_time="$seconds" -max_len="${longest[$1]}" -timeout=60 \
		-artifact_prefix="$fuzzer-" "$fuzzer.corpus" "$fuzzer.seeds" &>"$fuzzer.log" &
	pids[$1]=$!
}

finish() {
	local log=$directory/$1.log status=0

	wait "${pids[$1]}" || status=$?
	unset "pids[$1]"
	if ((status)); then
		grep -v '^#[0-9]' "$log" | tail -n 80
		echo "$1: FAILED; see $log"
		return 1
	fi
	awk -v name="$1" '$2 == "DONE" {
		print name ": no finding in " substr($1, 2) " runs, which reached " $4 " edges"
	}' "$log"
}

# A shell's background jobs ignore the terminal's interrupt.
trap '((${#pids[@]} == 0)) || kill "${pids[@]}" 2>/dev/null' EXIT

echo "Fuzzing for $seconds s: $*"
for name; do
	start "$name"
done
failed=0
for name; do
	finish "$name" || failed=1
done
exit $failed
