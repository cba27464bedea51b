// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "core/image.h"
#include "opencl/query.h"
#include "opencl/sampler.h"

static const struct choice {
	cl_sampler_info name;
	cl_uint value;
	uint64_t bits;
} choices[] = {
	{ CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, 0 },
	{ CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE, HALTER_SAMPLER_NORMALISED },
	{ CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_NONE, HALTER_ADDRESS_NONE },
	{ CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP_TO_EDGE, HALTER_ADDRESS_EDGE },
	{ CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP, HALTER_ADDRESS_BORDER },
	{ CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_REPEAT, HALTER_ADDRESS_REPEAT },
	{ CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_MIRRORED_REPEAT, HALTER_ADDRESS_MIRROR },
	{ CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST, HALTER_FILTER_NEAREST },
	{ CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, HALTER_FILTER_LINEAR },
};

/* Returns NULL if there is none. */
static const struct choice *find_choice(cl_sampler_properties name, cl_sampler_properties value)
{
	for (size_t i = 0; i < ARRAY_SIZE(choices); i++)
		if (choices[i].name == name && choices[i].value == value)
			return &choices[i];
	return NULL;
}

static cl_int check_properties(const struct ocl_call *call, const cl_sampler_properties *list)
{
	cl_int err = CL_SUCCESS;

	for (size_t i = 0; !err && list && list[i]; i += 2) {
		if (!find_choice(list[i], list[i + 1]))
			return ocl_refuse(call, CL_INVALID_VALUE,
					  "a sampler has no property %#lx with the value %#lx",
					  list[i], list[i + 1]);
		err = ocl_check_once(call, CL_INVALID_VALUE, list, i);
	}
	return err;
}

/* Returns the property's value, whose bits it adds to the sampler's. */
static cl_uint choose(cl_sampler sampler, const cl_sampler_properties *list, cl_sampler_info name,
		      cl_uint value)
{
	for (; list && list[0]; list += 2)
		if (list[0] == name)
			value = list[1];
	sampler->bits |= find_choice(name, value)->bits;
	return value;
}

static void release_sampler(struct core_ref *ref)
{
	cl_sampler sampler = ocl_object_of(ref, struct _cl_sampler);

	ocl_object_end(&sampler->object);
	free(sampler);
}

static cl_sampler create(struct ocl_call *call, cl_context context,
			 const cl_sampler_properties *list, cl_int *status)
{
	cl_int err = ocl_check(call, context, OCL_CONTEXT)   ?:
			     ocl_check_cpu(call, "samplers") ?:
							       check_properties(call, list);
	cl_sampler sampler = err ? NULL : calloc(1, sizeof(*sampler));

	if (!sampler) {
		ocl_set_status(status, err ?: ocl_no_memory(call));
		return NULL;
	}
	ocl_object_init(&sampler->object, OCL_SAMPLER, context, release_sampler);
	sampler->normalised = choose(sampler, list, CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE);
	sampler->addressing = choose(sampler, list, CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP);
	sampler->filter = choose(sampler, list, CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST);
	ocl_set_status(status, CL_SUCCESS);
	return sampler;
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalised, cl_addressing_mode addressing,
			   cl_filter_mode filter, cl_int *status)
{
	const cl_sampler_properties list[] = { CL_SAMPLER_NORMALIZED_COORDS,
					       normalised,
					       CL_SAMPLER_ADDRESSING_MODE,
					       addressing,
					       CL_SAMPLER_FILTER_MODE,
					       filter,
					       0 };

	return create(&OCL_CALL, context, list, status);
}

cl_sampler clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties *list,
					 cl_int *status)
{
	cl_sampler sampler = create(&OCL_CALL, context, list, status);
	size_t count = 0;

	if (!sampler || !list)
		return sampler;
	while (list[count])
		count += 2;
	sampler->property_count = count + 1;
	memcpy(sampler->properties, list, count * sizeof(*list));
	return sampler;
}

static cl_int reply(const struct ocl_call *call, const struct ocl_query *query, cl_sampler sampler)
{
	const struct ocl_answer answers[] = {
		OCL_VALUE(CL_SAMPLER_REFERENCE_COUNT, cl_uint, sampler->object.retained),
		OCL_VALUE(CL_SAMPLER_CONTEXT, cl_context, sampler->object.context),
		OCL_VALUE(CL_SAMPLER_NORMALIZED_COORDS, cl_bool, sampler->normalised),
		OCL_VALUE(CL_SAMPLER_ADDRESSING_MODE, cl_addressing_mode, sampler->addressing),
		OCL_VALUE(CL_SAMPLER_FILTER_MODE, cl_filter_mode, sampler->filter),
		OCL_ARRAY(CL_SAMPLER_PROPERTIES, sampler->properties, sampler->property_count),
	};

	return ocl_reply_from(call, query, answers);
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info name, size_t size, void *value,
			size_t *size_ret)
{
	struct ocl_call call = OCL_QUERY_CALL;

	return ocl_check(&call, sampler, OCL_SAMPLER) ?:
		       reply(&call, OCL_QUERY(name, size, value, size_ret), sampler);
}
