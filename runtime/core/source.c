// SPDX-License-Identifier: MIT
/*
 * Debug information is read by addr2line, in a child, so that neither a library for it nor a fault
 * in it comes into the application.
 */
#include "core/source.h"

#include <elf.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/device.h"
#include "core/lock.h"
#include "core/process.h"
#include "core/settings.h"
#include "core/util.h"

#define ADDR2LINE "/usr/bin/addr2line"

/* A larger object would only use up the report's allowance. */
#define MAX_OBJECT_SIZE (32 * MIB)

#define LEAST_ALLOWANCE (250 * NS_PER_MS)
#define MOST_ALLOWANCE (5 * NS_PER_S)

#define MAX_KNOWN 64

struct place {
	dev_t device;
	ino_t inode;
	size_t offset;
	bool is_kernel;
	char text[256]; /* "" if it has no line */
};

CORE_DEFINE_LOCK(known_lock);
static struct place known[MAX_KNOWN];
static unsigned int oldest;

static bool recall(struct place *place)
{
	bool found = false;

	pthread_mutex_lock(&known_lock);
	for (unsigned int i = 0; i < MAX_KNOWN && !found; i++) {
		found = known[i].device == place->device && known[i].inode == place->inode &&
			known[i].offset == place->offset;
		if (found)
			*place = known[i];
	}
	pthread_mutex_unlock(&known_lock);
	return found;
}

static void remember(const struct place *place)
{
	pthread_mutex_lock(&known_lock);
	known[oldest] = *place;
	oldest = (oldest + 1) % MAX_KNOWN;
	pthread_mutex_unlock(&known_lock);
}

struct frame {
	const char *function, *line;
};

/* A frame is two lines of output. An unknown line number is 0 or a question mark. */
static bool next_frame(char **output, struct frame *frame)
{
	char *function = strsep(output, "\n"), *line = strsep(output, "\n");
	char *colon = line ? strrchr(line, ':') : NULL;

	if (!colon || colon[1] < '1' || colon[1] > '9')
		return false;
	colon[strcspn(colon, " ")] = '\0';
	*frame = (struct frame){ function, line };
	return true;
}

/* A call that was inlined is often a wrapper's, so the outermost frame is named too. */
static void parse(char *output, struct place *place)
{
	struct frame inner, outer = {};

	if (!next_frame(&output, &inner))
		return;
	while (next_frame(&output, &outer))
		;
	/* addr2line does not trust OpenCL C's names, and gives the symbol of a kernel's code. */
	if (place->is_kernel)
		snprintf(place->text, sizeof(place->text), "%.100s%s%.100s", inner.line,
			 outer.line ? ", called from " : "", outer.line ?: "");
	else if (outer.line)
		snprintf(place->text, sizeof(place->text), "%.80s (%s) in %.80s (%s)",
			 inner.function, inner.line, outer.function, outer.line);
	else
		snprintf(place->text, sizeof(place->text), "%.160s (%s)", inner.function,
			 inner.line);
}

/* Whether a section's name says so: the information's own, or that of a link to its file. */
static bool has_debug_sections(int fd)
{
	Elf64_Shdr section;
	Elf64_Ehdr header;
	char names[4096];
	ssize_t length;

	if (pread(fd, &header, sizeof(header), 0) != sizeof(header) ||
	    pread(fd, &section, sizeof(section),
		  (off_t)(header.e_shoff + header.e_shstrndx * sizeof(section))) != sizeof(section))
		return false;
	length = pread(fd, names, core_min(sizeof(names), section.sh_size),
		       (off_t)section.sh_offset);
	return length > 0 && memmem(names, length, "debug", strlen("debug"));
}

static bool may_have_lines(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	bool found;

	if (fd < 0)
		return false;
	found = has_debug_sections(fd);
	close(fd);
	return found;
}

/* The call that closes a ring waits for its report, while the time to open that ring runs out. */
static uint64_t allowance(void)
{
	return core_min(core_max(core_settings()->grace_ns / 2, LEAST_ALLOWANCE), MOST_ALLOWANCE);
}

static void look_up(const char *path, struct place *place, uint64_t limit_ns)
{
	char address[32];
	const char *const argv[] = { ADDR2LINE, "-Cfise", path, address, NULL };
	struct core_process_result result;

	snprintf(address, sizeof(address), "%#zx", place->offset);
	if (!may_have_lines(path) || core_process_run(argv, NULL, 0, limit_ns, &result))
		return;
	if (!result.status)
		parse(result.output.data, place);
	free(result.output.data);
	free(result.errors.data);
}

void core_source_line(char *text, size_t size, const char *path, size_t offset, bool is_kernel,
		      uint64_t *spent_ns)
{
	struct place place;
	struct stat file;

	if (stat(path, &file) || !S_ISREG(file.st_mode) || (size_t)file.st_size > MAX_OBJECT_SIZE)
		return;
	place = (struct place){ .device = file.st_dev,
				.inode = file.st_ino,
				.offset = offset,
				.is_kernel = is_kernel };
	if (!recall(&place)) {
		const uint64_t start_ns = core_device_time();

		if (*spent_ns < allowance())
			look_up(path, &place, allowance() - *spent_ns);
		*spent_ns += core_device_time() - start_ns;
		remember(&place);
	}
	if (*place.text)
		snprintf(text, size, "%s", place.text);
}
