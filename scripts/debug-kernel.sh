#!/bin/bash
# SPDX-License-Identifier: MIT
# Builds the kernel that debug-kernel.config describes, unless it is up to date. It is never
# installed: DIR is laid out like the unpacked kernel, and has the tree for Kbuild in build/.
#
#   debug-kernel.sh SOURCE-DIR DIR
set -euo pipefail

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# None of the calling make's settings may reach Kbuild.
kbuild() {
	env -i PATH="$PATH:/usr/sbin:/sbin" make -s -j"$(nproc)" -C "$source" O="$dir/build" "$@"
}

# Kconfig silently drops an option whose dependencies are not met.
configure() {
	local dropped

	kbuild KCONFIG_ALLCONFIG="$fragment" allnoconfig
	if dropped=$(grep '^CONFIG_' "$fragment" | grep -vxFf "$dir/build/.config"); then
		die "Kconfig did not take these options:"$'\n'"$dropped"
	fi
}

lay_out() {
	local release

	release=$(<"$dir/build/include/config/kernel.release")
	kbuild INSTALL_MOD_PATH="$dir" modules_install
	install -D "$dir/build/arch/x86/boot/bzImage" "$dir/boot/vmlinuz-$release"
	ln -sf "boot/vmlinuz-$release" "$dir/vmlinuz"
}

[[ $# -eq 2 ]] || die "usage: ${0##*/} SOURCE-DIR DIR"
source=$(realpath "$1")
dir=$(realpath -m "$2")
fragment=$(realpath "${0%/*}/debug-kernel.config")

cmp -s "$fragment" "$dir/built.config" && exit
echo "Building the debug kernel in $dir, which takes some minutes"
mkdir -p "$dir/build"
configure
kbuild bzImage modules
lay_out
cp "$fragment" "$dir/built.config"
