# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# For tests that are scripts: define a function test_NAME for each case, then call run_cases.
# A case runs in a subshell under "set -e". What it prints is shown if it fails.

readonly SKIPPED=77

fail() {
	echo "$*"
	exit 1
}

# A skip is not a pass: the runner counts and shows it.
skip() {
	echo "$*"
	exit "$SKIPPED"
}

# expect_match TEXT REGEX: some line of TEXT matches.
expect_match() {
	grep -Eq -- "$2" <<<"$1" || fail "no line matches '$2' in:"$'\n'"$1"
}

run_cases() {
	local cases name output status number=0 failed=0

	mapfile -t cases < <(compgen -A function test_)
	echo "KTAP version 1"
	echo "1..${#cases[@]}"
	for name in "${cases[@]}"; do
		# In a condition, "set -e" would have no effect.
		output=$(set -eo pipefail; "$name" 2>&1)
		status=$?
		if ((status == SKIPPED)); then
			echo "ok $((++number)) ${name#test_} # SKIP ${output##*$'\n'}"
		elif ((status)); then
			echo "# ${output//$'\n'/$'\n'# }"
			echo "not ok $((++number)) ${name#test_}"
			failed=1
		else
			echo "ok $((++number)) ${name#test_}"
		fi
	done
	return "$failed"
}
