/* SPDX-License-Identifier: MIT */
/* What can be known of a SPIR-V module, and done to it, without the compiler. */
#ifndef HALTER_CORE_SPIRV_H
#define HALTER_CORE_SPIRV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The newest version that is offered is 1.CORE_SPIRV_MINOR: the last that is read whole. */
#define CORE_SPIRV_MINOR 3

/* By its first word alone. */
bool core_is_spirv(const void *data, size_t size);

/*
 * Returns NULL if @module, which may lie at any address, has the form of SPIR-V for OpenCL or Level
 * Zero. Or else a phrase that says what is wrong. The other functions need one that has.
 */
const char *core_spirv_check(const void *module, size_t size);

/* The size of the specialisation constant @id, or 0 if there is none. A boolean has one byte. */
size_t core_spirv_constant_size(const void *module, size_t size, uint32_t id);

/* Gives it the value at @value, which has that size. */
void core_spirv_set_constant(void *module, size_t size, uint32_t id, const void *value);

#endif
