#!/bin/bash
# SPDX-License-Identifier: MIT
# make test-packages: installs the packages one after another into a new, minimal system of this
# Debian release, so that each has only what it depends on. That system is left for inspection if
# a step fails.
set -euo pipefail

readonly debs=$BUILD_DIR/deb work=$BUILD_DIR/packages
readonly root=$work/root

# Its mounts end with it.
in_root() {
	# shellcheck disable=SC2016 # The inner shell expands these.
	unshare --mount sh -ec 'mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"
		exec chroot "$0" "$@"' "$root" \
		env -i HOME=/root PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "$@"
}

step() {
	echo "test-packages: $1"
	in_root /trial/steps.sh "$@"
}

# It uses this machine's mirror, and reaches it as this machine does.
make_root() {
	local release mirror

	release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
	# shellcheck disable=SC2016 # The format is apt's.
	mirror=$(apt-get indextargets --format '$(REPO_URI)' "Codename: $release" 'Origin: Debian')
	echo "test-packages: a new $release system in $root"
	rm -rf --one-file-system "$work"
	mkdir -p "$work/module"
	apt-config dump Acquire::http Acquire::https Acquire::Check-{Date,Valid-Until} >"$work/apt.conf"
	mmdebstrap --quiet --variant=apt --skip=cleanup/apt/lists --aptopt="$work/apt.conf" \
		--dpkgopt=force-unsafe-io "$release" "$root" "deb ${mirror##*$'\n'} $release main"
	mkdir "$root/trial"
	cp "$debs"/*.deb selftests/{ktap.sh,packages/steps.sh} "$root/trial"
	cp "$BUILD_DIR"/{samples/deadlock,selftests/{cli/probe,level_zero/rows.spv}} "$root/trial"
}

# As if the virtual machine's kernel and its headers were installed there.
add_kernel() {
	cp -a "$DEPS"/kernel/usr/src "$root/usr"
	cp -a "$DEPS"/kernel/{lib/modules,usr/lib/linux-kbuild-*} "$root/usr/lib"
}

# vm.py loads the module that it finds in its build directory, and checks that it unloads cleanly.
try_in_guest() {
	local module=("$root"/usr/lib/modules/*/updates/dkms/halter.ko*) command

	echo "test-packages: guest"
	xz -dcf "${module[0]}" >"$work/module/halter.ko"
	# shellcheck disable=SC2016 # The guest expands it.
	printf -v command 'cd %q && %s' "$root" \
		'for dir in dev proc sys; do mount --rbind /$dir $dir; done; chroot . /trial/steps.sh guest'
	PYTHONDONTWRITEBYTECODE=1 scripts/vm.py --build "$work" --deps "$DEPS" --accel "$VM_ACCEL" \
		"$command"
}

if ((EUID)); then
	echo "make test-packages needs root, to enter the system that it makes" >&2
	exit 1
fi
echo "test-packages: lintian"
lintian --allow-root --fail-on error,warning "$debs"/*.changes
make_root
step runtime
step development
add_kernel
step dkms
try_in_guest
step removal
rm -rf --one-file-system "$work"
echo "test-packages: passed"
