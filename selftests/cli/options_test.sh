#!/bin/bash
# SPDX-License-Identifier: MIT
# Each option and variable of the halter command.
# shellcheck disable=SC2016,SC2317

# shellcheck source=selftests/cli/common.sh
source selftests/cli/common.sh

test_help_and_version() {
	local command

	for command in '' $(commands); do
		expect 0 halter ${command:+"$command"} --version
		expect_match "$out" '^halter [0-9]+\.[0-9]+\.[0-9]+$'
		expect 0 halter ${command:+"$command"} --help
		expect_match "$out" "^Usage: halter $command"
	done
	expect 0 halter-cc --version
	expect 0 halter-cc --help
}

commands() {
	halter --help | awk '/^  [a-z]/ { print $1 }'
}

test_the_manual_has_every_option() {
	local command word page

	page=$(sed 's/\\-/-/g' Documentation/halter.1)
	for command in $(commands); do
		expect_match "$page" "^\.SS halter $command"
		halter "$command" --help | grep -Eo -- '^  --[a-z-]+|HALTER_[A-Z_]+' | while read -r word; do
			grep -q -- "$word" Documentation/*.md || fail "$word is not in the manual"
			grep -q -- "$word" <<<"$page" || fail "$word is not in the man page"
		done
	done
}

# completions WORD...: what the shell offers for the last of them.
completions() {
	# shellcheck disable=SC2034
	local COMP_WORDS=(halter "$@") COMP_CWORD=$# COMPREPLY=()

	# shellcheck source=runtime/cli/halter.bash
	source runtime/cli/halter.bash
	_halter || true
	echo "${COMPREPLY[*]}"
}

test_completion() {
	expect_output run completions r
	expect_output --timeout completions run --ti
	expect_output 'low normal high' completions run --priority ''
	expect_output warn completions run --deadlock = w
	expect_output 'ir asm' completions cc --show ''
	expect_output README.md completions cc READ
	expect_match "$(completions run --timeout 1s clinf)" clinfo
	expect_output '' completions run true --ti
}

test_bad_command_lines() {
	expect_error 'no command'
	expect_error "unknown command 'walk'" walk
	expect_error 'no program' run --timeout 1s --
	expect_error "unknown option '--time'" run --time 1s true
	expect_error "unknown option '-\\\\x1b'" run $'-\e' true
	expect_error '--timeout needs a value' run --timeout
	expect_error '--log needs a value' run --log --as gpu true
	expect_error 'info takes no argument' info more
}

test_bad_values_are_named_with_the_accepted_forms() {
	expect_error "bad value '1h' for --timeout: .*250ms" run --timeout 1h true
	expect_error "bad value '' for --timeout" run --timeout= true
	expect_error "bad value 'x' for --device: .*auto, module or embedded" run --device=x true
	expect_error "bad value 'x' for --as: .*cpu, gpu or accelerator" run --as x true
	expect_error "bad value 'x' for --priority: .*low, normal or high" run --priority x true
	expect_error "bad value 'none' for --grace: .*250ms" run --grace none true
	expect_error "bad value '0' for --units: .*1 to 1024" run --units 0 true
	expect_error "bad value '256' for --error-exitcode" run --error-exitcode 256 true
	expect_error 'cannot write to the log, /absent/log' run --log /absent/log true
	HALTER_TIMEOUT=soon HALTER_LOG=off expect_error "bad value 'soon' for HALTER_TIMEOUT" run true
}

test_the_library_names_a_bad_variable() {
	expect 1 halter run env HALTER_TIMEOUT=soon "$probe" "$answer"
	expect_match "$out" "^halter: error: bad value 'soon' for HALTER_TIMEOUT"
}

test_an_option_beats_its_variable_and_an_empty_variable_is_unset() {
	HALTER_TIMEOUT=bad HALTER_UNITS='' expect 0 halter info --timeout '1.5 S'
	expect_match "$out" '^Timeout: +1.5 s$'
}

test_priority_and_grace_period() {
	expect 0 halter info
	expect_match "$out" '^Priority: +normal$'
	expect_match "$out" '^Grace period: +2 s$'
	expect 0 halter info --priority LOW --grace 0
	expect_match "$out" '^Priority: +low$'
	expect_match "$out" '^Grace period: +0 us$'
}

test_type_and_units_reach_the_program() {
	expect 0 halter run --as=GPU --units 3 -- clinfo --raw
	expect_match "$out" '^ *#PLATFORMS +1$'
	expect_match "$out" 'CL_DEVICE_TYPE +CL_DEVICE_TYPE_GPU$'
	expect_match "$out" 'CL_DEVICE_MAX_COMPUTE_UNITS +3$'
}

test_units_follow_the_affinity_mask() {
	local cpu

	cpu=$(taskset -cp $$ | grep -Eo '[0-9]+$')
	expect 0 taskset -c "$cpu" halter info
	expect_match "$out" '^Compute units: +1$'
}

test_info_gives_remedies() {
	expect 0 halter info --cache-dir /dev/null/cache
	expect_match "$out" '^Cache: +/dev/null/cache cannot be written: Not a directory$'
	expect_match "$out" '^  Remedy: +set HALTER_CACHE_DIR'
	expect_match "$out" '^Compiler: .*halter-cc .*LLVM [0-9]+'
	expect_match "$out" '^OpenCL loader: +libOpenCL.so.1$'
	echo junk >"$TMPDIR/libze_loader.so.1"
	LD_LIBRARY_PATH=$TMPDIR expect 0 halter info
	expect_match "$out" '^  Remedy: +sudo apt install libze1$'
	expect 125 halter info --log /dev/null/log --trace "$TMPDIR/trace"
	expect_match "$out" 'cannot write to the log'
	[[ ! -e $TMPDIR/trace ]] || fail 'it has written a trace'
}

test_info_says_which_device_and_why() {
	expect 0 halter info --device embedded
	expect_match "$out" '^Device: +embedded$'
	expect_match "$out" '^Reason: +[^ ]'
	expect 0 halter info --device auto
	if grep -Eq '^Device: +module$' <<<"$out"; then
		expect_output 42 halter run --device module "$probe" "$answer"
	else
		expect_error 'no device: .' run --device module true
		expect_error 'no device: .' info --device module
	fi
}

test_a_timeout_is_reported_once_with_its_count() {
	expect 0 halter run --timeout 20 "$probe" -n 3 "$endless"
	expect_match "$out" "^halter: timeout: kernel 'k' .* 20 ms .*clEnqueueNDRangeKernel.*probe\+0x"
	expect_match "$out" '^halter: repeated 2 more times: timeout: '
	(($(grep -c '^halter: timeout:' <<<"$out") == 1)) || fail "$out"
}

test_log_off() {
	expect 0 halter run --timeout 20 --log Off "$probe" "$endless"
	[[ $out != *halter:* ]] || fail "$out"
}

test_relative_paths_survive_a_change_of_directory() {
	enter_empty_directory
	echo earlier >log
	HALTER_LOG=log expect 0 halter run --timeout 20 --cache-dir 'my cache/x' \
		sh -c 'cd / && exec "$@"' sh "$probe" "$endless"
	[[ $out != *halter:* ]] || fail "$out"
	expect_match "$(<log)" '^earlier$'
	expect_match "$(<log)" '^halter: timeout:'
	expect_match "$(find 'my cache/x' -type f)" '[0-9a-f]{32}$'
}

test_error_exitcode() {
	local -a run=(halter run --timeout 20 --log off --error-exitcode 9)

	enter_empty_directory
	export TMPDIR=$PWD
	expect 9 "${run[@]}" "$probe" "$endless"
	expect 9 "${run[@]}" sh -c 'cd /; "$@"; exit 3' sh "$probe" "$endless"
	expect 0 "${run[@]}" --timeout none "$probe" "$answer"
	expect 1 "${run[@]}" "$probe" 'not a program'
	expect_output '' ls
}

run_cases
