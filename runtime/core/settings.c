// SPDX-License-Identifier: MIT
/* Nothing here depends on the application's locale. */
#include "core/settings.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/cpu.h"
#include "core/file.h"
#include "core/report.h"
#include "core/util.h"

#define BLANKS " \t"
#define DIGITS "0123456789"
#define DURATION_FORMS "a duration such as 500us, 250ms, 1.5s or 2m (a bare number is milliseconds)"
#define TEXT_OF(number) #number
#define TEXT(number) TEXT_OF(number)

static const struct {
	const char *name;
	uint64_t ns;
} time_units[] = {
	{ "us", NS_PER_US },
	{ "ms", NS_PER_MS },
	{ "s", NS_PER_S },
	{ "m", 60 * NS_PER_S },
};

static const char *const device_words[] = {
	[CORE_DEVICE_AUTO] = "auto",
	[CORE_DEVICE_MODULE] = "module",
	[CORE_DEVICE_EMBEDDED] = "embedded",
};

static const char *const engine_words[] = {
	[CORE_ENGINE_CPU] = "cpu",
	[CORE_ENGINE_GPU] = "gpu",
	[CORE_ENGINE_ALL] = "all",
};

static const char *const deadlock_words[] = {
	[CORE_DEADLOCK_BREAK] = "break",
	[CORE_DEADLOCK_WARN] = "warn",
	[CORE_DEADLOCK_REFUSE] = "refuse",
};

static const char *const graph_words[] = { "on", "off" };

const char *const core_type_names[CORE_TYPE_ACCELERATOR + 1] = {
	[CORE_TYPE_CPU] = "cpu",
	[CORE_TYPE_GPU] = "gpu",
	[CORE_TYPE_ACCELERATOR] = "accelerator",
};

const char *const core_priority_names[CORE_PRIORITY_HIGH + 1] = {
	[CORE_PRIORITY_NORMAL] = "normal",
	[CORE_PRIORITY_LOW] = "low",
	[CORE_PRIORITY_HIGH] = "high",
};

static struct core_settings current = {
	.grace_ns = 2 * NS_PER_S,
	.build_timeout_ns = 300 * NS_PER_S,
};
static pthread_once_t current_once = PTHREAD_ONCE_INIT;

/* Whether @text is the lower-case @word, in any case and with any blanks around it. */
static bool is_word(const char *text, const char *word)
{
	for (text += strspn(text, BLANKS); *word; text++, word++) {
		if (*word != (*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text))
			return false;
	}
	return !text[strspn(text, BLANKS)];
}

static bool read_digits(const char *digits, size_t count, uint64_t *value)
{
	*value = 0;
	for (size_t i = 0; i < count; i++) {
		if (__builtin_mul_overflow(*value, 10, value) ||
		    __builtin_add_overflow(*value, digits[i] - '0', value))
			return false;
	}
	return true;
}

/* Rounds up, so that no limit is shorter than was asked, and a tiny one does not become none. */
static uint64_t scale_fraction(const char *digits, size_t count, uint64_t unit)
{
	uint64_t value = 0;

	while (count--)
		value = core_div_up(value + (digits[count] - '0') * unit, 10);
	return value;
}

static uint64_t find_time_unit(const char *text)
{
	for (size_t i = 0; i < CORE_COUNT(time_units); i++) {
		if (is_word(text, time_units[i].name))
			return time_units[i].ns;
	}
	return is_word(text, "") ? NS_PER_MS : 0;
}

static int parse_duration(const struct core_setting *setting, const char *text, void *field)
{
	const char *whole = text + strspn(text, BLANKS);
	size_t whole_digits = strspn(whole, DIGITS);
	const char *fraction = whole + whole_digits + (whole[whole_digits] == '.');
	size_t fraction_digits = strspn(fraction, DIGITS);
	uint64_t unit = find_time_unit(fraction + fraction_digits);
	uint64_t ns;

	if (!unit || !(whole_digits + fraction_digits) || !read_digits(whole, whole_digits, &ns) ||
	    __builtin_mul_overflow(ns, unit, &ns) ||
	    __builtin_add_overflow(ns, scale_fraction(fraction, fraction_digits, unit), &ns) ||
	    ns > INT64_MAX)
		return -EINVAL;
	*(uint64_t *)field = ns;
	return 0;
}

