#!/bin/bash
# SPDX-License-Identifier: MIT
# Halter inside other runtimes, each with signal handlers of its own.
# shellcheck disable=SC2317

# shellcheck source=selftests/hosts/common.sh
source selftests/hosts/common.sh

# Debian's, which has its PyOpenCL.
python=/usr/bin/python3

test_cpython_with_its_fault_handler_before_and_after() {
	local script="import ctypes, faulthandler
guest = ctypes.CDLL('$built/libguest.so')
for switch in (faulthandler.enable, faulthandler.disable, faulthandler.enable):
    switch()
    assert guest.guest_is_well()
print('well', flush=True)"

	ulimit -c 0
	is_well "$python" -c "$script"
	expect 139 halter run --log off "$python" -c "$script; ctypes.string_at(1)"
	expect_match "$out" '^Fatal Python error: Segmentation fault$'
}

test_the_autotuner() {
	XDG_CACHE_HOME=$TMPDIR expect 0 halter run "$python" samples/autotune.py
	expect_match "$out" '^halter: timeout:'
	expect_match "$out" '^halter: fault:'
	for verdict in 'timed out' faulted 'does not compile' 'wrong result' '[0-9.]+ ms'; do
		expect_match "$out" "^TILE=.*: $verdict$"
	done
	expect_match "$out" '^best: TILE=[0-9]+ '
}

test_a_jvm() {
	enter_empty_directory
	is_well java "$sources/Host.java" "$built/libguest.so"
}

test_go() {
	enter_empty_directory
	GOCACHE=$PWD/cache CGO_LDFLAGS="-L$built -Wl,-rpath,$built" go build "$sources/host.go"
	is_well ./host
}

run_cases
