// SPDX-License-Identifier: MIT
#include "compiler.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "fuzz.h"

/* The build has the compiler's util.c call these in place of the C library's. */
void *compiler_calloc(size_t count, size_t size);
void *compiler_realloc(void *block, size_t size);
void compiler_free(void *block);
int compiler_vasprintf(char **text, const char *fmt, va_list args);

_Noreturn void leave(enum halter_cc_status status, const char *fmt, ...) __asm__("__wrap_die");

static void **blocks;
static size_t block_count, block_room;
static enum halter_cc_status exit_status;
static jmp_buf exit_point;

static void *remember(void *block)
{
	if (block_count == block_room) {
		block_room = 2 * block_room + 1024;
		blocks = reallocarray(blocks, block_room, sizeof(*blocks));
	}
	assert(block && blocks);
	blocks[block_count++] = block;
	return block;
}

static void *forget(void *block)
{
	for (size_t i = block_count; block && i--;) {
		if (blocks[i] == block) {
			blocks[i] = blocks[--block_count];
			break;
		}
	}
	return block;
}

void *compiler_calloc(size_t count, size_t size)
{
	return remember(calloc(count, size));
}

void *compiler_realloc(void *block, size_t size)
{
	return remember(realloc(forget(block), size));
}

void compiler_free(void *block)
{
	free(forget(block));
}

int compiler_vasprintf(char **text, const char *fmt, va_list args)
{
	int length = vasprintf(text, fmt, args);

	assert(length >= 0);
	remember(*text);
	return length;
}

void leave(enum halter_cc_status status, const char *fmt, ...)
{
	va_list args;
	char *message;

	va_start(args, fmt);
	compiler_vasprintf(&message, fmt, args);
	va_end(args);
	assert(status != HALTER_CC_OK && *message);
	exit_status = status;
	longjmp(exit_point, 1);
}

enum halter_cc_status compiler_run(void (*job)(void *argument), void *argument)
{
	exit_status = HALTER_CC_OK;
	if (!setjmp(exit_point))
		job(argument);
	while (block_count)
		free(blocks[--block_count]);
	return exit_status;
}
