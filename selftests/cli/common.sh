# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034
# What the tests of the halter command share.

# shellcheck source=selftests/ktap.sh
source selftests/ktap.sh

probe=$BUILD_DIR/selftests/cli/probe
answer='kernel void k(global int *p) { *p = 42; }'
endless='kernel void k(global int *p) { *p += 1; for (;;); }'

enter_empty_directory() {
	cd -P "$(mktemp -d)" || exit
}

# expect STATUS COMMAND...: leaves what the command printed, on both streams, in $out.
expect() {
	local status=0

	out=$("${@:2}" 2>&1) || status=$?
	((status == $1)) || fail "status $status, not $1, from: ${*:2}"$'\n'"$out"
}

# expect_output TEXT COMMAND...: it succeeds, and prints just that.
expect_output() {
	expect 0 "${@:2}"
	[[ $out == "$1" ]] || fail "'$out', not '$1', from: ${*:2}"
}

# expect_error REGEX ARGUMENT...: halter refuses the arguments.
expect_error() {
	expect 125 halter "${@:2}"
	expect_match "$out" "^halter: error: $1"
}

# Makes ./copy/halter, with a library and an empty cache of its own, and no compiler.
copy_halter() {
	enter_empty_directory
	mkdir copy
	cp -r "$BUILD_DIR"/{halter,vendors,libhalter.so.0} copy
	PATH=$PWD/copy:$PATH
	export HALTER_CACHE_DIR=$PWD/cache
}

# write_compiler SCRIPT
write_compiler() {
	printf '#!/bin/sh\n%s\n' "$1" >copy/halter-cc
	chmod +x copy/halter-cc
}
