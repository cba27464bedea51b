# SPDX-License-Identifier: MIT
# What run.sh takes into a system that has no tools to build it with.

.PHONY: package-test-programs
package-test-programs: $(O)/selftests/cli/probe $(O)/samples/deadlock \
	$(O)/selftests/level_zero/rows.spv
