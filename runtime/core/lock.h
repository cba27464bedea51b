/* SPDX-License-Identifier: MIT */
/* Locks for state that a forked child goes on using. */
#ifndef HALTER_CORE_LOCK_H
#define HALTER_CORE_LOCK_H

#include <pthread.h>

/*
 * Defines a mutex that is held across fork(), so that the child finds it free and what it guards
 * whole. fork() takes these in no set order: take no other lock while holding one.
 */
#define CORE_DEFINE_LOCK(name)                                         \
	static pthread_mutex_t name = PTHREAD_MUTEX_INITIALIZER;       \
	static void name##_take(void)                                  \
	{                                                              \
		pthread_mutex_lock(&(name));                           \
	}                                                              \
	static void name##_drop(void)                                  \
	{                                                              \
		pthread_mutex_unlock(&(name));                         \
	}                                                              \
	__attribute__((constructor)) static void name##_guard(void)    \
	{                                                              \
		pthread_atfork(name##_take, name##_drop, name##_drop); \
	}                                                              \
	static pthread_mutex_t name

#endif
