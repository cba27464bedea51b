/* SPDX-License-Identifier: MIT */
/* Shared objects that hold kernels' machine code. */
#ifndef HALTER_CORE_LIBRARY_H
#define HALTER_CORE_LIBRARY_H

#include "compiler/abi.h"
#include "core/file.h"

struct core_library;

/*
 * Loads @object, whose file is at @path unless that is NULL. Returns NULL, and in *@log the cause,
 * if it cannot. It waits for the dynamic loader, so the caller must hold no lock.
 */
struct core_library *core_library_load(const struct core_blob *object, const char *path,
				       char **log);

const struct halter_code *core_library_code(const struct core_library *library);

/* Waits for nothing. Accepts NULL. */
void core_library_discard(struct core_library *library);

#endif
