// SPDX-License-Identifier: MIT
/*
 * A kernel's arguments. A kernel holds its images, but no memory: that is looked up at each append,
 * so that an old argument does not keep what has been freed.
 */
#include <string.h>

#include "core/reach.h"
#include "level_zero/image.h"
#include "level_zero/kernel.h"
#include "level_zero/sampler.h"

/* An argument as the application gives it. */
struct given {
	const struct core_kernel *kernel;
	uint32_t index;
	size_t size;
	const void *value;
};

static ze_result_t refuse(const struct lz_call *call, const struct given *given, ze_result_t code,
			  const char *fault)
{
	return lz_refuse(call, code, "argument %u of kernel '%s' %s", given->index,
			 given->kernel->name, fault);
}

static bool is_plain_integer(const struct core_arg *arg)
{
	static const char *const names[] = { "int", "uint", "long", "ulong", "size_t" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!strcmp(arg->type_name, names[i]))
			return arg->kind == HALTER_ARG_VALUE;
	return false;
}

/*
 * Intel's driver takes an int for a long and the reverse, and programs count on that. It is safe for a
 * number that all four types can hold.
 */
static bool is_small_integer(const struct core_arg *arg, const struct given *given)
{
	uint64_t number = 0;

	if (!given->value || !is_plain_integer(arg) ||
	    (given->size != sizeof(uint32_t) && given->size != sizeof(uint64_t)))
		return false;
	memcpy(&number, given->value, given->size);
	return number <= INT32_MAX;
}

static ze_result_t check_given(const struct lz_call *call, const struct given *given)
{
	const struct core_kernel *kernel = given->kernel;
	const struct core_arg *arg;

	if (given->index >= kernel->arg_count)
		return refuse(call, given, ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX,
			      "does not exist");
	arg = &kernel->args[given->index];
	if (arg->kind == HALTER_ARG_LOCAL)
		return given->value ? refuse(call, given, ZE_RESULT_ERROR_INVALID_ARGUMENT,
					     "is local memory, which takes a size and no value") :
				      ZE_RESULT_SUCCESS;
	if (!given->value && core_arg_is_pointer(arg))
		return ZE_RESULT_SUCCESS;
	if (given->size != arg->size && !is_small_integer(arg, given))
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE,
				 "argument %u of kernel '%s' has %u bytes, and is given %zu",
				 given->index, kernel->name, arg->size, given->size);
	/* SYCL's runtime takes any eight bytes of zeros for a null pointer, and passes no value. */
	if (!given->value && (arg->kind != HALTER_ARG_VALUE || arg->size != sizeof(void *)))
		return refuse(call, given, ZE_RESULT_ERROR_INVALID_NULL_POINTER,
			      "is given no value");
	return ZE_RESULT_SUCCESS;
}

static void *load_pointer(const void *place)
{
	void *pointer = NULL;

	if (place)
		memcpy(&pointer, place, sizeof(pointer));
	return pointer;
}

static void store_word(void *place, uint64_t word)
{
	memcpy(place, &word, sizeof(word));
}

static ze_result_t store_image(struct lz_call *call, const struct given *given, void *place,
			       struct core_ref **hold)
{
	ze_image_handle_t image = load_pointer(given->value);
	ze_result_t err = lz_check(call, image, LZ_IMAGE);

	if (err)
		return err;
	if (!core_image_suits(&image->core, &given->kernel->args[given->index]))
		return refuse(call, given, ZE_RESULT_ERROR_INVALID_ARGUMENT,
			      "is an image of another type");
	store_word(place, (uintptr_t)&image->core.descriptor);
	*hold = &image->object.ref;
	core_ref_get(*hold);
	return ZE_RESULT_SUCCESS;
}

static ze_result_t store_sampler(struct lz_call *call, const struct given *given, void *place)
{
	ze_sampler_handle_t sampler = load_pointer(given->value);
	ze_result_t err = lz_check(call, sampler, LZ_SAMPLER);

	if (!err)
		store_word(place, sampler->bits);
	return err;
}

/* *@image gets a new reference if the argument is one. */
static ze_result_t store(struct lz_call *call, const struct given *given, char *args,
			 struct core_ref **image)
{
	ze_result_t err = check_given(call, given);
	const struct core_arg *arg;

	if (err)
		return err;
	arg = &given->kernel->args[given->index];
	switch (arg->kind) {
	case HALTER_ARG_IMAGE:
		return store_image(call, given, args + arg->offset, image);
	case HALTER_ARG_SAMPLER:
		return store_sampler(call, given, args + arg->offset);
	case HALTER_ARG_LOCAL:
		store_word(args + arg->offset, given->size);
		break;
	case HALTER_ARG_VALUE:
		memset(args + arg->offset, 0, arg->size);
		if (given->value)
			memcpy(args + arg->offset, given->value,
			       given->size < arg->size ? given->size : arg->size);
		break;
	default:
		store_word(args + arg->offset, (uintptr_t)load_pointer(given->value));
	}
	return ZE_RESULT_SUCCESS;
}

ze_result_t lz_store_arg(struct lz_call *call, const struct core_kernel *kernel, uint32_t index,
			 size_t size, const void *value, void *args, struct core_ref **hold)
{
	struct core_ref *image = NULL;
	ze_result_t err = store(call, &(struct given){ kernel, index, size, value }, args, &image);

	if (!err)
		*hold = image ?: core_arg_hold(&kernel->args[index], args);
	return err;
}

void lz_hold_args(ze_kernel_handle_t kernel, struct core_ref **holds)
{
	for (uint32_t i = 0; i < kernel->core->arg_count; i++) {
		holds[i] = kernel->states[i].image;
		if (holds[i])
			core_ref_get(holds[i]);
		else
			holds[i] = core_arg_hold(&kernel->core->args[i], kernel->args);
	}
}

ze_result_t zeKernelSetArgumentValue(ze_kernel_handle_t kernel, uint32_t index, size_t size,
				     const void *value)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check(&call, kernel, LZ_KERNEL);
	struct core_ref *image = NULL;

	if (!err)
		err = store(&call, &(struct given){ kernel->core, index, size, value },
			    kernel->args, &image);
	if (err)
		return err;
	if (kernel->states[index].image)
		core_ref_put(kernel->states[index].image);
	kernel->states[index] = (struct lz_kernel_arg){ .is_set = true, .image = image };
	return ZE_RESULT_SUCCESS;
}
