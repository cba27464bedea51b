#!/bin/bash
# SPDX-License-Identifier: MIT
# Runs in the guest that vm.py boots, with the host's root at /run/host. It reports through the
# kernel's log, which the host reads even if the guest dies.
#
#   vm-guest.sh WORKING-DIR BUILD-DIR DEPS-DIR KERNEL-DIR COMMAND
#
# MODULE_FILE names halter.ko.
set -u

readonly work=$1 build=$2 deps=$3 kernel=$4 command=$5
readonly module=${MODULE_FILE:?} kmemleak=/sys/kernel/debug/kmemleak

report() {
	echo "<3>vm-guest: $*" >/dev/kmsg
}

die() {
	report "error: $*"
	exit 1
}

must() {
	local output

	output=$("$@" 2>&1) || die "$*: $output"
}

# Shows the host's directory $1 in its place. What the guest writes there ends with the guest.
overlay() {
	local layers=/run/layers/$((++overlays))

	[[ -d /run/host$1 && $1 != / ]] || return 0
	mkdir -p "$layers"/{upper,work} "$1"
	chmod --reference="/run/host$1" "$layers/upper"
	must mount -t overlay overlay "$1" \
		-o "xino=off,lowerdir=/run/host$1,upperdir=$layers/upper,workdir=$layers/work"
}

mount_host_files() {
	local overlays=0 shown=() dir parent

	for dir in /usr /tmp /var/tmp "$HOME" "$work" "$build" "$deps"; do
		for parent in "${shown[@]}"; do
			[[ $dir/ == "$parent"/* ]] && continue 2
		done
		overlay "$dir"
		shown+=("$dir")
	done
	mkdir -p /lib/modules
	ln -sfn "$kernel/lib/modules/$(uname -r)" /lib/modules/
}

link_ports() {
	local name port

	for name in input output errors; do
		port=$(grep -lx "$name" /sys/class/virtio-ports/*/name) || die "no port for $name"
		port=${port%/name}
		ln -s "/dev/${port##*/}" "/run/$name"
	done
}

# Prints "ADDRESS COUNT" for each caller of live kmalloc objects whose code has been unloaded.
# What the memory controller allocates beneath a caller belongs to the slab or the cgroup.
orphans() {
	awk '
		/^ *[0-9]+ / { count = $1; caller = $2; found = 0 }
		/^ *[0-9]+ / && caller ~ /^(alloc_slab_obj_exts|memcg_list_lru_alloc)/ { found = 1 }
		/^ *[0-9]+ / && caller ~ /^0x/ { live[caller] += count; found = 1 }
		/^ *[0-9]+ / || found || !NF { next }
		$1 ~ /^0x/ { live[$1] += count }
		$1 !~ /alloc|dup/ { found = 1 }
		END { for (caller in live) print caller, live[caller] }
	' /sys/kernel/debug/slab/kmalloc-*/alloc_traces | sort
}

# Prints what the module, whose code lay from $1 to $2, has left allocated.
leaks() {
	local caller count

	comm -13 /run/orphans <(orphans) | while read -r caller count; do
		((caller >= $1 && caller <= $2)) || continue
		printf '%s objects from .text+%#x; ' "$count" $((caller - $1))
	done
}

load() {
	local needed

	IFS=, read -ra needed < <(modinfo -F depends "$module")
	((${#needed[@]} == 0)) || must modprobe -a "${needed[@]}"
	[[ -e $kmemleak ]] || orphans >/run/orphans
	must insmod "$module"
}

# An io_uring lets go of its files some time after its process has gone.
remove() {
	local tries

	for ((tries = 0; tries < 300 && $(</sys/module/halter/refcnt); tries++)); do
		sleep 0.1
	done
	must rmmod halter
}

unload() {
	local base last left tries

	read -r _ _ _ _ _ base _ < <(grep '^halter ' /proc/modules) || return 0
	# The size in that file includes data, and so reaches into the code of the next module.
	read -r last _ < <(grep -i ' t .*\[halter\]$' /proc/kallsyms | sort -r)
	remove
	# Some objects are freed only after an RCU grace period.
	for ((tries = 0; tries < 4; tries++)); do
		left=$(leaks "$base" $((0x$last | 0xfff)))
		[[ $left ]] || return 0
		sleep 2
	done
	die "halter.ko leaked $left"
}

# kmemleak reports only what is five seconds old, and unchanged since the scan before.
unload_and_scan() {
	local line

	[[ -d /sys/module/halter ]] && remove
	sleep 5
	{ echo scan >$kmemleak && echo scan >$kmemleak; } || die "kmemleak has given up"
	grep -Eq 'debug_locks: +1' /proc/lockdep_stats || die "lockdep has given up"
	[[ $(head -n 1 $kmemleak) ]] || return 0

	# The traces have symbols only if the module is back where it was, as it is likely to be.
	insmod "$module"
	report "error: kmemleak found leaks"
	head -n 200 $kmemleak | while IFS= read -r line; do
		report "$line"
	done
	exit 1
}

# Whatever the command leaves running is ended, or it would hold the module and the pipes.
run() {
	local group=/sys/fs/cgroup/command

	mkdir "$group"
	(echo 0 >"$group/cgroup.procs" && exec bash -c "$command")
	report "status $?"
	echo 1 >"$group/cgroup.kill"
	while grep -q 'populated 1' "$group/cgroup.events"; do
		sleep 0.1
	done
}

dmesg -n notice
report started
mount_host_files
cd "$work" || die "cannot enter $work"
link_ports
load

# A port can be opened only once, which would break /dev/stdout and /dev/stderr; a pipe has no
# such limit.
ln -sfn /proc/self/fd/1 /dev/stdout
ln -sfn /proc/self/fd/2 /dev/stderr
{ run </dev/null 2>&1 >&3 3>&- | cat >/run/errors; } 3>&1 | cat >/run/output

if [[ -e $kmemleak ]]; then
	unload_and_scan
else
	unload
fi
report finished
