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

/*
 * Halter's home holds the library or a link to it, the ICD file, and no library of anyone else's.
 * It is the build directory, or is installed in one of these places, relative to the command.
 */
static const char *const homes[] = { ".", "../lib/halter", "../lib/" HALTER_MULTIARCH "/halter" };

/* Returns the real path of the library in @home, which the caller frees, or NULL. */
static char *library_in(const char *home)
{
	char *guess = core_format("%s/" HALTER_SONAME, home);
	char *path = guess ? realpath(guess, NULL) : NULL;

	free(guess);
	return path;
}

/* Stores two real paths, which the caller frees, or complains. */
static bool find_home(char **home, char **library)
{
	const char *directory = core_own_directory() ?: "";

	for (size_t i = 0; i < CORE_COUNT(homes); i++) {
		char *guess = core_format("%s/%s", directory, homes[i]);

		*home = guess ? realpath(guess, NULL) : NULL;
		*library = *home ? library_in(*home) : NULL;
		free(guess);
		if (*library)
			return true;
		free(*home);
	}
	complain("cannot find " HALTER_SONAME " in %s, or from there in %s or %s", directory,
		 homes[1], homes[2]);
	return false;
}

char *find_library(void)
{
	char *home, *library;

	if (!find_home(&home, &library))
		return NULL;
	free(home);
	core_compiler_set_library(library);
	return library;
}

/* The ICD file has a directory to itself, since Intel's loader searches all below it. */
#define VENDORS "vendors/"

/* Whether the ICD file in @home names @library. It does not once the two have moved. */
static bool has_icd_file(const char *home, const char *library)
{
	char *path = core_format("%s/" VENDORS "halter.icd", home);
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
static bool select_for_opencl(const char *home, const char *library)
{
	if (has_icd_file(home, library))
		return set_variable("OCL_ICD_VENDORS", core_format("%s/" VENDORS, home)) &&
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

/* A program that was linked with -lhalter must get the library that the loaders get. */
static bool extend_search_path(const char *home)
{
	const char *path = getenv("LD_LIBRARY_PATH") ?: "";

	if (strpbrk(home, ":;"))
		return true;
	return set_variable("LD_LIBRARY_PATH", core_format("%s%s%s", home, *path ? ":" : "", path));
}

int select_library(void)
{
	char *home, *library;
	int status = 0;

	if (!find_home(&home, &library))
		return EXIT_HALTER_FAILED;
	if (!select_for_opencl(home, library) || setenv("ZE_ENABLE_ALT_DRIVERS", library, 1) ||
	    !select_for_sycl() || !extend_search_path(home))
		status = complain("cannot set the program's environment: %s", strerror(errno));
	free(library);
	free(home);
	return status;
}
