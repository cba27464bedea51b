// SPDX-License-Identifier: MIT
/*
 * A result is cached under the compiler's identity, its command line and its input. The headers
 * that a build reads are known only afterwards, so they are not in its key: the entry holds a hash
 * of them, which must still be true.
 */
#include "core/compiler.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "core/cpu.h"
#include "core/process.h"
#include "core/record.h"
#include "core/settings.h"
#include "core/util.h"

/* The records that core adds to a build's, for the cache. */
#define RECORD_LOG 0x100
#define RECORD_HEADERS 0x101

#define MAX_ARGS 7

/* A longer log keeps this much of each end. */
#define LOG_END_BYTES (512 << 10)

/* One use of the compiler. */
struct call {
	char *argv[MAX_ARGS + 1];
	struct core_key key;
};

/* Relative to the library: in the build directory, and installed. */
static const char *const places[] = { "halter-cc", "halter/halter-cc" };

const struct core_tool core_compiler_tools[] = { COMPILER_TOOLS{} };

static char library_directory[PATH_MAX];

void core_compiler_set_library(const char *path)
{
	snprintf(library_directory, sizeof(library_directory), "%.*s",
		 (int)(strrchr(path, '/') - path), path);
}

char *core_compiler_path(void)
{
	const char *directory = *library_directory ? library_directory : core_own_directory() ?: "";

	for (size_t i = 0; i < CORE_COUNT(places); i++) {
		char *path = core_format("%s/%s", directory, places[i]);

		if (!path || !access(path, F_OK))
			return path;
		free(path);
	}
	return core_format("%s/%s", directory, places[0]);
}

static int cannot_run(const struct call *call, int err, char **log)
{
	*log = core_format("error: cannot run the compiler, %s: %s\n", call->argv[0],
			   strerror(-err));
	return err == -ENOMEM ? err : -ENOENT;
}

/*
 * A file is known by size and time, which unlike its path and inode are the same from a container
 * or a virtual machine.
 */
static int add_identity(struct core_key *key, const char *path)
{
	struct stat status;

	if (stat(path, &status))
		return -errno;
	core_key_add(key, &status.st_size, sizeof(status.st_size));
	core_key_add(key, &status.st_mtim, sizeof(status.st_mtim));
	return 0;
}

/* Checks that the @count arguments were all made, and finds the key. */
static int identify(struct call *call, size_t count, const struct core_key *input, char **log)
{
	int err;

	for (size_t i = 0; i < count; i++) {
		if (!call->argv[i])
			return -ENOMEM;
	}
	call->key = *input;
	core_key_add_text(&call->key, HALTER_VERSION);
	err = add_identity(&call->key, call->argv[0]);
	if (err)
		return cannot_run(call, err, log);
	/* halter-cc itself names a part that it needs and cannot find. */
	for (const struct core_tool *tool = core_compiler_tools; tool->path; tool++)
		add_identity(&call->key, tool->path);
	for (size_t i = 1; i < count; i++)
		core_key_add_text(&call->key, call->argv[i]);
	return 0;
}

static void end_call(struct call *call)
{
	for (size_t i = 0; i < MAX_ARGS; i++)
		free(call->argv[i]);
}

/* Says why the compiler has failed, if @errors does not. The caller frees it. */
static char *explain(int status, const char *errors)
{
	char limit[32];

	if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) {
		core_format_duration(limit, sizeof(limit), core_settings()->build_timeout_ns);
		return core_format("error: the compiler was stopped at its limit of %s%s\n", limit,
				   " (--build-timeout, HALTER_BUILD_TIMEOUT)");
	}
	if (status && (strstr(errors, "ERROR: out of memory") || strstr(errors, "std::bad_alloc")))
		return core_format(
			"error: the compiler ran out of memory; its limit is %llu GiB%s\n",
			HALTER_CC_MEMORY_BYTES / GIB, ", or less under ulimit");
	if (WIFSIGNALED(status))
		return core_format("error: the compiler, halter-cc, died of signal %d (%s)\n",
				   WTERMSIG(status), sigdescr_np(WTERMSIG(status)) ?: "unknown");
	if (WEXITSTATUS(status) > HALTER_CC_FAILED || (status && !*errors))
		return core_format("error: the compiler, halter-cc, failed with status %d\n",
				   WEXITSTATUS(status));
	return strdup("");
}

static int judge(int status, const struct core_blob *errors, char **log)
{
	int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
	char *cause = explain(status, errors->data);

	/* The end of a log has its last errors. */
	if (cause && errors->size > 2 * LOG_END_BYTES)
		*log = core_format("%.*s\n[%zu bytes are left out]\n%s%s", LOG_END_BYTES,
				   errors->data, errors->size - 2 * LOG_END_BYTES,
				   errors->data + errors->size - LOG_END_BYTES, cause);
	else if (cause)
		*log = core_format("%s%s", errors->data, cause);
	free(cause);
	switch (code) {
	case HALTER_CC_OK:
		return *log ? 0 : -ENOMEM;
	case HALTER_CC_BAD_PROGRAM:
		return -ENOEXEC;
	case HALTER_CC_BAD_OPTIONS:
		return -EINVAL;
	default:
		return -EIO;
	}
}

