#!/bin/bash
# SPDX-License-Identifier: MIT
# Makes the Debian packages in BUILD-DIR/deb, from the programs in BUILD-DIR.
#
#   deb.sh BUILD-DIR
set -euo pipefail

build=$(realpath "$1")
readonly build source=$build/deb/source log=$build/deb/log

# dpkg-buildpackage writes in the tree and above it, so it gets a copy. The files keep their times,
# and make finds nothing to do.
rm -rf "$build/deb"
mkdir -p "$source"
cp -a Documentation Kbuild Makefile README.md debian kmod runtime samples scripts selftests uapi \
	"$source"
ln -s "$build" "$source/build"

# The program cache tells compilers apart by size and time, and no file in a package is newer than
# this. The default, the changelog's date, would be the same for every build of a version.
SOURCE_DATE_EPOCH=$(stat -Lc %Y "$build/halter-cc")
export SOURCE_DATE_EPOCH

if ! env -C "$source" -u MAKEFLAGS -u O -u DEPS -u PREFIX -u ICDDIR \
	dpkg-buildpackage --build=binary --no-pre-clean --no-sign >"$log" 2>&1; then
	cat "$log" >&2
	exit 1
fi
rm -rf "$source"
printf '%s\n' "$1"/deb/*.deb
