/* SPDX-License-Identifier: MIT */
/* Identifiers that are the same in every process and under both APIs. */
#ifndef HALTER_CORE_UUID_H
#define HALTER_CORE_UUID_H

#include <xxhash.h>

#include "core/device.h"

/* The same @data gives the same identifier. */
static inline void core_make_uuid(uint8_t uuid[CORE_UUID_SIZE], const void *data, size_t size)
{
	XXH128_canonicalFromHash((XXH128_canonical_t *)uuid, XXH3_128bits(data, size));
}

#endif
