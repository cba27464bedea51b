#!/bin/bash
# SPDX-License-Identifier: MIT
# Provides what each GROUP of make targets needs and this Debian machine lacks. Packages are
# installed; the kernel and the Python tools go into $DEPS.
#
#   setup.sh [--missing] GROUP...
#
# With --missing it changes nothing, and prints the packages that it would install.
set -euo pipefail

readonly scripts=${0%/*} deps=${DEPS:-build/deps} llvm=${LLVM:-19}
# As in the Makefile, which is not the caller on a machine that has no make.
readonly spirv=${SPIRV:-$(grep -qs '^12\.' /etc/debian_version && echo 15 || echo 19)}

# PACKAGE:COMMAND is not needed where COMMAND is found.
declare -rA packages=(
	[build]="make:make gcc:cc libc6-dev pkgconf:pkg-config llvm-$llvm-dev clang-$llvm binutils
		libsleef-dev libdrm-dev libxxhash-dev opencl-c-headers ocl-icd-opencl-dev liburing-dev
		libze-dev llvm-spirv-$spirv spirv-headers"
	[check]="g++:g++ opencl-clhpp-headers python3:python3 clinfo:clinfo xz-utils:xz
		clang-$spirv spirv-tools gdb:gdb libclc-$llvm"
	[module]="gcc:gcc kmod xz-utils:xz libelf1"
	[vm]="qemu-system-x86:qemu-system-x86_64 python3-venv file:file clinfo:clinfo mount:mount"
	[arm64]="gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user:qemu-aarch64"
	[debug]="flex:flex bison:bison bc:bc libelf-dev"
	[lint]="clang-format-19 clang-tidy-19 shellcheck:shellcheck sparse:sparse perl python3-venv
		git:git libclblast-dev"
	[hosts]="valgrind:valgrind default-jdk-headless:javac golang-go:go python3-pyopencl
		pocl-opencl-icd"
	[piglit]="python3:python3 piglit"
	[bench]="python3:python3 pocl-opencl-icd clpeak:clpeak libclblast-dev"
	[deb]="build-essential debhelper dh-dkms"
	[packages]="lintian mmdebstrap:mmdebstrap"
	[fuzz]="libclang-rt-$llvm-dev spirv-tools"
)
declare -rA python_tools=(
	[vm]="virtme-ng==1.42"
	[lint]="ruff==0.17.8 mypy==2.5.0 pyopencl==2026.1.5"
)
declare -rA linux_parts=(
	[check]=linux-tools
	[module]=kernel
	[debug]=linux-source
	[lint]=linux-tools
)

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

missing_packages() {
	local installed group entry

	command -v dpkg-query >/dev/null || return 0
	installed=$(dpkg-query -W -f '${db:Status-Status}: ${Package}, ${Provides},\n' |
		sed -n 's/ ([^)]*)//g; s/^installed://p')
	for group; do
		for entry in ${packages[$group]}; do
			[[ $installed == *" ${entry%:*},"* ]] && continue
			[[ $entry == *:* ]] && command -v "${entry#*:}" >/dev/null && continue
			echo "${entry%:*}"
		done
	done | sort -u
}

apt_get() {
	local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Dpkg::Use-Pty=0 "$@")

	if ((EUID)); then
		command -v sudo >/dev/null ||
			die "there is no sudo: run 'apt-get $*' as root, then try again"
		command=(sudo "${command[@]}")
	fi
	"${command[@]}"
}

# One source that is out of reach need not hold what is wanted.
update_lists() {
	apt_get update || echo "Some package lists could not be updated; going on"
}

install_packages() {
	local missing

	mapfile -t missing < <(missing_packages "$@")
	((${#missing[@]})) || return 0
	echo "Installing with apt-get: ${missing[*]}"
	((EUID == 0)) || command -v sudo >/dev/null ||
		die "there is no sudo: install these packages as root, then try again"
	update_lists
	apt_get install -y --no-install-recommends --no-remove "${missing[@]}" >/dev/null
}

install_python_tool() {
	local venv=$deps/venv

	[[ -e $venv/has-$1 ]] && return
	echo "Installing into $venv: $1"
	[[ -x $venv/bin/pip ]] || /usr/bin/python3 -m venv "$venv"
	"$venv/bin/pip" install --quiet --disable-pip-version-check "$1"
	touch "$venv/has-$1"
}

unpack_linux() {
	[[ -d $deps/$1 ]] && return
	"$scripts/unpack-linux.sh" "${1#linux-}" "$deps/$1" && return
	echo "Updating the package lists, to try again"
	update_lists
	"$scripts/unpack-linux.sh" "${1#linux-}" "$deps/$1"
}

list_only=false
if [[ ${1-} == --missing ]]; then
	list_only=true
	shift
fi
for group; do
	[[ -v packages[$group] ]] || die "no group '$group'; there are: ${!packages[*]}"
done
if $list_only; then
	missing_packages "$@"
	exit
fi

install_packages "$@"
for group; do
	for tool in ${python_tools[$group]-}; do
		install_python_tool "$tool"
	done
	for part in ${linux_parts[$group]-}; do
		unpack_linux "$part"
	done
done
