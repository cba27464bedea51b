// SPDX-License-Identifier: MIT

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "call.h"

#define MEMORY_SIZE (64 << 10)
#define MEMORY_BASE (1ul << 44)
#define MEMORY_SPACING (1ul << 28)

/* Those above it are the kernel's own, and must never come out. */
#define LAST_ERRNO EHWPOISON

/* By call type, and then one for io_uring. */
static struct {
	atomic_ulong succeeded, failed;
} *tally;

void call_init_tally(void)
{
	tally = mmap(NULL, (nr_call_types + 1) * sizeof(*tally), PROT_READ | PROT_WRITE,
		     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	REQUIRE(tally != MAP_FAILED, "out of memory");
}

static const char *tally_name(size_t index)
{
	return index < nr_call_types ? call_types[index].name : "uring_cmd";
}

void call_print_tally(void)
{
	for (size_t i = 0; i <= nr_call_types; i++)
		printf("# %-24s %9lu succeeded %9lu failed\n", tally_name(i), tally[i].succeeded,
		       tally[i].failed);
}

static void tally_add(size_t index, int result)
{
	REQUIRE(-result <= LAST_ERRNO, "%s gave errno %d", tally_name(index), -result);
	if (result < 0)
		tally[index].failed++;
	else
		tally[index].succeeded++;
}

void call_count_command(int result)
{
	tally_add(nr_call_types, result);
}

void call_open(struct call *call, struct client *client)
{
	static atomic_uint opened;
	void *place = (void *)(MEMORY_BASE + opened++ * MEMORY_SPACING);

	*call = (struct call){ .client = client };
	call->memory =
		mmap(place, MEMORY_SIZE, PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE | MAP_POPULATE, -1, 0);
	REQUIRE(call->memory == place, "cannot map %p: %s", place, strerror(errno));
}

const struct call_type *call_random_type(void)
{
	const struct call_type *type = call_types;
	uint32_t total = 0, left;

	for (size_t i = 0; i < nr_call_types; i++)
		total += call_types[i].weight;
	for (left = random_below(total); left >= type->weight; type++)
		left -= type->weight;
	return type;
}

const struct call_type *call_find_type(unsigned long request)
{
	for (size_t i = 0; i < nr_call_types; i++) {
		if (_IOC_NR(call_types[i].request) == _IOC_NR(request))
			return &call_types[i];
	}
	return NULL;
}

void *call_prepare(struct call *call, const struct call_type *type)
{
	call->type = type;
	call->request = type->request;
	call->used = CALL_ARGS_SIZE;
	memset(call->memory, 0, CALL_ARGS_SIZE);
	type->fill(call, call->memory);
	return call->memory;
}

struct drm_halter_array call_array(struct call *call, uint32_t count, size_t size)
{
	size_t stride = size + sometimes(8, 8), bytes = count * stride;
	char *elements = call->memory + call->used;

	call->used += bytes;
	REQUIRE(call->used <= MEMORY_SIZE, "%s is too large", call->type->name);
	memset(elements, 0, bytes);
	return (struct drm_halter_array){ (uintptr_t)elements, count, stride };
}

void *array_at(struct drm_halter_array array, uint32_t index)
{
	return (char *)(uintptr_t)array.pointer + (size_t)index * array.stride;
}

int64_t call_deadline(const struct call *call)
{
	if (!call->client->timed || one_in(2))
		return 0;
	return one_in(8) ? HALTER_FOREVER : halter_device_now() + random_below(3 * MS);
}

/* Something near @old, or at an edge. */
static uint64_t odd_value(const struct call *call, uint64_t old, unsigned int bits)
{
	uint64_t power = 1ull << random_below(bits), top = 1ull << (bits - 1);
	uint64_t end = (uintptr_t)call->memory + MEMORY_SIZE;

	return PICK(0, random_below(8), old + 1, old - 1, old ^ power, power, power - 1, power + 1,
		    top, top - 1, -1ull - random_below(2), end - random_below(128), random_word());
}

static void mutate_at(struct call *call, size_t offset)
{
	size_t size = offset % 8 || one_in(2) ? 4 : 8;
	uint64_t value = 0;

	memcpy(&value, call->memory + offset, size);
	value = odd_value(call, value, 8 * size);
	memcpy(call->memory + offset, &value, size);
}

void call_mutate(struct call *call)
{
	size_t arrays = call->used - CALL_ARGS_SIZE;

	if (arrays && one_in(2))
		mutate_at(call, CALL_ARGS_SIZE + 4 * random_below(arrays / 4));
	else
		mutate_at(call, 4ul * random_below(_IOC_SIZE(call->request) / 4));
}

/* Noise seldom gets past the first check, so mostly it is mixed with zeros and small numbers. */
void call_garble(struct call *call)
{
	uint32_t *words = (uint32_t *)call->memory;
	bool noise = one_in(4);

	for (size_t i = 0; i < call->used / 4; i++)
		words[i] = noise ? random_word() : PICK(0, 0, 0, words[i], odd_value(call, 1, 32));

	if (one_in(2))
		call->request = _IOC(random_below(4), DRM_IOCTL_BASE, _IOC_NR(call->request),
				     random_below(CALL_ARGS_SIZE));
}

int call_issue(struct call *call)
{
	return client_ioctl(call->client, call->request, call->memory);
}

void call_conclude(struct call *call, int result)
{
	const struct call_type *type = call->type;

	tally_add(type - call_types, result);
	/* With another size or direction, the results may not have been written. */
	if (!result && type->done && call->request == type->request)
		type->done(call, call->memory);
}

int call_make(struct call *call, const struct call_type *type)
{
	int ret;

	call_prepare(call, type);
	ret = call_issue(call);
	call_conclude(call, ret);
	return ret;
}

void call_furnish(struct call *call)
{
	static const unsigned long opening[] = {
		DRM_IOCTL_HALTER_QUEUE_CREATE,	  DRM_IOCTL_HALTER_POOL_CREATE,
		DRM_IOCTL_HALTER_EXECUTOR_CREATE, DRM_IOCTL_HALTER_SUBMIT,
		DRM_IOCTL_HALTER_SUBMIT,	  DRM_IOCTL_HALTER_POOL_EXPORT,
		DRM_IOCTL_HALTER_BUFFER_CREATE,	  DRM_IOCTL_PRIME_HANDLE_TO_FD,
	};

	if (one_in(2))
		call_make(call, call_find_type(DRM_IOCTL_HALTER_CLIENT_POLICY));
	for (size_t i = 0; i < COUNT(opening); i++)
		call_make(call, call_find_type(opening[i]));
}