static int run(const struct call *call, const void *input, size_t size, struct core_blob *output,
	       char **log)
{
	struct core_process_result result;
	int err;

	err = core_process_run((const char *const *)call->argv, input, size,
			       core_settings()->build_timeout_ns, &result);
	if (err)
		return cannot_run(call, err, log);
	err = judge(result.status, &result.errors, log);
	free(result.errors.data);
	if (err)
		free(result.output.data);
	else
		*output = result.output;
	return err;
}

static bool changed_since(const char *path, const struct timespec *time)
{
	struct stat status;

	if (stat(path, &status))
		return false;
	if (status.st_ctim.tv_sec != time->tv_sec)
		return status.st_ctim.tv_sec > time->tv_sec;
	return status.st_ctim.tv_nsec >= time->tv_nsec;
}

static bool add_header(struct core_key *key, const char *path)
{
	struct core_blob file = {};
	int err = core_read_file(path, &file);
	bool absent = err == -ENOENT || err == -ENOTDIR;

	core_key_add(key, &absent, sizeof(absent));
	core_key_add(key, file.data, file.size);
	free(file.data);
	return !err || absent;
}

/*
 * Hashes the files that a build depends on. Returns false if they do not decide its result, which
 * is so of one that has changed since @start: the compiler may have read other contents.
 */
static bool hash_headers(const struct core_blob *records, const struct timespec *start,
			 struct core_key *key)
{
	const struct halter_record *record = NULL;

	while ((record = core_record_next(records, record))) {
		const char *path;

		if (record->type == HALTER_RECORD_UNCACHEABLE)
			return false;
		if (record->type != HALTER_RECORD_DEPENDENCY)
			continue;
		path = core_record_string(record, 0, 0);
		if (!path || !add_header(key, path) || (start && changed_since(path, start)))
			return false;
	}
	return true;
}

static bool recall_program(const struct call *call, struct core_blob *records, char **log)
{
	const struct halter_record *record = NULL;
	struct core_key headers = {};
	const char *text = NULL;
	struct core_blob entry;
	bool fresh = false;

	if (!core_cache_get(&call->key, &entry))
		return false;
	while ((record = core_record_next(&entry, record))) {
		if (record->type == RECORD_LOG)
			text = core_record_string(record, 0, 0);
		if (record->type == RECORD_HEADERS && record->size == sizeof(headers))
			fresh = hash_headers(&entry, NULL, &headers) &&
				!memcmp(&headers, core_record_payload(record), sizeof(headers));
	}
	*log = fresh && text ? strdup(text) : NULL;
	if (!*log) {
		free(entry.data);
		return false;
	}
	*records = entry;
	return true;
}

static int build_program(const struct call *call, const void *input, size_t size,
			 struct core_blob *records, char **log)
{
	struct core_key headers = {};
	struct timespec start;
	int err;

	/* Files are stamped by this clock. */
	clock_gettime(CLOCK_REALTIME_COARSE, &start);
	err = run(call, input, size, records, log);
	if (err)
		return err;
	if (!records->size || !core_records_whole(records)) {
		free(records->data);
		free(*log);
		*log = strdup("error: the answer of the compiler, halter-cc, is cut short\n");
		return -EIO;
	}
	if (hash_headers(records, &start, &headers) &&
	    !core_record_append(records, RECORD_LOG, *log, strlen(*log) + 1) &&
	    !core_record_append(records, RECORD_HEADERS, &headers, sizeof(headers)))
		core_cache_put(&call->key, records->data, records->size);
	return 0;
}

int core_compile_program(const struct core_blob *inputs, const char *make, bool for_gpu,
			 const char *options, struct core_blob *records, char **log)
{
	struct core_key input_key = {};
	struct call call = {};
	size_t count = 0;
	int err;

	*log = NULL;
	call.argv[count++] = core_compiler_path();
	call.argv[count++] = strdup("build");
	call.argv[count++] = strdup("--records");
	call.argv[count++] = core_format("--make=%s", make);
	if (for_gpu) {
		call.argv[count++] = strdup("--gpu");
		add_identity(&input_key, LIBCLC_PATH);
	}
	if (options && *options)
		call.argv[count++] = core_format("--options=%s", options);
	core_key_add(&input_key, inputs->data, inputs->size);
	err = identify(&call, count, &input_key, log);
	if (!err && !recall_program(&call, records, log))
		err = build_program(&call, inputs->data, inputs->size, records, log);
	end_call(&call);
	return err;
}

int core_compile_kernel(const struct core_code_request *request, struct core_blob *object,
			char **path, char **log)
{
	struct call call = {};
	size_t count = 0;
	bool cached;
	int err;

	*log = NULL;
	call.argv[count++] = core_compiler_path();
	call.argv[count++] = strdup("kernel");
	call.argv[count++] = core_format("--name=%s", request->kernel);
	call.argv[count++] = core_format("--isa=%s", core_isa_names[core_cpu_isa()]);
	call.argv[count++] = core_format("--local=%s", request->local);
	if (request->may_join)
		call.argv[count++] = strdup("--join");
	if (request->dump)
		call.argv[count++] = core_format("--dump=%s", request->dump);
	err = identify(&call, count, &request->ir_key, log);
	cached = !err && core_cache_get(&call.key, object);
	if (!err && !cached) {
		err = run(&call, request->ir, request->ir_size, object, log);
		cached = !err && core_cache_put(&call.key, object->data, object->size);
	}
	*path = cached ? core_cache_path(&call.key) : NULL;
	end_call(&call);
	return err;
}
