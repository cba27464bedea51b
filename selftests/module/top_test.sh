#!/bin/bash
# SPDX-License-Identifier: MIT
# halter top, beside a process whose endless kernels hold every compute unit.

source selftests/ktap.sh
source selftests/module/common.sh

test_tables_json_and_the_live_screen() {
	local out hog

	start_tenant hog 2
	hog=${pid[hog]}
	out=$(halter top)
	expect_match "$out" "^ *$hog +normal +[0-9.]+% +[0-9.]+s +[1-9][0-9]* +0 +tenant$"
	expect_match "$out" "^ *$hog +[0-9]+ +1 +[0-9]+ +(running|ready) +0.0% .* hold$"
	expect_match "$out" '^ +0 +[1-9][0-9.]*% '

	halter top --json | python3 -IS -c '
import json, sys
top = json.load(sys.stdin)
(client,) = top["clients"]
assert client["pid"] == int(sys.argv[1]) and client["busy_ns"], top
assert [queue["job"]["name"] for queue in top["queues"]] == ["hold", "hold"], top
assert all(cu["busy_ns"] for cu in top["cus"]), top' "$hog"

	out=$(script -qc 'timeout --foreground 3 halter top' /dev/null </dev/null)
	expect_match "$out" $'\e\\[K.* tenant'
	end_tenant hog
}

run_cases