static int parse_limit(const struct core_setting *setting, const char *text, void *field)
{
	return parse_duration(setting, is_word(text, "none") ? "0" : text, field);
}

static int parse_word(const struct core_setting *setting, const char *text, void *field)
{
	for (unsigned int i = 0; i < setting->word_count; i++) {
		if (setting->words[i] && is_word(text, setting->words[i])) {
			*(unsigned int *)field = i;
			return 0;
		}
	}
	return -EINVAL;
}

static int parse_units(const struct core_setting *setting, const char *text, void *field)
{
	const char *digits = text + strspn(text, BLANKS);
	size_t count = strspn(digits, DIGITS);
	uint64_t units;

	if (!read_digits(digits, count, &units) || !is_word(digits + count, "") || !units ||
	    units > CORE_MAX_UNITS)
		return -EINVAL;
	*(unsigned int *)field = units;
	return 0;
}

static int store_text(char **field, char *text)
{
	if (!text)
		return -ENOMEM;
	free(*field);
	*field = text;
	return 0;
}

static int parse_path(const struct core_setting *setting, const char *text, void *field)
{
	char *directory;
	int err;

	if (*text == '/')
		return store_text(field, strdup(text));
	directory = getcwd(NULL, 0);
	if (!directory)
		return -EINVAL;
	err = store_text(field, core_format("%s/%s", directory, text));
	free(directory);
	return err;
}

static int parse_log(const struct core_setting *setting, const char *text, void *field)
{
	if (is_word(text, CORE_LOG_OFF))
		return store_text(field, strdup(CORE_LOG_OFF));
	return parse_path(setting, text, field);
}

#define FIELD(name, parser) .offset = offsetof(struct core_settings, name), .parse = (parser)
#define CHOICE(name, list) FIELD(name, parse_word), .words = (list), .word_count = CORE_COUNT(list)

