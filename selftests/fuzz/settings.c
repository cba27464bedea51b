// SPDX-License-Identifier: MIT
/* An input is the value of every setting in turn. Its first bytes are also a duration to write. */
#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/report.h"
#include "core/settings.h"
#include "core/util.h"
#include "fuzz.h"

static unsigned int report_count;

void core_report(struct core_listener *listener, enum core_report_kind kind, const char *format,
		 ...)
{
	char line[512];
	va_list args;

	va_start(args, format);
	vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	report_count++;
}

static const struct core_setting *find_setting(const char *variable)
{
	const struct core_setting *setting = core_setting_table;

	while (setting->variable && strcmp(setting->variable, variable) != 0)
		setting++;
	assert(setting->variable);
	return setting;
}

static void check_duration(uint64_t ns)
{
	struct core_settings settings = {};
	char text[64];
	int err;

	core_format_duration(text, sizeof(text), ns);
	err = core_setting_parse(find_setting("HALTER_GRACE"), text, &settings);
	assert(ns > INT64_MAX ? err == -EINVAL : !err && settings.grace_ns == ns);
}

/* A limit that is not written as zero never becomes none. */
static void check_durations(const struct core_settings *settings, const char *text)
{
	const uint64_t all[] = { settings->timeout_ns, settings->grace_ns, settings->stall_limit_ns,
				 settings->build_timeout_ns };

	for (size_t i = 0; i < CORE_COUNT(all); i++) {
		assert(all[i] <= INT64_MAX);
		if (all[i])
			check_duration(all[i]);
	}
	if (!core_setting_parse(find_setting("HALTER_TIMEOUT"), text, &(struct core_settings){}))
		assert(!settings->timeout_ns == !strpbrk(text, "123456789"));
}

static bool parse(const struct core_setting *setting, const char *text,
		  struct core_settings *settings)
{
	const char *field = (char *)settings + setting->offset;
	unsigned char before[sizeof(*settings)];
	unsigned int choice;
	int err;

	memcpy(before, settings, sizeof(before));
	err = core_setting_parse(setting, text, settings);
	if (err) {
		assert(err == -EINVAL && !memcmp(before, (char *)settings, sizeof(before)));
	} else if (setting->words) {
		memcpy(&choice, field, sizeof(choice));
		assert(choice < setting->word_count && strcasestr(text, setting->words[choice]));
	}
	return !err;
}

/* setenv() would keep each value for ever. */
static void check_variable(const struct core_setting *setting, const char *text, bool is_good)
{
	char *entry = core_format("%s=%s", setting->variable, text);
	int err;

	assert(entry);
	putenv(entry);
	report_count = 0;
	err = core_settings_check();
	assert(is_good || !*text ? !err && !report_count : err == -EINVAL && report_count == 1);
	unsetenv(setting->variable);
	free(entry);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct core_settings settings = {};
	char *text = copy_text(data, size);
	uint64_t ns = 0;

	for (const struct core_setting *s = core_setting_table; s->variable; s++)
		unsetenv(s->variable);
	for (const struct core_setting *s = core_setting_table; s->variable; s++)
		check_variable(s, text, parse(s, text, &settings));
	check_durations(&settings, text);
	assert(settings.units <= CORE_MAX_UNITS);
	assert(!settings.cache_dir || *settings.cache_dir == '/');
	assert(!settings.log || *settings.log == '/' || !strcmp(settings.log, CORE_LOG_OFF));

	memcpy(&ns, data, core_min(size, sizeof(ns)));
	check_duration(ns);
	free(settings.cache_dir);
	free(settings.log);
	free(settings.trace);
	free(text);
	return 0;
}

void write_seeds(void)
{
	static const char *const texts[] = {
		"500us",
		" 250 MS ",
		"1.5s",
		".25m",
		"none",
		"1024",
		"off",
		"/a/path",
		"9223372036.854775807s",
		"18446744073.709551615s",
	};

	for (size_t i = 0; i < CORE_COUNT(texts); i++)
		seed(texts[i], strlen(texts[i]));
	for (const struct core_setting *s = core_setting_table; s->variable; s++) {
		for (unsigned int i = 0; i < s->word_count; i++) {
			if (s->words[i])
				seed(s->words[i], strlen(s->words[i]));
		}
	}
}
