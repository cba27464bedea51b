/* SPDX-License-Identifier: MIT */
/*
 * An application that is built with ThreadSanitizer sees this library's copies and allocations, but
 * not the atomics and the ioctls that order them, and would report races. These calls tell it of that
 * order. They do nothing in any other process, nor where the library itself is being checked.
 */
#ifndef HALTER_DEVICE_RACE_H
#define HALTER_DEVICE_RACE_H

#ifdef __SANITIZE_THREAD__
#define HALTER_RACE_IS_UNSEEN 0
#else
#define HALTER_RACE_IS_UNSEEN 1
#endif

#define HALTER_RACE_HOOK(name) __asm__(name) __attribute__((weak, visibility("default")))

void halter_race_release_hook(const void *address) HALTER_RACE_HOOK("__tsan_release");
void halter_race_acquire_hook(const void *address) HALTER_RACE_HOOK("__tsan_acquire");
void halter_race_hide_hook(const char *file, int line)
	HALTER_RACE_HOOK("AnnotateIgnoreWritesBegin");
void halter_race_show_hook(const char *file, int line) HALTER_RACE_HOOK("AnnotateIgnoreWritesEnd");

/* Stands for all of the device's fences and queues. */
extern const char halter_race_device;

/* What came before a release of @address precedes what follows a later acquire. */
static inline void halter_race_release(const void *address)
{
	if (HALTER_RACE_IS_UNSEEN && halter_race_release_hook)
		halter_race_release_hook(address);
}

static inline void halter_race_acquire(const void *address)
{
	if (HALTER_RACE_IS_UNSEEN && halter_race_acquire_hook)
		halter_race_acquire_hook(address);
}

/* Between these two, this thread is in the C library, under a lock that no sanitizer sees. */
static inline void halter_race_hide(void)
{
	if (halter_race_hide_hook)
		halter_race_hide_hook(__FILE__, __LINE__);
}

static inline void halter_race_show(void)
{
	if (halter_race_show_hook)
		halter_race_show_hook(__FILE__, __LINE__);
}

#endif
