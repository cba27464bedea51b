#!/bin/bash
# SPDX-License-Identifier: MIT
# Unpacks what a cross build for arm64 needs into DIR: the libraries, whose headers are the same as
# the host's, and the headers of Linux 7.3, with their Kbuild and compiler. Debian's 6.12 for arm64
# has no accel subsystem.
#
#   unpack-arm64.sh DIR
set -euo pipefail
# shellcheck source=scripts/unpack.sh
. "${0%/*}/unpack.sh"

readonly packages=(libdrm-dev libdrm2 liburing-dev liburing2 libxxhash-dev libxxhash0 libsleef3
	ocl-icd-opencl-dev ocl-icd-libopencl1)

(($# == 1)) || die "usage: ${0##*/} DIR"
begin "$1"
use_suites amd64,arm64 "$(codename)"
unpack "$root" "${packages[@]/%/:arm64}"

use_suites amd64,arm64 trixie trixie-backports
headers=$(newest 'linux-headers-7\.3\.[0-9]+\+deb[0-9]+-arm64') ||
	die "Debian has no Linux 7.3 for arm64"
release=${headers#linux-headers-}
unpack "$root" {"$headers","linux-base-$release"}:arm64 "${headers%-arm64}-common" \
	"linux-kbuild-${release%-arm64}"
unpack_toolchain aarch64-linux-gnu
# The compiler looks for the host's cross assembler by a relative path.
ln -s /usr/aarch64-linux-gnu "$root/usr"
ln -s "usr/src/$headers" "$root/headers"
ln -s "usr/src/${headers%-arm64}-common" "$root/headers-common"
finish
