// SPDX-License-Identifier: MIT
#include "core/user.h"

#include <stdlib.h>
#include <string.h>

#include "core/file.h"

#define USUAL_OVERFLOW_UID 65534
/* The length of the one range of a namespace that has every id. */
#define ALL_IDS "4294967295"

static uid_t overflow_uid(void)
{
	struct core_blob text;
	uid_t uid;

	if (core_read_file("/proc/sys/kernel/overflowuid", &text))
		return USUAL_OVERFLOW_UID;
	uid = strtoul(text.data, NULL, 10);
	free(text.data);
	return uid;
}

static bool has_every_id(void)
{
	struct core_blob map = {};
	const bool has_all =
		!core_read_file("/proc/self/uid_map", &map) && strstr(map.data, ALL_IDS);

	free(map.data);
	return has_all;
}

bool core_is_same_user(uid_t peer, uid_t own)
{
	return peer == own && (peer != overflow_uid() || has_every_id());
}
