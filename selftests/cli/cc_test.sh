#!/bin/bash
# SPDX-License-Identifier: MIT
# halter cc.

# shellcheck source=selftests/cli/common.sh
source selftests/cli/common.sh

write_program() {
	enter_empty_directory
	mkdir src
	echo '#define BIN(x) ((x) & 255)' >src/bin.h
	cat >src/k.cl <<-'END'
		#include "bin.h"
		kernel void plain(global float *p) { p[get_global_id(0)] *= SCALE; }
		kernel void count(global int *bins, global float *p) {
			float x = exp(sin(p[get_global_id(0)]));
			atomic_inc(bins + BIN((int)x));
			printf("%f", x);
		}
		kernel void chase(global int *next) {
			int at = get_global_id(0);
			for (int j = next[at]; j < next[at + 1]; j++)
				next[next[j]] += next[j];
		}
	END
}

test_each_kernel_has_its_width_and_its_causes() {
	write_program
	expect 0 halter cc src/k.cl --options -DSCALE=2 --local 10,10
	expect_match "$out" '^plain: width (4|8|16|32) at local size 10,10,1, in strips of up to [0-9]+ '
	expect_match "$out" '^  src/k.cl:5: one work-item at a time, since the operation is atomic$'
	expect_match "$out" '^  src/k.cl:6: one work-item at a time, since it prints$'
	expect_match "$out" '^chase: width 1 .*, because vectors .* cost more than they save$'
	expect_match "$out" '^  src/k.cl:11: would be a scatter, since'
	expect 0 halter cc --options=-DSCALE=2 --kernel plain src/k.cl
	[[ $out == plain:* && $out != *$'\n'* ]] || fail "$out"
}

test_it_shows_ir_and_assembly() {
	expect 0 halter cc --show ir - <<<"$answer"
	expect_match "$out" '^define .*@k\.kernel'
	expect 0 halter cc --show asm - <<<"$answer"
	expect_match "$out" '^k\.kernel:'
}

test_its_binary_is_a_program() {
	write_program
	expect 0 halter cc src/k.cl --options -DSCALE=2 --output k.bin
	rm -r src
	expect 0 halter cc k.bin
	expect_match "$out" '^count: width'
}

test_it_takes_spirv() {
	expect 0 halter cc "$BUILD_DIR/selftests/level_zero/rows.spv"
	expect_match "$out" ': width [0-9]+ at local size'
}

test_a_bad_program_is_named_by_its_file() {
	write_program
	expect 1 halter cc src/k.cl --output k.bin
	expect_match "$out" "^src/k.cl:2:[0-9]+: error: use of undeclared identifier 'SCALE'"
	[[ ! -e k.bin ]]
	expect 1 halter cc src/k.cl --options -O9
	expect_match "$out" "unknown build option '-O9'"
}

test_bad_command_lines() {
	write_program
	expect_error 'cc takes one file' cc
	expect_error "cannot read 'none.cl': No such file" cc none.cl
	expect_error "cannot read 'src': Is a directory" cc src
	expect_error "bad value '64,0' for --local" cc --local 64,0 src/k.cl
	expect_error "bad value '64,64,2' for --local" cc --local 64,64,2 src/k.cl
	expect_error "bad value 'elf' for --show" cc --show elf src/k.cl
	expect_error "src/k.cl has no kernel 'x'" cc --options -DSCALE=2 --kernel x src/k.cl
	expect_error "the output 'src/../src/k.cl' is the input" cc --output src/../src/k.cl src/k.cl
	expect_error "cannot write '/dev/full'" cc --options -DSCALE=2 --output /dev/full src/k.cl
}

run_cases
