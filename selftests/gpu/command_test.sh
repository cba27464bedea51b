#!/bin/bash
# SPDX-License-Identifier: MIT
# The halter command with --engine, on the stand-in, and the PTX that it makes.
# shellcheck disable=SC2317

# shellcheck source=selftests/cli/common.sh
source selftests/cli/common.sh

export LD_LIBRARY_PATH=$BUILD_DIR/selftests/gpu/standin

test_no_gpu_is_said_with_its_cause() {
	STANDIN_GPUS=0 expect_error 'Halter found no NVIDIA GPU: .*no device is detected' \
		run --engine gpu true
	STANDIN_GENERATION=6 expect_error 'Halter found no NVIDIA GPU: stand-in 0 lacks compute capability 7' \
		run --engine gpu true
	: >"$TMPDIR/libcuda.so.1"
	LD_LIBRARY_PATH=$TMPDIR expect_error 'Halter found no NVIDIA GPU: .*cannot be loaded: .*libcuda.so.1' \
		run --engine gpu true
}

test_the_library_says_so_too() {
	local said

	said=$(STANDIN_GPUS=0 halter run env HALTER_ENGINE=gpu clinfo -l 2>&1)
	expect_match "$said" 'Halter found no NVIDIA GPU'
	[[ $said != *Device* ]] || fail "there is a device: $said"
}

test_each_choice_lists_its_devices() {
	devices() {
		halter run --engine "$1" clinfo -l | grep -o 'Halter on stand-in .\|Device' | xargs
	}

	[[ $(STANDIN_GPUS=2 devices gpu) == 'Device Halter on stand-in 0 Device Halter on stand-in 1' ]]
	[[ $(devices all) == 'Device Halter on stand-in 0 Device' ]]
	[[ $(devices cpu) == Device && $(STANDIN_GPUS=0 devices all) == Device ]]
}

test_clinfo_has_no_error() {
	expect 0 halter run --engine gpu clinfo
	[[ $out != *'error -'* ]] || fail "$(grep 'error -' <<<"$out")"
}

test_info_names_the_gpu_or_the_remedy() {
	expect 0 halter info --engine gpu
	expect_match "$out" '^GPU: +Halter on stand-in 0, with 4 multiprocessors and 256 MiB'
	STANDIN_GPUS=0 expect 125 halter info --engine gpu
	expect_match "$out" "Remedy: +install NVIDIA's driver"
}

test_a_binary_needs_no_compiler() {
	cp "$BUILD_DIR"/{halter,libhalter.so.0} "$TMPDIR"
	expect 0 "$TMPDIR/halter" cc --engine gpu --show asm "$BUILD_DIR/selftests/gpu/act.bin"
	expect_match "$out" '\.entry halter_kernel'
	expect 125 "$TMPDIR/halter" cc "$BUILD_DIR/selftests/gpu/act.bin"
}

test_a_barrier_behind_a_poll_takes_a_vote() {
	expect 0 halter cc --engine gpu --show asm --kernel loop_with_a_barrier selftests/opencl/endless.cl
	expect_match "$out" 'barrier\.red\.or'
	expect_match "$out" 'ld\.volatile\.global'
	[[ $out != *barrier.sync* ]] || fail 'a barrier takes no vote'
}

test_ptxas_takes_the_benchmarks_kernels() {
	local file

	command -v ptxas >/dev/null || skip "NVIDIA's ptxas is not installed"
	for file in selftests/bench/kernels/*.cl; do
		halter cc --engine gpu --show asm "$file" >"$TMPDIR/kernel.ptx"
		ptxas --gpu-name sm_90 "$TMPDIR/kernel.ptx" -o /dev/null
	done
}

test_on_a_real_gpu() {
	LD_LIBRARY_PATH='' halter run --engine gpu true 2>/dev/null ||
		skip 'there is no NVIDIA GPU, so the GPU tests have run on a stand-in only'
	LD_LIBRARY_PATH='' expect 0 halter run --engine gpu "$BUILD_DIR/selftests/gpu/device_test"
}

run_cases
