/* SPDX-License-Identifier: MIT */
/* Sound cache entries of builds, without their seals. The caller frees them. */
#ifndef FUZZ_RECORDS_H
#define FUZZ_RECORDS_H

#include <stdbool.h>

#include "core/file.h"

/* The one header that exists. */
#define HEADER_PATH "a.h"
#define HEADER_TEXT "#define A 1\n"

/* It has a record of every type that a cached build can have, with or without dependencies. */
struct core_blob sample_entry(bool has_header);

#endif