const struct core_setting core_setting_table[] = {
	{
		.option = "timeout",
		.variable = "HALTER_TIMEOUT",
		.value = "DURATION",
		.help = "limit for every kernel that has none of its own (default: none)",
		.forms = DURATION_FORMS ", or none",
		FIELD(timeout_ns, parse_limit),
	},
	{
		.option = "priority",
		.variable = "HALTER_PRIORITY",
		.value = "low|normal|high",
		.help = "this process against others; high needs CAP_SYS_NICE (default: normal)",
		.forms = "low, normal or high",
		CHOICE(priority, core_priority_names),
	},
	{
		.option = "deadlock",
		.variable = "HALTER_DEADLOCK",
		.value = "break|warn|refuse",
		.help = "fail a ring's commands, only report it, or fail its call (default: break)",
		.forms = "break, warn or refuse",
		CHOICE(deadlock, deadlock_words),
	},
	{
		.option = "grace",
		.variable = "HALTER_GRACE",
		.value = "DURATION",
		.help = "how long work is stuck before a report, or a ring is broken (default: 2s)",
		.forms = DURATION_FORMS,
		FIELD(grace_ns, parse_duration),
	},
	{
		.option = "stall-limit",
		.variable = "HALTER_STALL_LIMIT",
		.value = "DURATION",
		.help = "fail work that has been stuck this long, ring or not (default: none)",
		.forms = DURATION_FORMS ", or none",
		FIELD(stall_limit_ns, parse_limit),
	},
	{
		.option = "build-timeout",
		.variable = "HALTER_BUILD_TIMEOUT",
		.value = "DURATION",
		.help = "limit for one build, and for one kernel's machine code (default: 5m)",
		.forms = DURATION_FORMS ", or none",
		FIELD(build_timeout_ns, parse_limit),
	},
	{
		.option = "device",
		.variable = "HALTER_DEVICE",
		.value = "auto|module|embedded",
		.help = "the kernel module, or the scheduler in the process (default: auto)",
		.forms = "auto, module or embedded",
		CHOICE(device, device_words),
	},
	{
		.option = "engine",
		.variable = "HALTER_ENGINE",
		.value = "cpu|gpu|all",
		.help = "offer the CPU as a device, each NVIDIA GPU, or both (default: cpu)",
		.forms = "cpu, gpu or all",
		CHOICE(engine, engine_words),
	},
	{
		.option = "as",
		.variable = "HALTER_DEVICE_TYPE",
		.value = "cpu|gpu|accelerator",
		.help = "the type of device to report for the CPU (default: cpu)",
		.forms = "cpu, gpu or accelerator",
		CHOICE(type, core_type_names),
	},
	{
		.option = "units",
		.variable = "HALTER_UNITS",
		.value = "N",
		.help = "compute units to use (default: the CPUs that the process may use)",
		.forms = "a whole number from 1 to " TEXT(CORE_MAX_UNITS),
		FIELD(units, parse_units),
	},
	{
		.option = "cache-dir",
		.variable = "HALTER_CACHE_DIR",
		.value = "DIR",
		.help = "the program cache (default: ~/.cache/halter)",
		.forms = "the path of a directory",
		FIELD(cache_dir, parse_path),
	},
	{
		.option = "log",
		.variable = "HALTER_LOG",
		.value = "FILE|off",
		.help = "where reports go (default: standard error)",
		.forms = "the path of a file, or off",
		FIELD(log, parse_log),
	},
	{
		.option = "trace",
		.variable = "HALTER_TRACE",
		.value = "FILE",
		.help = "write a timeline of slices and commands, for Perfetto (default: none)",
		.forms = "the path of a file",
		FIELD(trace, parse_path),
	},
	{
		.variable = "HALTER_GRAPH",
		.forms = "on or off",
		CHOICE(hides_graph, graph_words),
	},
	{
		.variable = "HALTER_ISA",
		.forms = ARCH_ISA_CHOICES,
		CHOICE(isa, core_isa_names),
	},
	{},
};

int core_setting_parse(const struct core_setting *setting, const char *text,
		       struct core_settings *settings)
{
	return *text ? setting->parse(setting, text, (char *)settings + setting->offset) : -EINVAL;
}

void core_format_duration(char *text, size_t size, uint64_t ns)
{
	size_t unit = 0;
	uint64_t rest;
	int length;

	/* Minutes have no exact decimal fractions, so they stop short of the last unit. */
	while (time_units[unit].ns < NS_PER_S && ns >= time_units[unit + 1].ns)
		unit++;
	rest = ns % time_units[unit].ns * (NS_PER_S / time_units[unit].ns);
	for (length = 9; length && rest % 10 == 0; length--)
		rest /= 10;
	snprintf(text, size, "%" PRIu64 "%s%.*" PRIu64 " %s", ns / time_units[unit].ns,
		 length ? "." : "", length, rest, time_units[unit].name);
}

static int read_environment(struct core_settings *settings, bool report)
{
	int result = 0;

	for (const struct core_setting *s = core_setting_table; s->variable; s++) {
		const char *text = secure_getenv(s->variable);

		if (!text || !*text || !core_setting_parse(s, text, settings))
			continue;
		result = -EINVAL;
		if (report)
			core_report(NULL, CORE_REPORT_ERROR, "bad value '%s' for %s: expected %s",
				    text, s->variable, s->forms);
	}
	return result;
}

/* Reports need the settings, so this cannot report. */
static void read_current(void)
{
	read_environment(&current, false);
}

const struct core_settings *core_settings(void)
{
	pthread_once(&current_once, read_current);
	return &current;
}

int core_settings_check(void)
{
	struct core_settings scratch = {};
	int err = read_environment(&scratch, true);

	free(scratch.cache_dir);
	free(scratch.log);
	free(scratch.trace);
	return err;
}
