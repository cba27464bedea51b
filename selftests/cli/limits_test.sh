#!/bin/bash
# SPDX-License-Identifier: MIT
# Past each limit on a build comes a refusal that names it, under caps on memory and CPU time.
# shellcheck disable=SC2317

# shellcheck source=selftests/cli/common.sh
source selftests/cli/common.sh

ulimit -v $((2 << 20)) -t 120

# repeat COUNT FORMAT: in FORMAT, which is Python's, {0} counts from 1 and {1} from 0.
repeat() {
	python3 -c 'import sys
for i in range(int(sys.argv[1])): print(end=sys.argv[2].format(i + 1, i))' "$@"
}

# refused REGEX: the source on standard input.
refused() {
	cat >k.cl
	expect 1 halter run "$probe" -f k.cl
	expect_match "$out" "$1"
	expect_match "$out" '^build: -11$'
}

# gives RESULT: likewise.
gives() {
	cat >k.cl
	expect_output "$1" halter run "$probe" -f k.cl
}

padded() {
	printf '%s%*s' "$answer" $(($1 - ${#answer})) ''
}

test_source() {
	enter_empty_directory
	padded $((64 << 20)) | gives 42
	padded $(((64 << 20) + 1)) | refused 'the source has 67108865 bytes, .* limit of 67108864$'
}

test_options() {
	expect_output 42 halter run "$probe" -o "$(repeat 8000 '-DN{}=1 ')" "$answer"
	expect 1 halter run "$probe" -o "$(repeat 11000 '-DN{}=1 ')" "$answer"
	expect_match "$out" '^error: the options have [0-9]+ bytes, .* limit of 102400$'
	expect_match "$out" '^build: -43$'
}

test_brackets_and_includes() {
	enter_empty_directory
	gives 42 <<<"${answer/42/$(repeat 1000 '(')42$(repeat 1000 ')')}"
	refused 'nesting level exceeded maximum of 1024' <<<"${answer/42/$(repeat 100000 '(')}"
	refused 'nested too deeply' <<<'#include "k.cl"'
}

test_an_expression_without_end() {
	enter_empty_directory
	gives 10042 <<<"${answer/42/42$(repeat 10000 '+1')}"
	refused 'error: .*(clang|stack)' <<<"${answer/42/$(repeat 1000000 '!')1}"
}

calls() {
	echo 'int f0(int x) { return x + 1; }'
	repeat "$1" "int f{0}(int x) {{ return $2; }}"
	echo "${answer/42/f$1(41)}"
}

test_calls() {
	enter_empty_directory
	calls 1000 'f{1}(x)' | gives 42
	calls 20000 'f{1}(x)' | refused "'k' is past the limit of 1024 nested calls"
	calls 80 'f{1}(f{1}(x))' | refused "'k' is past the limit of 16777216 instructions"
}

test_arguments_and_names() {
	enter_empty_directory
	refused "'k' is past the limit of 262144 bytes of arguments" \
		<<<'struct s { char c[1 << 30]; }; kernel void k(struct s a, struct s b) {}'
	refused 'past the limit of 65536 bytes in a name' <<<"kernel void $(repeat 70000 k)() {}"
}

test_memory() {
	enter_empty_directory
	ulimit -v $((1 << 20))
	{
		echo '#define M0 1,'
		repeat 60 $'#define M{0} M{1} M{1}\n'
		echo 'constant int a[] = { M60 };'
	} | refused '^error: the compiler ran out of memory; its limit is 4 GiB'
}

test_the_compiler_has_a_limit_on_memory_of_its_own() {
	local pid

	enter_empty_directory
	mkfifo in
	halter-cc build <in >/dev/null &
	pid=$!
	exec 3>in
	until grep -Eq '^Max data size +4294967296 ' "/proc/$pid/limits"; do
		kill -0 "$pid"
		sleep 0.01
	done
	exec 3>&-
	wait "$pid"
}

test_a_flood_of_warnings_is_abridged() {
	enter_empty_directory
	{
		repeat 30000 $'#warning number {}\n'
		echo 'last'
	} | refused '^\[[0-9]+ bytes are left out\]$'
	expect 1 halter run "$probe" -f k.cl
	((${#out} < 1100000))
	expect_match "$out" "error: unknown type name 'last'"
}

run_cases
