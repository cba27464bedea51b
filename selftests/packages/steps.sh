#!/bin/bash
# SPDX-License-Identifier: MIT
# Runs one step of run.sh, in the system that it has made.
set -euo pipefail
cd /trial

# shellcheck source=selftests/ktap.sh
source ktap.sh

readonly endless='kernel void k(global int *p) { *p += 1; for (;;); }'
readonly stopped="^halter: timeout: kernel 'k'"

apt_get() {
	apt-get -y --no-install-recommends "$@" >apt.log 2>&1 || fail "$(<apt.log)"
}

# expect_line REGEX COMMAND...: whatever its status, since some fail by design.
expect_line() {
	expect_match "$("${@:2}" 2>&1 || true)" "$1"
}

# as USER COMMAND...: with an instruction set that both host and guest have, to share a cache.
as() {
	setpriv --reuid="$1" --regid="$1" --init-groups --reset-env env HALTER_ISA=sse2 "${@:2}"
}

step_runtime() {
	local maths='kernel void k(global int *p) { *p = 1000 * sin(*p + 1.0f); }'

	apt_get install ./halter_*.deb ./libhalter0_*.deb ocl-icd-libopencl1 libze1
	expect_line "$stopped" halter run --timeout 20ms ./probe "$endless"
	expect_line "$stopped" env HALTER_TIMEOUT=20ms ./probe "$endless"
	expect_line '^halter: deadlock:' halter run --grace 50ms ./deadlock
	expect_line '^halter: deadlock:' \
		env ZE_ENABLE_ALT_DRIVERS="$(</etc/OpenCL/vendors/halter.icd)" HALTER_GRACE=50ms ./deadlock
	# These need SLEEF and the SPIR-V translator.
	expect_line '^841$' halter run ./probe "$maths"
	halter cc rows.spv >/dev/null
}

step_development() {
	local -a flags

	apt_get install ./libhalter-dev_*.deb gcc libc6-dev pkgconf
	read -ra flags < <(pkg-config --cflags --libs halter libdrm)
	printf '#include <%s.h>\n' level_zero/ze_halter drm/halter_accel >headers.c
	cc /usr/share/doc/halter/samples/demo.c headers.c "${flags[@]}" -lm -o demo
	expect_line CL_ERROR_KERNEL_TIMEOUT_TI ./demo
}

step_dkms() {
	# Kbuild's programs need libelf, which the package of the headers would have brought.
	apt_get install ./halter-dkms_*.deb udev passwd libelf1 libdw1
	expect_line '^halter/.*: installed' dkms status

	useradd --create-home --groups render member
	useradd --create-home stranger
	expect_line "$stopped" as member halter run --timeout 20ms ./probe "$endless"
}

# It loads the module as a booting system would. Newer udevs have a rule for every accel node, which
# would hide a fault in Halter's.
step_guest() {
	local tries

	rmmod halter
	ln -s /dev/null /etc/udev/rules.d/50-udev-default.rules
	/usr/lib/systemd/systemd-udevd --daemon 2>/dev/null
	modprobe "$(grep -v '^#' /usr/lib/modules-load.d/halter.conf)"
	for ((tries = 0; tries < 300; tries++)); do
		[[ $(stat -c %G /dev/accel/accel0) == root ]] || break
		sleep 0.2
	done
	expect_line '^660 root render$' stat -c '%a %U %G' /dev/accel/accel0
	expect_line "$stopped" as member halter run --device module --timeout 20ms ./probe "$endless"
	expect_line 'Permission denied' as stranger halter run --device module true
}

step_removal() {
	local left

	apt_get purge halter libhalter0 libhalter-dev halter-dkms
	left=$(find /etc /usr /var/lib/dkms -name '*halter*')
	[[ ! $left ]] || fail "left behind: $left"
}

"step_$1"
