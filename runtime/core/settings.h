/* SPDX-License-Identifier: MIT */
/* The user's settings. One table serves the HALTER_* variables and the options of `halter run`. */
#ifndef HALTER_CORE_SETTINGS_H
#define HALTER_CORE_SETTINGS_H

#include <stddef.h>
#include <stdint.h>

#include "core/device.h"

enum core_priority {
	CORE_PRIORITY_NORMAL,
	CORE_PRIORITY_LOW,
	CORE_PRIORITY_HIGH,
};

enum core_device_choice {
	CORE_DEVICE_AUTO,
	CORE_DEVICE_MODULE,
	CORE_DEVICE_EMBEDDED,
};

enum core_engine_choice {
	CORE_ENGINE_CPU,
	CORE_ENGINE_GPU,
	CORE_ENGINE_ALL,
};

/* What a ring leads to. Each reports it. */
enum core_deadlock_policy {
	CORE_DEADLOCK_BREAK, /* its commands fail if it stands after the grace period */
	CORE_DEADLOCK_WARN,
	CORE_DEADLOCK_REFUSE, /* the call that closes it fails; if found later, it is broken */
};

/* Zero is the default of each but the grace period and the limit on a build. */
struct core_settings {
	uint64_t timeout_ns;
	uint64_t grace_ns;
	uint64_t stall_limit_ns;
	uint64_t build_timeout_ns;
	unsigned int deadlock; /* enum core_deadlock_policy */
	unsigned int priority; /* enum core_priority */
	unsigned int device; /* enum core_device_choice */
	unsigned int engine; /* enum core_engine_choice */
	unsigned int type; /* enum core_device_type */
	unsigned int units;
	unsigned int isa; /* the highest instruction set to use, or 0 */
	unsigned int hides_graph; /* from halter graph */
	char *cache_dir; /* absolute */
	char *log; /* absolute, or CORE_LOG_OFF */
	char *trace; /* absolute */
};

#define CORE_LOG_OFF "off"
#define CORE_MAX_UNITS 1024

struct core_setting {
	const char *option; /* NULL if it is only a variable */
	const char *variable;
	const char *value; /* how the help writes the value */
	const char *help;
	const char *forms; /* what is accepted, for the message about a bad value */
	/* Stores the value of @text in @field. Returns -EINVAL if it is a bad one. */
	int (*parse)(const struct core_setting *setting, const char *text, void *field);
	size_t offset; /* of the field in struct core_settings */
	const char *const *words; /* for a choice: its words, by value */
	unsigned int word_count;
};

/* As HALTER_DEVICE_TYPE names them. */
extern const char *const core_type_names[CORE_TYPE_ACCELERATOR + 1];

/* As HALTER_PRIORITY names them. */
extern const char *const core_priority_names[CORE_PRIORITY_HIGH + 1];

/* Ends with an entry that has no variable. */
extern const struct core_setting core_setting_table[];

/* An empty @text is a bad value. */
int core_setting_parse(const struct core_setting *setting, const char *text,
		       struct core_settings *settings);

/* Writes @ns as a setting would have it, in the largest unit that leaves a whole part. */
void core_format_duration(char *text, size_t size, uint64_t ns);

/* The settings of this process, read once from the environment. A bad value leaves the default. */
const struct core_settings *core_settings(void);

/* Reports each variable that has a bad value. Returns -EINVAL if there is one. */
int core_settings_check(void);

#endif
