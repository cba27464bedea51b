/* SPDX-License-Identifier: MIT */
/* Chance, time and complaints, for all parts of the stress. */
#ifndef HALTER_SELFTESTS_STRESS_BASE_H
#define HALTER_SELFTESTS_STRESS_BASE_H

#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#define MS 1000000LL

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Ends the process with a complaint unless @condition holds. */
#define REQUIRE(condition, ...)                                    \
	do {                                                       \
		if (!(condition))                                  \
			complain(__FILE__, __LINE__, __VA_ARGS__); \
	} while (0)

/* For a @call that fails by returning something negative. */
#define MUST(call) must(call, #call, __FILE__, __LINE__)

/* One of the arguments, all of which are evaluated. */
#define PICK(...) pick((const uint64_t[]){ __VA_ARGS__ }, COUNT(((uint64_t[]){ __VA_ARGS__ })))

__attribute__((noreturn, format(printf, 3, 4))) void complain(const char *file, int line,
							      const char *format, ...);
int must(long result, const char *call, const char *file, int line);

/* Each thread has a generator of its own. */
void random_seed(uint64_t seed);
uint64_t random_word(void);
uint32_t random_below(uint32_t bound);
bool one_in(uint32_t odds);
uint64_t pick(const uint64_t *values, size_t count);

/* @flag at those odds, or else zero. */
uint32_t sometimes(uint32_t odds, uint32_t flag);

/* These seed the newcomer from the caller's generator. The child ends when @run returns. */
pthread_t start_thread(void (*run)(void *), void *arg);
pid_t start_process(void (*run)(void *), void *arg);

/* A signal cuts it short. */
void nap_up_to(int64_t ns);

#endif
