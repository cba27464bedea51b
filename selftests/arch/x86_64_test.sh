#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# The code that halter-cc makes: results alone cannot show that it is vector code, or where it polls.
# shellcheck source=selftests/ktap.sh
. selftests/ktap.sh

# code BODY ISA LOCAL PASS [OPTION]: the kernel after PASS. The IR is the first record's payload.
code() {
	local records=$TMPDIR/records size

	halter-cc build --options="${OPTIONS-}" >"$records" <<<"kernel void k(global float *p, global int *q, int n) {
		int i = get_global_id(0); $1 }"
	size=$(od -An -j4 -N4 -tu4 "$records")
	dd if="$records" iflag=skip_bytes,count_bytes skip=8 count=$((size)) status=none |
		halter-cc kernel --name=k --isa="$2" --local="$3" --dump="$4" "${@:5}"
}

polls() {
	code "$1" avx2 8,1,1 polls | grep -c 'load volatile i32' || true
}

test_each_instruction_set_gets_its_vectors() {
	local body='if (i < n) p[i] = p[i] * 3 + exp(p[i]);'

	expect_match "$(code "$body" sse2 row asm)" 'Sleef_expf4_u10sse2'
	expect_match "$(code "$body" sse4 row asm)" 'mulps'
	expect_match "$(code "$body" avx2 row asm)" 'vfmadd...ps.*ymm'
	expect_match "$(code "$body" avx512 row asm)" 'vfmadd...ps.*zmm'
}

test_an_int_index_gives_whole_vectors_at_any_local_size() {
	local size

	for size in 64,1,1 16,16,1 100,1,1 row any; do
		expect_match "$(code 'p[i + n] = 1;' avx512 "$size" vectorise)" \
			'store(\.v(16|32|64)f32| <(16|32|64) x float>)'
	done
}

test_uniform_work_stays_scalar() {
	local text

	text=$(code 'for (int j = 0; j < n; j++) p[i] += q[j];' avx512 64,1,1 vectorise)
	expect_match "$text" 'load i32, ptr addrspace\(1\)'
	expect_match "$text" 'icmp [a-z ]+ i32'
}

test_divergent_loops_with_barriers_are_vectorised() {
	expect_match "$(code 'for (int j = i; j < n; j += 64) { p[j] *= 2; barrier(0); }' \
		avx512 64,1,1 vectorise)" 'fmul <(16|32|64) x float>'
}

test_a_loop_of_gathers_stays_scalar() {
	expect_match "$(code 'for (int j = q[i]; j < q[i + 1]; j++) p[q[j]] *= p[j];' \
		avx512 64,1,1 vectorise)" 'fmul float'
}

test_the_interior_of_an_image_needs_no_mask() {
	local text

	text=$(code 'if (i > 0 && i < n) p[i] = q[clamp(i + 3, 0, n)];' avx2 64,1,1 vectorise)
	expect_match "$text" 'load <[0-9]+ x i32>'
	expect_match "$text" 'llvm.masked.load'
}

test_a_tile_of_any_size_runs_as_rows() {
	local body='p[get_global_id(1) * n + i] = ' joined='halter_code = .*, i64'

	expect_match "$(code "$body 1;" avx2 10,10,1 entry --join)" "$joined [0-9]{3} }"
	expect_match "$(code "$body get_local_id(0);" avx2 10,10,1 entry --join)" "$joined 1 }"
	expect_match "$(code "$body atomic_inc(q);" avx2 10,10,1 entry --join)" "$joined 1 }"
}

test_barriers_that_all_reach_need_no_wishes() {
	local loop='for (int j = 0; j < BOUND; j++) { p[get_local_id(0)]++; barrier(0); }'
	local saved='halter_code = .*, i64 0, i64 0, i64 1, i64 0, i64 0, i64 1 }'

	expect_match "$(OPTIONS=-DBOUND=n code "$loop" avx2 64,1,1 entry)" "$saved"
	! OPTIONS='-DBOUND=*q' code "$loop" avx2 64,1,1 entry | grep -E "$saved"
}

test_a_row_for_each_item_is_read_in_vectors() {
	expect_match "$(code 'float s = 0; for (int j = 0; j < n; j++) s += p[i * n + j]; q[i] = s;' \
		avx2 64,1,1 vectorise)" 'load <4 x float>'
}

test_atomics_on_one_address_are_combined() {
	expect_match "$(code 'atomic_max(q, p[i]);' avx2 64,1,1 vectorise)" 'vector.reduce.smax'
}

test_halves_are_never_converted_one_at_a_time() {
	local text

	text=$(OPTIONS=-cl-std=CL3.0 code '_Pragma("OPENCL EXTENSION cl_khr_fp16 : enable")
		global half *h = (global half *)p, *g = (global half *)q;
		h[i] = fma(floor(h[i]), sqrt(g[i]), fmin(h[i], g[i])) + sub_group_scan_inclusive_max(g[i]);' \
		avx2 64,1,1 asm)
	expect_match "$text" 'vcvtph2ps.*ymm'
	! grep -E 'call|vcvtph2ps.*xmm[0-9]+$' <<<"$text"
}

test_only_sequential_consistency_takes_a_fence() {
	local body='atomic_store_explicit((global atomic_int *)q + i, n, ORDER);
		atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, ORDER, memory_scope_device);' text

	text=$(OPTIONS='-cl-std=CL3.0 -DORDER=memory_order_seq_cst' code "$body" sse2 1,1,1 asm)
	expect_match "$text" 'xchg'
	expect_match "$text" 'mfence|lock'
	text=$(OPTIONS='-cl-std=CL3.0 -DORDER=memory_order_release' code "$body" sse2 1,1,1 asm)
	! grep -E 'xchg|mfence|lock\b' <<<"$text"
}

test_only_loops_that_may_be_long_are_polled() {
	local loop='_Pragma("nounroll") for (int j = 0; j <'

	[[ $(polls 'p[i] = 1;') == 1 ]] || fail "no loop: one poll between groups is due"
	[[ $(polls "$loop 50; j++) p[i] = sqrt(p[i]);") == 1 ]] || fail "a short loop is polled"
	[[ $(polls "$loop 50000; j++) p[i] = sqrt(p[i]);") -gt 1 ]] || fail "a long one is not"
	[[ $(polls "$loop n; j++) p[i] = sqrt(p[i]);") -gt 1 ]] || fail "an unknown one is not"
	[[ $(polls "for (int j = 0; j != n; j += 2);") -gt 1 ]] || fail "an odd n is assumed away"
	[[ $(polls "$loop 500; j++) $loop 500; j++) p[i] = sqrt(p[i]);") -gt 1 ]] ||
		fail "short loops that are long together are not"
}

test_a_header_behind_a_system_header_is_a_dependency() {
	cd "$TMPDIR" || return
	printf '#pragma GCC system_header\n#include "inner.h"\n' >outer.h
	touch inner.h
	expect_match "$(halter-cc build <<<'#include "outer.h"' | tr '\0' '\n')" '^inner\.h$'
}

test_bad_input_is_named() {
	expect_match "$(halter-cc build --records <<<junk 2>&1 || true)" '^error: '
	expect_match "$(code '' mmx any asm 2>&1 || true)" "unknown instruction set 'mmx'"
	expect_match "$(code '' avx2 0,1,1 asm 2>&1 || true)" "bad local size '0,1,1'"
}

if [[ $HOSTTYPE != x86_64 ]]; then
	printf 'KTAP version 1\n1..1\nok 1 x86_64 # SKIP the host is %s\n' "$HOSTTYPE"
	exit
fi
run_cases
