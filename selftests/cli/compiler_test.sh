#!/bin/bash
# SPDX-License-Identifier: MIT
# The compiler as a child process, and the cache before it.
# shellcheck disable=SC2016,SC2317

# shellcheck source=selftests/cli/common.sh
source selftests/cli/common.sh

count_compilers() {
	copy_halter
	write_compiler "echo >>'$PWD/starts'; exec '$BUILD_DIR/halter-cc' \"\$@\""
}

# expect_starts COUNT: of the compiler, since the last check.
expect_starts() {
	touch starts
	(($(wc -l <starts) == $1)) || fail "the compiler was started $(wc -l <starts) times, not $1"
	rm starts
}

test_a_missing_compiler() {
	copy_halter
	expect 1 halter run "$probe" "$answer"
	expect_match "$out" "^error: cannot run the compiler, $PWD/copy/halter-cc: No such file"
	expect_match "$out" '^build: -3$'
	expect_error 'cannot run the compiler' info
	touch copy/halter-cc
	expect 1 halter run "$probe" "$answer"
	expect_match "$out" '^error: cannot run the compiler, .*: Permission denied'
}

test_a_broken_compiler() {
	copy_halter
	write_compiler 'echo last words >&2; kill -KILL $$'
	expect 1 halter run "$probe" "$answer"
	expect_match "$out" '^last words$'
	expect_match "$out" '^error: .*halter-cc, died of signal 9'
	expect_match "$out" '^build: -11$'
	write_compiler 'echo nonsense'
	expect 1 halter run "$probe" "$answer"
	expect_match "$out" '^error: .*halter-cc, is cut short'
	write_compiler "[ \$1 = build ] && exec '$BUILD_DIR/halter-cc' \"\$@\"; exit 77"
	expect 1 halter run "$probe" "$answer"
	expect_match "$out" "^halter: error: clEnqueueNDRangeKernel: kernel 'k': .*status 77$"
	expect_match "$out" '^launch: -5$'
}

test_a_hit_starts_no_process_and_keeps_the_warnings() {
	count_compilers
	expect 0 halter run "$probe" -b $'#warning careful\n'"$answer"
	expect_match "$out" 'warning: careful'
	expect_match "$out" '^42$'
	expect_starts 3
	expect_output "$out" halter run "$probe" -b $'#warning careful\n'"$answer"
	expect_starts 0
}

test_the_key_has_options_instruction_set_and_compiler() {
	local source=${answer/42/N} isas

	mapfile -t isas < <(grep -o '^[a-z][^ ]*' "selftests/arch/$HOSTTYPE/isas")
	count_compilers
	HALTER_ISA=${isas[0]} expect_output 1 halter run "$probe" -o -DN=1 "$source"
	HALTER_ISA=${isas[0]} expect_output 2 halter run "$probe" -o -DN=2 "$source"
	expect_starts 4
	HALTER_ISA=${isas[1]} expect_output 2 halter run "$probe" -o -DN=2 "$source"
	expect_starts 1
	touch -d 2001-01-01 copy/halter-cc
	HALTER_ISA=${isas[1]} expect_output 2 halter run "$probe" -o -DN=2 "$source"
	expect_starts 2
	cp -a copy moved
	HALTER_ISA=${isas[1]} expect_output 2 moved/halter run "$probe" -o -DN=2 "$source"
	expect_starts 0
}

test_t3_time_compiling_is_not_counted() {
	copy_halter
	write_compiler "[ \$1 = kernel ] && sleep 1.1; exec '$BUILD_DIR/halter-cc' \"\$@\""
	expect_output 42 halter run --timeout 1s "$probe" "$answer"
}

test_headers_are_watched() {
	local -a run=(halter run "$probe" -o '-I first -I second' $'#include "n.h"\n'"${answer/42/N}")

	count_compilers
	mkdir first second
	echo '#define N 1' >second/n.h
	# A header that is as new as the build is not trusted, and file times move in ticks.
	sleep 0.02
	expect_output 1 "${run[@]}"
	expect_output 1 "${run[@]}"
	expect_starts 2
	echo '#define N 2' >second/n.h
	expect_output 2 "${run[@]}"
	echo '#define N 3' >first/n.h
	expect_output 3 "${run[@]}"
}

test_a_header_that_changes_during_the_build() {
	local source=$'#include "n.h"\n'"${answer/42/N}"

	copy_halter
	echo '#define N 1' >n.h
	write_compiler "'$BUILD_DIR/halter-cc' \"\$@\" && echo '#define N 2' >n.h"
	expect_output 1 halter run "$probe" -o -I. "$source"
	expect_output 2 halter run "$probe" -o -I. "$source"
}

test_f5_a_build_that_never_ends() {
	enter_empty_directory
	mkfifo silent.h
	expect 1 halter run --build-timeout 200ms "$probe" -o -I. '#include "silent.h"'
	expect_match "$out" '^error: the compiler was stopped at its limit of 200 ms \(--build-timeout'
	expect_match "$out" '^build: -11$'
}

test_f5_machine_code_that_is_never_finished() {
	copy_halter
	write_compiler "[ \$1 = build ] && exec '$BUILD_DIR/halter-cc' \"\$@\"; exec sleep 1000"
	# This leaves the build in the cache, however slow the machine.
	halter run "$probe" -n 0 "$answer"
	expect 1 halter run --build-timeout 50ms "$probe" "$answer"
	expect_match "$out" "^halter: error: .*kernel 'k': .*stopped at its limit of 50 ms"
	expect_match "$out" '^launch: -5$'
}

test_neither_a_preload_nor_a_signal_to_the_group_reaches_the_compiler() {
	copy_halter
	write_compiler "[ -z \"\$LD_PRELOAD\" ] && kill -HUP -\$(cut -d ' ' -f 6 /proc/self/stat) &&
		exec '$BUILD_DIR/halter-cc' \"\$@\""
	trap '' HUP
	LD_PRELOAD=libm.so.6 expect_output 42 setsid -w halter run "$probe" "$answer"
}

test_private_arrays_keep_their_alignment() {
	expect_output 0 halter run "$probe" 'kernel void k(global int *p) {
		volatile int a[3], b[3] __attribute__((aligned(4096))), c[3];
		a[*p] = b[*p] = c[*p] = 0;
		volatile ulong address = (ulong)b;
		*p = address % 4096; }'
}

test_sub_group_extensions_come_with_their_basic_functions() {
	local source=$'#ifdef cl_khr_subgroup_shuffle\n#define N get_sub_group_size()\n#else\n'

	source+=$'#define N 0\n#endif\n'${answer/42/N}
	expect_output 0 halter run "$probe" "$source"
	expect_output 1 halter run "$probe" -o -cl-std=CL3.0 "$source"
}

test_f5_a_front_end_that_crashes() {
	expect 1 halter run "$probe" '#pragma clang __debug crash'
	expect_match "$out" '^error: .*clang'
	expect_match "$out" '^build: -11$'
}

test_cut_entries_are_made_again() {
	count_compilers
	expect_output 42 halter run "$probe" "$answer"
	find cache -type f -exec truncate -s -100 {} +
	expect_output 42 halter run "$probe" "$answer"
	expect_output 42 halter run "$probe" "$answer"
	expect_starts 4
}

run_cases
