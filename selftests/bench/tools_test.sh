#!/bin/bash
# SPDX-License-Identifier: MIT
# The tools that turn the benchmarks' figures into tables.
. selftests/ktap.sh

readonly tools=selftests/bench programs=$BUILD_DIR/selftests/bench
export CLBENCH_SMALL=1

# script NAME: makes the standard input a program in $TMPDIR.
script() {
	{ echo '#!/bin/bash' && cat; } >"$TMPDIR/$1"
	chmod +x "$TMPDIR/$1"
}

# LeakSanitizer does not work in a traced process.
startup() {
	ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0 "$programs/startup" "$@"
}

test_compare_knows_which_way_is_better() {
	local compare=("$tools/compare" --halter "$BUILD_DIR/halter" --peer slow=8 --peer fast=4)

	script figure <<-'EOF'
		[[ $OCL_ICD_VENDORS == [48] ]] && echo "figure $OCL_ICD_VENDORS" || echo "figure 2"
	EOF
	expect_match "$("${compare[@]}" -- "$TMPDIR/figure")" '^figure +2.00 +8.00 +4.00 +2.00$'
	expect_match "$("${compare[@]}" --higher -- "$TMPDIR/figure")" '^figure .* 0.25$'
}

test_startup() {
	local output name

	output=$(startup "$programs/cllatency")
	for name in cold warm warm_memory; do
		expect_match "$output" "^first_$name [0-9]+\.[0-9]+ "
	done
}

test_startup_empties_the_cache_and_counts_helpers() {
	local output

	script first <<-'EOF'
		[[ $(ls -A "$HALTER_CACHE_DIR") ]] && echo "first_result 1" || echo "first_result 9"
		touch "$HALTER_CACHE_DIR/entry"
		dd if=/dev/zero of=/dev/null bs=100M count=1 status=none
	EOF
	output=$(startup "$TMPDIR/first")
	expect_match "$output" '^first_cold 9\.'
	expect_match "$output" '^first_warm 1\.'
	expect_match "$output" '^first_warm_memory 1[0-9][0-9]\.'
	! compgen -G "$TMPDIR/startup-*" || fail "the cache was left behind"
}

test_peak() {
	local output

	output=$("$programs/peak")
	expect_match "$output" '^peak_arithmetic [0-9.]+ GFLOPS$'
	expect_match "$output" '^peak_bandwidth_2MiB [0-9.]+ GB/s$'
}

test_roofline() {
	local output

	script peak <<-'EOF'
		printf 'peak_%s -\n' 'arithmetic 100' 'bandwidth_1MiB 50' 'bandwidth_8MiB 20'
	EOF
	script kernels <<-'EOF'
		printf '%s 0 ok\n' 'cached 1 30000000 5000000' 'streamed 1 0 10000000' 'other 1 0 0'
	EOF
	output=$("$tools/roofline.py" --halter "$BUILD_DIR/halter" --peak "$TMPDIR/peak" \
		"$TMPDIR/kernels")
	expect_match "$output" '^cached +1.00 +30.0 +30.0% +5.0 +10.0% +30.0%$'
	expect_match "$output" '^streamed +1.00 +- +- +10.0 +50.0% +50.0%$'
	[[ $output != *other* ]] || fail "$output"
}

run_cases
