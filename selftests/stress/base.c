// SPDX-License-Identifier: MIT

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base.h"

struct start {
	void (*run)(void *arg);
	void *arg;
	uint64_t seed;
};

static __thread unsigned short generator[3];

void complain(const char *file, int line, const char *format, ...)
{
	char text[512];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	dprintf(STDOUT_FILENO, "# %s:%d: %s\n", file, line, text);
	_exit(EXIT_FAILURE);
}

int must(long result, const char *call, const char *file, int line)
{
	if (result < 0)
		complain(file, line, "%s gave %ld (errno: %s)", call, result, strerror(errno));
	return (int)result;
}

/* Neighbouring seeds would otherwise begin alike. */
void random_seed(uint64_t seed)
{
	seed = (seed + 1) * 0x9e3779b97f4a7c15 >> 16;
	memcpy(generator, &seed, sizeof(generator));
}

uint64_t random_word(void)
{
	uint64_t high = (uint32_t)jrand48(generator);

	return high << 32 | (uint32_t)jrand48(generator);
}

uint32_t random_below(uint32_t bound)
{
	return (uint64_t)(uint32_t)jrand48(generator) * bound >> 32;
}

bool one_in(uint32_t odds)
{
	return !random_below(odds);
}

uint64_t pick(const uint64_t *values, size_t count)
{
	return values[random_below(count)];
}

uint32_t sometimes(uint32_t odds, uint32_t flag)
{
	return one_in(odds) ? flag : 0;
}

static void *thread_main(void *arg)
{
	struct start start = *(struct start *)arg;

	free(arg);
	random_seed(start.seed);
	start.run(start.arg);
	return NULL;
}

pthread_t start_thread(void (*run)(void *), void *arg)
{
	struct start *start = malloc(sizeof(*start));
	pthread_t thread;

	REQUIRE(start, "out of memory");
	*start = (struct start){ run, arg, random_word() };
	MUST(-pthread_create(&thread, NULL, thread_main, start));
	return thread;
}

pid_t start_process(void (*run)(void *), void *arg)
{
	uint64_t seed = random_word();
	pid_t pid = MUST(fork());

	if (pid)
		return pid;

	random_seed(seed);
	run(arg);
	_exit(EXIT_SUCCESS);
}

void nap_up_to(int64_t ns)
{
	int64_t length = (int64_t)(random_word() % ns);
	struct timespec time = { length / (1000 * MS), length % (1000 * MS) };

	nanosleep(&time, NULL);
}
