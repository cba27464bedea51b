#!/bin/bash
# SPDX-License-Identifier: MIT
# Runs clpeak, and prints its rates as "compare --higher" reads them: clpeak.sh [CLPEAK-OPTION...]
set -euo pipefail

# clpeak succeeds even if it finds no device. Each test's heading ends with its unit.
clpeak --platform 0 --device 0 "$@" | awk -F ' *: *' '
	{ all = all $0 "\n" }
	/\)$/ && NF == 1 {
		test = tolower($0)
		gsub(/^ *| memory| compute|-precision| bandwidth| \(.*/, "", test)
		gsub(/ /, "_", test)
	}
	test && $2 ~ /^[0-9.]+$/ {
		name = $1
		gsub(/^ *|enqueue|Buffer/, "", name)
		gsub(/[^[:alnum:]]+/, "_", name)
		print test "_" name, $2
		found = 1
	}
	END { if (!found) { printf "%s", all; exit 1 } }'
