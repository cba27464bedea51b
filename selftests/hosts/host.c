// SPDX-License-Identifier: MIT
/*
 * host [-t THREADS] STEP...
 *
 * A step is "halter", which uses Halter from that many threads at once; "crash", a fault of the
 * program's own; or a library to load, with its symbols global.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "guest.h"

#define MAX_THREADS 16

static void *use_halter(void *unused)
{
	if (!guest_is_well())
		abort();
	return NULL;
}

static void use_from_threads(long count)
{
	pthread_t threads[MAX_THREADS];

	for (long i = 1; i < count; i++)
		pthread_create(&threads[i], NULL, use_halter, NULL);
	use_halter(NULL);
	for (long i = 1; i < count; i++)
		pthread_join(threads[i], NULL);
}

/* An LLVM must still be itself, and have the options that it registered. */
static void load(const char *name)
{
	void *library = dlopen(name, RTLD_NOW | RTLD_GLOBAL);
	void *(*create)(void) = library ? dlsym(library, "LLVMContextCreate") : NULL;

	if (!library || (create && !create()))
		abort();
}

int main(int argc, char **argv)
{
	long threads = 1;

	for (int i = 1; i < argc; i++) {
		if (!strcmp(argv[i], "-t") && i + 1 < argc)
			threads = strtol(argv[++i], NULL, 10) % (MAX_THREADS + 1);
		else if (!strcmp(argv[i], "halter"))
			use_from_threads(threads);
		else if (!strcmp(argv[i], "crash"))
			puts(argv[1 << 28]);
		else
			load(argv[i]);
	}
	puts("well");
	return 0;
}
