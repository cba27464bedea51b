#!/bin/bash
# SPDX-License-Identifier: MIT
# make install and make uninstall, in temporary directories.
# shellcheck disable=SC2016 # The inner shells expand these.

# shellcheck source=selftests/cli/common.sh
source selftests/cli/common.sh

readonly top=$PWD

# Other tests are using the programs, so none is built again.
run_make() {
	env -u MAKEFLAGS -u DESTDIR -u PREFIX -u LIBDIR -u ICDDIR \
		make -s -C "$top" --old-file=all O="$BUILD_DIR" "$@"
}

install_privately() {
	enter_empty_directory
	prefix=$PWD/prefix
	expect 0 run_make install PREFIX="$prefix"
}

test_a_staged_tree_is_whole_and_names_only_its_prefix() {
	local file

	enter_empty_directory
	umask 077
	expect 0 run_make install DESTDIR="$PWD/a stage"
	cd "a stage"
	for file in bin/halter lib/{libhalter.so{,.0},halter/halter-cc,udev/rules.d/70-halter.rules} \
		include/{CL/cl_ext_halter.h,level_zero/ze_halter.h,drm/halter_accel.h} \
		share/{man/man1/halter.1,bash-completion/completions/halter,doc/halter/README.md}; do
		[[ -s usr/local/$file ]] || fail "no $file"
	done
	expect_output /usr/local/lib/libhalter.so.0 cat etc/OpenCL/vendors/halter.icd
	expect_output 'Libs: -L${libdir} -lhalter' grep Libs usr/local/lib/pkgconfig/halter.pc
	expect_output '' find . -mindepth 1 ! -perm -444
	expect 1 grep -rIlF "$PWD" .
}

test_a_tree_that_was_moved_stops_an_endless_kernel() {
	local libdir

	for libdir in /usr/lib "/usr/lib/$(cc -print-multiarch)"; do
		enter_empty_directory
		expect 0 run_make install DESTDIR="$PWD" PREFIX=/usr LIBDIR="$libdir"
		expect 0 usr/bin/halter run --timeout 20ms "$probe" "$endless"
		expect_match "$out" "^halter: timeout: kernel 'k'"
	done
}

test_uninstall_removes_what_install_made_and_no_more() {
	enter_empty_directory
	mkdir -p usr/include/CL
	touch usr/include/CL/cl.h
	expect 0 run_make install DESTDIR="$PWD" PREFIX=/usr
	expect 0 run_make install DESTDIR="$PWD" PREFIX=/usr/
	expect 0 run_make uninstall DESTDIR="$PWD" PREFIX=/usr
	expect_output ./usr/include/CL/cl.h find . -mindepth 1 ! -type d -o -name '*halter*'
	expect 0 run_make uninstall DESTDIR="$PWD" PREFIX=/usr
}

test_loaders_find_the_library_with_and_without_halter_run() {
	install_privately
	expect_output "$prefix/lib/libhalter.so.0"$'\n'"$prefix/lib/libhalter.so.0" \
		"$prefix/bin/halter" run sh -c 'cat "$OCL_ICD_VENDORS"*; echo $ZE_ENABLE_ALT_DRIVERS'
	OCL_ICD_VENDORS=$prefix/etc/OpenCL/vendors expect_output 42 "$probe" "$answer"
}

test_programs_build_against_a_private_prefix() {
	local -a flags

	install_privately
	read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs halter libdrm)
	printf '#include <%s.h>\n' CL/cl_ext_halter level_zero/ze_halter drm/halter_accel >headers.c
	cc -DCL_TARGET_OPENCL_VERSION=300 headers.c "$probe.o" "${flags[@]}" -o with-path
	expect_output 42 ./with-path "$answer"
	cc "$probe.o" -L"$prefix/lib" -lhalter -o without-path
	expect_output 42 "$prefix/bin/halter" run ./without-path "$answer"
}

test_places_that_would_not_work_are_refused() {
	enter_empty_directory
	expect 2 run_make install DESTDIR="$PWD/" PREFIX=relative
	expect_match "$out" 'PREFIX must be an absolute path'
	expect 2 run_make install DESTDIR="$PWD" PREFIX='/a /b'
	expect 2 run_make install DESTDIR="$PWD" LIBDIR=/elsewhere
	expect_match "$out" 'LIBDIR must be /usr/local/lib or '
	expect_output '' ls
}

test_the_packages_have_the_version_of_the_programs() {
	expect_match "$(head -n 1 debian/changelog)" \
		"^halter \($(PKG_CONFIG_PATH=$BUILD_DIR pkg-config --modversion halter)\) "
}

run_cases
