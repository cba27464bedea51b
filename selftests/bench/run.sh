#!/bin/bash
# SPDX-License-Identifier: MIT
# What "make bench" runs: run.sh BUILD-DIR ROUNDS [INTEL-ICD-FILE]
set -euo pipefail

readonly halter=$1/halter programs=$1/selftests/bench rounds=$2 intel=${3-}
peers=(--peer pocl=/etc/OpenCL/vendors/pocl.icd)

if [[ $intel ]]; then
	[[ -f $intel ]] || { echo "INTEL_ICD: there is no file $intel" >&2 && exit 2; }
	peers+=(--peer "intel=$(realpath "$intel")")
fi

compare() {
	"${0%/*}/compare" --halter "$halter" --rounds "$rounds" "${peers[@]}" "$@"
}

echo "Kernels (ms)"
compare -- "$programs/clbench"
# The other figures describe the experiment, not its result.
printf '\nOverheads (us; responsive, endless and idle in ms)\n'
compare --only 'median|p99|per_|max|cpu' -- "$programs/cllatency"
printf '\nA lone dispatch in slices, against one slice for each unit\n'
"$halter" run -- "$programs/clslicing"
printf '\nOvershoot of a 10 ms limit\n'
"$halter" run --log off -- "$programs/cltimeout"
