// SPDX-License-Identifier: MIT
/* The parts of a set-up that can be missing or wrong, each with its remedy. */
#include <dlfcn.h>
#include <errno.h>
#include <glob.h>
#include <grp.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"
#include "core/cache.h"
#include "core/compiler.h"
#include "core/process.h"
#include "core/util.h"
#include "device/device.h"

#define ICD_DIRECTORY "/etc/OpenCL/vendors"

static void diagnose_node(const char *node)
{
	const struct group *group;
	struct stat status;

	if (stat(node, &status)) {
		print_line("Node:", "%s: %s", node, strerror(errno));
		print_remedy("in a container, pass it in: --device %s", node);
		return;
	}
	group = getgrgid(status.st_gid);
	print_line("Node:", "%s, mode %04o, group %s%s", node, status.st_mode & 07777,
		   group ? group->gr_name : "unknown",
		   access(node, R_OK | W_OK) ? ": not open to you" : "");
	if (!access(node, R_OK | W_OK))
		return;
	if (group && status.st_gid && (status.st_mode & 0060) == 0060)
		print_remedy("sudo usermod -aG %s $USER, and log in again", group->gr_name);
	else
		print_remedy("install Halter's udev rule, and then: sudo udevadm trigger %s", node);
}

void diagnose_module(void)
{
	glob_t nodes = {};
	char *node;

	if (access("/sys/module/" HALTER_DRIVER_NAME, F_OK)) {
		print_line("Module:",
			   "not loaded; only halter top and sharing between processes need it");
		print_remedy("install halter-dkms, and then: sudo modprobe halter");
		return;
	}
	print_line("Module:", "loaded");
	glob("/sys/devices/*/" HALTER_DRIVER_NAME "*/accel/accel*", 0, NULL, &nodes);
	node = nodes.gl_pathc ? core_format("/dev/accel/%s", basename(*nodes.gl_pathv)) : NULL;
	if (node)
		diagnose_node(node);
	free(node);
	globfree(&nodes);
}

/* The cache makes the directories that it lacks. */
static int check_writable(char *path)
{
	struct stat status;

	while (stat(path, &status)) {
		if (errno != ENOENT)
			return -errno;
		path = dirname(path);
	}
	if (!S_ISDIR(status.st_mode))
		return -ENOTDIR;
	return access(path, W_OK | X_OK) ? -errno : 0;
}

void diagnose_cache(void)
{
	char *cache = core_cache_directory(), *copy = cache ? strdup(cache) : NULL;
	int err = copy ? check_writable(copy) : -ENOENT;

	if (!cache)
		print_line("Cache:", "none, since HOME is not set");
	else if (err)
		print_line("Cache:", "%s cannot be written: %s", cache, strerror(-err));
	else
		print_line("Cache:", "%s", cache);
	if (err)
		print_remedy("set HALTER_CACHE_DIR, or else every run compiles its kernels anew");
	free(copy);
	free(cache);
}

static bool diagnose_library(const char *title, const char *soname, const char *package)
{
	void *handle = dlopen(soname, RTLD_LAZY | RTLD_LOCAL);

	print_line(title, "%s", handle ? soname : dlerror());
	if (!handle)
		print_remedy("sudo apt install %s", package);
	return handle;
}

/* One with no directory is left to the dynamic linker. */
static bool names_a_library(const char *line)
{
	return strstr(line, "libhalter.") && (*line != '/' || !access(line, R_OK));
}

static bool is_registered(void)
{
	glob_t files = {};
	bool found = false;

	glob(ICD_DIRECTORY "/*.icd", 0, NULL, &files);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		struct core_blob text = {};

		found |= !core_read_file(files.gl_pathv[i], &text) &&
			 names_a_library(strtok(text.data, "\n") ?: "");
		free(text.data);
	}
	globfree(&files);
	return found;
}

void diagnose_loaders(const char *library)
{
	diagnose_library("OpenCL loader:", "libOpenCL.so.1", "ocl-icd-libopencl1");
	if (is_registered()) {
		print_line("ICD file:", "in " ICD_DIRECTORY);
	} else {
		print_line("ICD file:", "none, so programs find Halter only under halter run");
		print_remedy("echo %s | sudo tee " ICD_DIRECTORY "/halter.icd", library);
	}
	diagnose_library("Level Zero loader:", "libze_loader.so.1", "libze1");
}

/* Starting it shows whether the libraries that it needs are there. */
static int try_compiler(const char *path)
{
	struct core_process_result result;
	int err = core_process_run((const char *[]){ path, "--version", NULL }, "", 0, 0, &result);

	if (err)
		return complain("cannot run the compiler, %s: %s", path, strerror(-err));
	if (result.status)
		err = complain("cannot run the compiler, %s: %s", path,
			       strtok(result.errors.data, "\n") ?: "it fails");
	else
		print_line("Compiler:", "%s (%s)", path, strtok(result.output.data, "\n") ?: "");
	free(result.output.data);
	free(result.errors.data);
	return err;
}

int diagnose_compiler(void)
{
	char *path = core_compiler_path();
	int status = path ? try_compiler(path) : complain("out of memory");

	if (status)
		print_remedy("install Halter again; halter-cc belongs with the library");
	for (const struct core_tool *tool = core_compiler_tools; tool->path; tool++) {
		if (!access(tool->path, F_OK))
			continue;
		print_line("Missing:", "%s, without which %s builds", tool->path,
			   tool->only_for_spirv ? "no SPIR-V" : "nothing");
		print_remedy("sudo apt install %s", tool->package);
		status = tool->only_for_spirv ? status : EXIT_HALTER_FAILED;
	}
	diagnose_library("Maths library:", "libsleef.so.3", "libsleef3");
	free(path);
	return status;
}
