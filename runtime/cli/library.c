// SPDX-License-Identifier: MIT
/* Finds the library, and has the loaders use it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"
#include "core/compiler.h"
#include "core/file.h"
#include "core/util.h"

/* Relative to the command: in the build directory, and installed. */
static const char *const places[] = { ".", "../lib", "../lib/x86_64-linux-gnu" };

char *find_library(void)
{
	const char *directory = core_own_directory() ?: "";

	for (size_t i = 0; i < CORE_COUNT(places); i++) {
		char *guess = core_format("%s/%s/" HALTER_SONAME, directory, places[i]);
		char *path = guess ? realpath(guess, NULL) : NULL;

		free(guess);
		if (path) {
			core_compiler_set_library(path);
			return path;
		}
	}
	complain("cannot find " HALTER_SONAME " in %s or %s/%s", directory, directory, places[1]);
	return NULL;
}

/* The ICD file has a directory to itself, since Intel's loader searches all below it. */
#define VENDORS "vendors/"

/* Whether the ICD file near the command names @library. It does not once the two have moved. */
static bool has_icd_file(const char *library)
{
	char *path = core_format("%s/" VENDORS "halter.icd", core_own_directory());
	struct core_blob file = {};
	bool same = false;

	if (path && !core_read_file(path, &file)) {
		char *named = realpath(strtok(file.data, "\n") ?: "", NULL);

		same = named && !strcmp(named, library);
		free(named);
	}
	free(file.data);
	free(path);
	return same;
}

/* Takes over @value. */
static bool set_variable(const char *name, char *value)
{
	bool done = value && !setenv(name, value, 1);

	free(value);
	return done;
}

/*
 * Debian's loader takes a library or a directory of ICD files in OCL_ICD_VENDORS. Khronos's takes
 * only a directory there, and libraries in OCL_ICD_FILENAMES.
 */
static bool select_for_opencl(const char *library)
{
	if (has_icd_file(library))
		return set_variable("OCL_ICD_VENDORS",
				    core_format("%s/" VENDORS, core_own_directory())) &&
		       !unsetenv("OCL_ICD_FILENAMES");
	return set_variable("OCL_ICD_VENDORS", strdup(library)) &&
	       set_variable("OCL_ICD_FILENAMES", strdup(library));
}

/*
 * Intel's SYCL runtime comes with a list of the devices to use, which has none of an unknown vendor.
 * This variable takes its place. A list of the user's own is kept.
 */
static bool select_for_sycl(void)
{
	return !setenv("SYCL_DEVICE_ALLOWLIST", "BackendName:level_zero|BackendName:opencl", 0);
}

/* A program that was linked with -lhalter cannot find a library that is not installed. */
static bool extend_search_path(const char *library)
{
	const char *directory = core_own_directory();
	const char *path = getenv("LD_LIBRARY_PATH") ?: "";
	size_t length = strlen(directory);

	if (strncmp(library, directory, length) != 0 || library[length] != '/' ||
	    strpbrk(directory, ":;"))
		return true;
	return set_variable("LD_LIBRARY_PATH",
			    core_format("%s%s%s", directory, *path ? ":" : "", path));
}

int select_library(void)
{
	char *library = find_library();
	int status = 0;

	if (!library)
		return EXIT_HALTER_FAILED;
	if (!select_for_opencl(library) || setenv("ZE_ENABLE_ALT_DRIVERS", library, 1) ||
	    !select_for_sycl() || !extend_search_path(library))
		status = complain("cannot set the program's environment: %s", strerror(errno));
	free(library);
	return status;
}
