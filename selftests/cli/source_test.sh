#!/bin/bash
# SPDX-License-Identifier: MIT
# Source and options as people really write them.
# shellcheck disable=SC1003,SC2016,SC2317

# shellcheck source=selftests/cli/common.sh
source selftests/cli/common.sh

mark=$'\xef\xbb\xbf'
# With a continued line, and a comment that ends where the line does.
clean=$'#define N 40 \\\n + 2\n// COMMENT\nkernel void k(global int *p) { *p = N; }\n'

test_marks_line_ends_and_encodings() {
	local dos=${clean//$'\n'/$'\r\n'}

	enter_empty_directory
	for text in "$mark$clean" "$dos" "$mark$dos"$'\x1a' "${clean//$'\n'/$'\r'}" "${clean%$'\n'}" \
		"${clean/COMMENT/$'Gr\xf6\xdfe \xe9'}" "${clean/COMMENT/$'Gr\xc3\xb6\xc3\x9fe \xe2\x9c\x93'}" \
		"$clean// no end" $'#define M\n'"$mark$clean"; do
		printf '%s' "$text" >k.cl
		expect_output 42 halter run "$probe" -f k.cl
	done
}

test_several_strings_with_marks_and_counted_ends() {
	enter_empty_directory
	printf '%s\0' "${mark}constant int n = 42;" >a
	printf '%s' "${mark}kernel void k(global int *p) { *p" >b
	printf ' = n; }\0\0' >c
	: >empty
	expect_output 42 halter run "$probe" -f a,empty,b,c
}

test_a_mark_in_a_string_is_data() {
	local five='sizeof("\"'$mark'")'

	expect_output 42 halter run "$probe" "kernel void k(global int *p) { *p = $five + ${mark}37; }"
}

test_a_header_with_a_mark() {
	enter_empty_directory
	printf '%s#define N 42 // \xe9\r\n' "$mark" >n.h
	expect_output 42 halter run "$probe" -o -I. $'#include "n.h"\n'"${answer/42/N}"
}

test_utf_16_is_named() {
	enter_empty_directory
	for encoding in UTF-16 UTF-16LE UTF-16BE UTF-32; do
		iconv -t "$encoding" <<<"$answer" >k.cl
		expect 1 halter run "$probe" -f k.cl
		expect_match "$out" '^error: the source is in UTF-16 or UTF-32; save it as UTF-8$'
	done
	echo 'int first;' >a
	expect 1 halter run "$probe" -f a,k.cl
	expect_match "$out" '^error: the source is in UTF-16'
	# As a C string, it ends at its first character.
	expect 1 halter run "$probe" $'\xff\xfek'
	expect_match "$out" '^error: the source is in UTF-16'
	iconv -t UTF-16 <<<'#define N 1' >n.h
	expect 1 halter run "$probe" -o -I. '#include "n.h"'
	expect_match "$out" 'error: UTF-16'
}

# found_in DIRECTORY OPTION
found_in() {
	mkdir -- "$1"
	echo '#define N 42' >"./$1/n.h"
	expect_output 42 halter run "$probe" -o "$2" $'#include <n.h>\n'"${answer/42/N}"
}

test_include_paths_with_spaces_and_quotes() {
	enter_empty_directory
	found_in 'a b' '-I "a b"'
	found_in 'c  d' "-I'c  d'"
	found_in 'e f' '-Ie\ f'
	found_in "Jo's" "-I \"Jo's\""
	found_in 'say "g"' "-I 'say \"g\"'"
	found_in '-o' '-I -o'
	found_in $'\xc3\xa9 #$' $'"-I\xc3\xa9 #$"'
}

test_only_the_option_g_puts_the_source_in_a_file() {
	enter_empty_directory
	expect 1 halter run --cache-dir "$PWD/cache" "$probe" -o '-I -g -D "A= -g "' '#error here'
	expect_match "$out" '^<stdin>:1:2: error: here'
	expect 1 halter run --cache-dir "$PWD/cache" "$probe" -o '"-g"' '#error here'
	expect_match "$out" '/cache/.*:1:2: error: here'
	expect_output 42 halter run --cache-dir /dev/null/none "$probe" -o -g "$answer"
}

test_nothing_passes_through_a_shell() {
	enter_empty_directory
	found_in '$(touch made)' "-I '\$(touch made)' -DA=\`>made\` -DB=;>made -DC=* -D D=~"
	expect_output 42 halter run --cache-dir '`touch made` "\' "$probe" -o -g "$answer"
	[[ ! -e made ]]
}

test_no_option_loads_a_plugin_or_writes_a_file() {
	enter_empty_directory
	echo '-o made' >list
	for option in '-fplugin=p.so' '-fpass-plugin=p.so' '-Xclang -load -Xclang p.so' '-o made' \
		'-MF made' '-Wp,-MD,made' '-save-temps' '-ftime-trace' '@list' '--config list' \
		'-mllvm -load=p.so' '-fmodules' '-B.'; do
		expect 1 halter run "$probe" -o "$option" "$answer"
		expect_match "$out" "^error: unknown build option '${option%% *}'$"
		expect_match "$out" '^build: -43$'
	done
	expect_output 42 halter run "$probe" -o '-I @list' "$answer"
	for option in -D@list '-U @list'; do
		expect 1 halter run "$probe" -o "$option" "$answer"
		expect_match "$out" "^error: '@list' is not the name of a macro$"
	done
	expect_output list ls
}

run_cases
