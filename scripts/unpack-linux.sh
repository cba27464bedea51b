#!/bin/bash
# SPDX-License-Identifier: MIT
# Downloads parts of Debian's Linux 6.12 and unpacks them into DIR. Installing the same packages
# would put a kernel into /boot.
#
#   unpack-linux.sh kernel DIR   the image, its modules, the headers, Kbuild, and busybox to boot
#   unpack-linux.sh tools DIR    the kselftest harness and checkpatch
#   unpack-linux.sh source DIR   the whole source
set -euo pipefail

readonly series=6.12
readonly tools=(
	tools/testing/selftests/kselftest.h
	tools/testing/selftests/kselftest_harness.h
	scripts/checkpatch.pl
	scripts/const_structs.checkpatch
	scripts/spelling.txt
)

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# Prints the packages that $1 depends on and whose names start with $2.
dependencies() {
	LC_ALL=C apt-cache depends "$1" 2>/dev/null | sed -n "s/^ *Depends: \($2[^ ]*\)$/\1/p"
}

# The series is Debian 13's default kernel, and has a package of its own in Debian 12.
headers_package() {
	local meta

	for meta in "linux-headers-$series-amd64" linux-headers-amd64; do
		dependencies "$meta" "linux-headers-$series" | grep . && return
	done
	die "apt knows no headers for Linux $series"
}

# Debian 12 has the series only in its security archive, which a minimal system does not list.
# It lies beside the main archive, and is used here without a change to the system's sources.
find_series() {
	local mirror

	[[ $(apt-cache madison "linux-source-$series") ]] && return
	# shellcheck disable=SC2016 # The format is apt's.
	mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' | tail -n 1)
	[[ $mirror ]] || die "apt knows no Linux $series: it needs Debian 12 or 13, and 'apt-get update'"
	mkdir -p "$work"/{lists/partial,cache}
	echo "deb $mirror bookworm main" >"$work/sources.list"
	echo "deb ${mirror%/}-security bookworm-security main" >>"$work/sources.list"
	cat >"$work/apt.conf" <<-END
		Dir::Etc::SourceList "$work/sources.list";
		Dir::Etc::SourceParts "/dev/null";
		Dir::State::Lists "$work/lists";
		Dir::Cache "$work/cache";
	END
	export APT_CONFIG=$work/apt.conf
	apt_get update --error-on=any || die "Linux $series needs bookworm-security in apt's sources"
}

apt_get() {
	apt-get -qq -o APT::Sandbox::User="$(id -un)" "$@"
}

download() {
	echo "Downloading $* (to unpack, not to install)"
	(cd "$work" && apt_get download "$@")
}

unpack_kernel() {
	local headers release parts deb

	headers=$(headers_package)
	release=${headers#linux-headers-}
	mapfile -t parts < <(dependencies "$headers" 'linux-\(headers\|kbuild\)-')
	download "linux-image-$release" "$headers" "${parts[@]}" busybox-static
	for deb in "$work"/*.deb; do
		dpkg-deb -x "$deb" "$root"
	done

	# virtme-ng looks for modules in lib/ beside boot/. Debian 13 has them in usr/lib/.
	[[ -d $root/lib ]] || ln -s usr/lib "$root/lib"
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

[[ $# -eq 2 && $1 =~ ^(kernel|tools|source)$ ]] ||
	die "usage: ${0##*/} kernel|tools|source DIR"

# DIR appears whole or not at all.
mkdir -p "$(dirname "$2")"
work=$(mktemp -d "$(realpath "$2").XXXXXX")
trap 'rm -rf "$work"' EXIT
root=$work/root
mkdir "$root"
find_series
case $1 in
kernel) unpack_kernel ;;
tools) unpack_source "${tools[@]}" ;;
source) unpack_source ;;
esac
mv -T "$root" "$2"
