# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# For scripts that unpack Debian's packages into a directory, with no change to the system.

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# Makes $root, which becomes the directory $1 only at finish, so that it appears whole or not at all.
begin() {
	mkdir -p "$(dirname "$1")"
	destination=$1
	work=$(mktemp -d "$(realpath "$1").XXXXXX")
	trap 'rm -rf "$work"' EXIT
	root=$work/root
	mkdir "$root"
}

finish() {
	mv -T "$root" "$destination"
}

apt_get() {
	apt-get -qq -o APT::Sandbox::User="$(id -un)" "$@"
}

codename() {
	sed -n 's/^VERSION_CODENAME=//p' /etc/os-release
}

# use_suites ARCHITECTURES SUITE...: from here on apt sees these, on the system's mirror, and no
# others. The security archive lies beside the main one.
use_suites() {
	local mirror suite

	# shellcheck disable=SC2016 # The format is apt's.
	mirror=$(apt-get indextargets --format '$(REPO_URI)' "Codename: $(codename)" | tail -n 1)
	[[ $mirror ]] || die "apt knows no mirror: this needs Debian 12 or 13, and 'apt-get update'"
	mkdir -p "$work"/{lists/partial,cache}
	for suite in "${@:2}"; do
		if [[ $suite == *-security ]]; then
			echo "deb ${mirror%/}-security $suite main"
		else
			echo "deb $mirror $suite main"
		fi
	done >"$work/sources.list"
	cat >"$work/apt.conf" <<-END
		APT::Architectures "$1";
		Acquire::Languages "none";
		Dir::Etc::SourceList "$work/sources.list";
		Dir::Etc::SourceParts "/dev/null";
		Dir::State::Lists "$work/lists";
		Dir::State::Status "/dev/null";
		Dir::Cache "$work/cache";
	END
	export APT_CONFIG=$work/apt.conf
	apt_get update --error-on=any || die "cannot read ${*:2} from $mirror"
}

# Prints the packages that $1 depends on and whose names start with $2.
dependencies() {
	LC_ALL=C apt-cache depends "$1" 2>/dev/null | sed -n "s/^ *Depends: \($2[^ ]*\)$/\1/p"
}

# Prints the last, by version, of the packages whose names match $1.
newest() {
	apt-cache pkgnames | grep -Ex "$1" | sort -V | tail -n 1 | grep .
}

download() {
	echo "Downloading $* (to unpack, not to install)"
	(cd "$work" && apt_get download "$@")
}

# unpack DIR PACKAGE...
unpack() {
	local deb

	download "${@:2}"
	for deb in "$work"/*.deb; do
		dpkg-deb -x "$deb" "$1"
		rm "$deb"
	done
}

# Puts a script in the place of a program, to run it with the libraries that were unpacked.
wrap() {
	local libraries

	libraries=$(realpath --relative-to="${1%/*}" "$root/usr/lib/x86_64-linux-gnu")
	mv "$1" "$1.elf"
	cat >"$1" <<-END
		#!/bin/sh
		lib=\${0%/*}/$libraries
		exec "\$lib/ld-linux-x86-64.so.2" --argv0 "\$0" --library-path "\$lib" "\$0.elf" "\$@"
	END
	chmod +x "$1"
}

# Adds the compiler, for the target $1, that built Debian 13's kernels. It and the Kbuild that has
# been unpacked get libraries of their own, since Debian 12's are too old for them.
unpack_toolchain() {
	local programs program

	unpack "$root" {gcc,cpp}-14-"$1" libc6 libelf1t64 libgmp10 libisl23 libmpc3 libmpfr6 \
		libzstd1 zlib1g
	mapfile -t programs < <(find "$root"/usr/{bin/*-gcc-14,libexec/gcc*,lib/linux-kbuild-*} \
		-type f -executable ! -name '*.so')
	for program in "${programs[@]}"; do
		if cmp -s -n 4 "$program" <(printf '\177ELF'); then
			wrap "$program"
		fi
	done
}
