#!/bin/bash
# SPDX-License-Identifier: MIT
# Downloads parts of Debian's Linux and unpacks them into DIR. Installing the same packages would
# put a kernel into /boot. SERIES is 6.12, or one that Debian 13 has among its backports.
#
#   unpack-linux.sh kernel DIR [SERIES]    the image, its modules, the headers, Kbuild, and busybox
#   unpack-linux.sh tools DIR              the kselftest harness and checkpatch
#   unpack-linux.sh source DIR             the whole source
set -euo pipefail
# shellcheck source=scripts/unpack.sh
. "${0%/*}/unpack.sh"

readonly stock=6.12
readonly series=${3:-$stock}
readonly tools=(
	tools/testing/selftests/kselftest.h
	tools/testing/selftests/kselftest_harness.h
	scripts/checkpatch.pl
	scripts/const_structs.checkpatch
	scripts/spelling.txt
)

# Debian 12 has the stock series only in its security archive, which a minimal system does not list.
find_series() {
	if [[ $series != "$stock" ]]; then
		use_suites amd64 trixie trixie-backports
	elif [[ ! $(apt-cache madison "linux-source-$series") ]]; then
		use_suites amd64 "$(codename)" "$(codename)-security"
	fi
}

# An image is signed some time after its headers appear, so the image decides the release.
unpack_kernel() {
	local image release headers parts

	image=$(newest "linux-image-${series//./\\.}(\.[0-9]+)?\+deb[0-9]+-amd64") ||
		die "Debian has no Linux $series"
	release=${image#linux-image-}
	headers=linux-headers-$release
	mapfile -t parts < <(dependencies "$headers" 'linux-\(headers-\|kbuild-\|base-[0-9]\)'
		dependencies "$image" 'linux-\(binary\|modules\)-')
	unpack "$root" "$image" "$headers" "${parts[@]}" busybox-static
	[[ $series == "$stock" ]] || unpack_toolchain x86-64-linux-gnu

	# virtme-ng looks for modules in lib/ beside boot/. Debian 13 has them in usr/lib/.
	[[ -d $root/lib ]] || ln -s usr/lib "$root/lib"
	# A backport's image lies among its modules.
	[[ -d $root/boot ]] ||
		install -D "$root/lib/modules/$release/vmlinuz" "$root/boot/vmlinuz-$release"
	"$(PATH=$PATH:/usr/sbin command -v depmod)" -b "$root" "$release"
	ln -sr "$(find "$root" -path '*bin/busybox' -type f)" "$root/busybox"
	ln -s "boot/vmlinuz-$release" "$root/vmlinuz"
	ln -s "usr/src/$headers" "$root/headers"
	ln -s "usr/src/${headers%-amd64}-common" "$root/headers-common"
}

# Unpacks the files that are named, or all.
unpack_source() {
	local source=linux-source-$series

	download "$source"
	dpkg-deb --fsys-tarfile "$work"/*.deb | tar -C "$work" -x "./usr/src/$source.tar.xz"
	tar -C "$root" -xf "$work/usr/src/$source.tar.xz" --use-compress-program='xz -T0' \
		--touch --strip-components=1 "${@/#/$source/}"
}

[[ $# =~ ^[23]$ && $1 =~ ^(kernel|tools|source)$ ]] ||
	die "usage: ${0##*/} kernel|tools|source DIR [SERIES]"

begin "$2"
find_series
case $1 in
kernel) unpack_kernel ;;
tools) unpack_source "${tools[@]}" ;;
source) unpack_source ;;
esac
finish
