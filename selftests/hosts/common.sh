# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034

# shellcheck source=selftests/cli/common.sh
source selftests/cli/common.sh

sources=$PWD/selftests/hosts
built=$BUILD_DIR/selftests/hosts

# is_well COMMAND...: under Halter, it prints that word alone.
is_well() {
	expect_output well halter run --log off -- "$@"
}
