# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Starts tenants, which are OpenCL processes that hold the device, and watches them from outside.

readonly tenant=${BUILD_DIR:-build}/selftests/module/tenant
declare -A pid input

# start_tenant NAME [QUEUES]: returns once its endless kernels run.
start_tenant() {
	local dir fd word=

	dir=$(mktemp -d)
	mkfifo "$dir/in" "$dir/out"
	(
		# An earlier tenant's input would otherwise never end.
		for fd in "${input[@]}"; do
			exec {fd}>&-
		done
		exec halter run --device module -- "$tenant" "${2:-1}"
	) <"$dir/in" >"$dir/out" &
	pid[$1]=$!
	trap 'kill -KILL "${pid[@]}" 2>/dev/null || true; wait' EXIT
	exec {fd}>"$dir/in"
	input[$1]=$fd
	read -r word <"$dir/out" || true
	rm -r "$dir"
	[[ $word == running ]]
}

# end_tenant NAME: lets its kernels end, and returns its exit status.
end_tenant() {
	local fd=${input[$1]} process=${pid[$1]}

	unset "input[$1]" "pid[$1]"
	exec {fd}>&-
	wait "$process"
}

# A new process runs a kernel that ends, and checks the results.
work_completes() {
	timeout 120 halter run --device module -- "$tenant" </dev/null >/dev/null
}

# cu_time NAME: the nanoseconds for which it has held compute units, by fdinfo.
cu_time() {
	awk '/^drm-engine-/ && $3 == "ns" { sum += $2; found = 1 }
		END { printf "%.0f\n", sum; exit !found }' "/proc/${pid[$1]}"/fdinfo/*
}
