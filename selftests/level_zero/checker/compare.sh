#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# Runs the programs of rows.h under Intel's events checker, on a Halter that says nothing and
# breaks no ring.
#
# usage: compare.sh LIBRARY_DIRECTORY [ROW]...
#
# The directory has a Level Zero loader and its validation layer.
set -eu

build=${BUILD_DIR:-build}
program=$build/selftests/level_zero/checker_row
libraries=${1:?usage: compare.sh LIBRARY_DIRECTORY [ROW]...}
shift
rows=("$@")
((${#rows[@]})) || mapfile -t rows < <("$program")

for row in "${rows[@]}"; do
	echo "== $row"
	LD_LIBRARY_PATH=$libraries ZE_ENABLE_VALIDATION_LAYER=1 ZEL_ENABLE_EVENTS_CHECKER=1 \
		"$build/halter" run --deadlock warn --log off -- "$program" "$row" 2>&1 ||
		echo "exit status $?"
done
