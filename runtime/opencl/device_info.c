// SPDX-License-Identifier: MIT
/* What the device says of itself. */
#include "core/image.h"
#include "core/print.h"
#include "core/program.h"
#include "core/spirv.h"
#include "opencl/gpu_info.h"
#include "opencl/platform.h"
#include "opencl/query.h"

#define EXTENSIONS(X)                    \
	HALTER_C_EXTENSIONS(X)           \
	HALTER_C_SUB_GROUP_EXTENSIONS(X) \
	OCL_CPU_EXTENSIONS(X) OCL_API_EXTENSIONS(X) X(cl_ti_kernel_timeout_compute_unit)

#define IEEE_754 (CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST)
/* Conversions have these modes, and that is all that OpenCL C can ask for. */
#define DIRECTED (CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF)
#define ATOMICS                                                               \
	(CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |    \
	 CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP | \
	 CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES)
#define FP_ATOMICS_IN(space)                                                                    \
	(CL_DEVICE_##space##_FP_ATOMIC_LOAD_STORE_EXT | CL_DEVICE_##space##_FP_ATOMIC_ADD_EXT | \
	 CL_DEVICE_##space##_FP_ATOMIC_MIN_MAX_EXT)
#define FP_ATOMICS (FP_ATOMICS_IN(GLOBAL) | FP_ATOMICS_IN(LOCAL))
#define SVM                                                                    \
	(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER | \
	 CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | CL_DEVICE_SVM_ATOMICS)
#define USM                                                                                     \
	(CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL | \
	 CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL |                                     \
	 CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL)

/* The compiler makes vectors out of work-items, so it prefers kernels that are written in scalars. */
#define VECTOR_WIDTHS(name, width)                                      \
	OCL_VALUE(CL_DEVICE_PREFERRED_VECTOR_WIDTH_##name, cl_uint, 1), \
		OCL_VALUE(CL_DEVICE_NATIVE_VECTOR_WIDTH_##name, cl_uint, width)

static const cl_name_version extensions[] = { EXTENSIONS(OCL_EXTENSION_VERSION) };
static const cl_name_version features[] = { HALTER_C_FEATURES(OCL_FEATURE_VERSION) };

#define SPIRV_MINORS(X) X(0) X(1) X(2) X(3)
#define IL_NAME(minor) " SPIR-V_1." #minor
#define IL_VERSION(minor) { CL_MAKE_VERSION(1, minor, 0), "SPIR-V" },

static const cl_name_version ils[] = { SPIRV_MINORS(IL_VERSION) };
_Static_assert(ARRAY_SIZE(ils) == CORE_SPIRV_MINOR + 1, "each version that is offered is listed");

static const cl_uchar no_luid[CL_LUID_SIZE_KHR];
static const size_t sub_group_sizes[] = { 8, 16, 32 };

static const cl_name_version languages[] = {
	{ CL_MAKE_VERSION(1, 0, 0), "OpenCL C" },
	{ CL_MAKE_VERSION(1, 1, 0), "OpenCL C" },
	{ CL_MAKE_VERSION(1, 2, 0), "OpenCL C" },
	{ CL_MAKE_VERSION(3, 0, 0), "OpenCL C" },
};

static const struct ocl_answer offered[] = {
	OCL_TEXT(CL_DEVICE_PROFILE, OCL_PROFILE),
	OCL_TEXT(CL_DEVICE_VERSION, OCL_VERSION),
	OCL_VALUE(CL_DEVICE_NUMERIC_VERSION, cl_version, OCL_NUMERIC_VERSION),
	OCL_VALUE(CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, cl_version, CL_MAKE_VERSION(1, 2, 0)),
	OCL_TEXT(CL_DRIVER_VERSION, HALTER_VERSION),
	OCL_TEXT(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 Halter"),
	OCL_ARRAY(CL_DEVICE_OPENCL_C_ALL_VERSIONS, languages, ARRAY_SIZE(languages)),
	OCL_ARRAY(CL_DEVICE_OPENCL_C_FEATURES, features, ARRAY_SIZE(features)),
	OCL_TEXT(CL_DEVICE_EXTENSIONS, OCL_NAME_STRING(EXTENSIONS)),
	OCL_ARRAY(CL_DEVICE_EXTENSIONS_WITH_VERSION, extensions, ARRAY_SIZE(extensions)),
	OCL_VALUE(CL_DEVICE_AVAILABLE, cl_bool, CL_TRUE),
	OCL_VALUE(CL_DEVICE_COMPILER_AVAILABLE, cl_bool, CL_TRUE),
	OCL_VALUE(CL_DEVICE_ENDIAN_LITTLE, cl_bool, CL_TRUE),
	OCL_VALUE(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, cl_bool, CL_TRUE),
	OCL_VALUE(CL_DEVICE_ADDRESS_BITS, cl_uint, 64),
	OCL_VALUE(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
	OCL_VALUE(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, cl_uint, sizeof(cl_long16)),
	OCL_VALUE(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, cl_uint, 0),
	OCL_VALUE(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, cl_uint, 0),
	OCL_VALUE(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, cl_uint, 0),
	OCL_VALUE(CL_DEVICE_EXECUTION_CAPABILITIES, cl_bitfield,
		  CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL),
	OCL_VALUE(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, cl_bitfield, OCL_QUEUE_PROPERTIES),
	OCL_VALUE(CL_DEVICE_TERMINATE_CAPABILITY_KHR, cl_bitfield,
		  CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR),
	OCL_VALUE(OCL_OLD_DEVICE_TERMINATE_CAPABILITY, cl_bitfield,
		  CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR),
	/* Ways to make a program */
	OCL_VALUE(CL_DEVICE_LINKER_AVAILABLE, cl_bool, CL_TRUE),
	OCL_TEXT(CL_DEVICE_IL_VERSION, &(SPIRV_MINORS(IL_NAME))[1]),
	OCL_ARRAY(CL_DEVICE_ILS_WITH_VERSION, ils, ARRAY_SIZE(ils)),
	/* Parts of the kernel language */
	OCL_VALUE(CL_DEVICE_HALF_FP_CONFIG, cl_bitfield, IEEE_754 | CL_FP_FMA),
	OCL_VALUE(CL_DEVICE_DOUBLE_FP_CONFIG, cl_bitfield, IEEE_754 | CL_FP_FMA | DIRECTED),
	OCL_VALUE(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, cl_bitfield, ATOMICS),
	OCL_VALUE(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, cl_bitfield,
		  ATOMICS | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM),
	OCL_VALUE(CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT, cl_bitfield, FP_ATOMICS),
	OCL_VALUE(CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT, cl_bitfield, FP_ATOMICS),
	OCL_VALUE(CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT, cl_bitfield, FP_ATOMICS),
	OCL_VALUE(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, cl_bool, CL_TRUE),
	OCL_VALUE(CL_DEVICE_MAX_NUM_SUB_GROUPS, cl_uint, HALTER_MAX_GROUP_SIZE / 8),
	OCL_ARRAY(CL_DEVICE_SUB_GROUP_SIZES_INTEL, sub_group_sizes, ARRAY_SIZE(sub_group_sizes)),
	OCL_VALUE(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, cl_bool, CL_TRUE),
	OCL_VALUE(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, cl_bool, CL_TRUE),
	OCL_VALUE(CL_DEVICE_PRINTF_BUFFER_SIZE, size_t, CORE_PRINT_BYTES),
	/* Shared memory */
	OCL_VALUE(CL_DEVICE_SVM_CAPABILITIES, cl_bitfield, SVM),
	OCL_VALUE(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, cl_bitfield, USM),
	OCL_VALUE(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, cl_bitfield, USM),
	OCL_VALUE(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, cl_bitfield, USM),
	OCL_VALUE(CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, cl_bitfield, USM),
	OCL_VALUE(CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, cl_bitfield, USM),
	/* Images and samplers */
	OCL_VALUE(CL_DEVICE_IMAGE_SUPPORT, cl_bool, CL_TRUE),
	OCL_VALUE(CL_DEVICE_MAX_READ_IMAGE_ARGS, cl_uint, CORE_MAX_IMAGE_ARGS),
	OCL_VALUE(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, cl_uint, CORE_MAX_IMAGE_ARGS),
	OCL_VALUE(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, cl_uint, CORE_MAX_IMAGE_ARGS),
	OCL_VALUE(CL_DEVICE_MAX_SAMPLERS, cl_uint, CORE_MAX_SAMPLER_ARGS),
	OCL_VALUE(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, cl_uint, 1),
	OCL_VALUE(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, cl_uint, 1),
	OCL_VALUE(CL_DEVICE_IMAGE2D_MAX_WIDTH, size_t, CORE_IMAGE_MAX_2D),
	OCL_VALUE(CL_DEVICE_IMAGE2D_MAX_HEIGHT, size_t, CORE_IMAGE_MAX_2D),
	OCL_VALUE(CL_DEVICE_IMAGE3D_MAX_WIDTH, size_t, CORE_IMAGE_MAX_3D),
	OCL_VALUE(CL_DEVICE_IMAGE3D_MAX_HEIGHT, size_t, CORE_IMAGE_MAX_3D),
	OCL_VALUE(CL_DEVICE_IMAGE3D_MAX_DEPTH, size_t, CORE_IMAGE_MAX_3D),
	OCL_VALUE(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, size_t, CORE_IMAGE_MAX_BUFFER),
	OCL_VALUE(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, size_t, CORE_IMAGE_MAX_LAYERS),
};

static const struct ocl_answer absent[] = {
	/* Pipes */
	OCL_VALUE(CL_DEVICE_PIPE_SUPPORT, cl_bool, CL_FALSE),
	OCL_VALUE(CL_DEVICE_MAX_PIPE_ARGS, cl_uint, 0),
	OCL_VALUE(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, cl_uint, 0),
	OCL_VALUE(CL_DEVICE_PIPE_MAX_PACKET_SIZE, cl_uint, 0),
	/* Queues on the device */
	OCL_VALUE(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, cl_bitfield, 0),
	OCL_VALUE(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, cl_bitfield, 0),
	OCL_VALUE(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, cl_uint, 0),
	OCL_VALUE(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, cl_uint, 0),
	OCL_VALUE(CL_DEVICE_MAX_ON_DEVICE_QUEUES, cl_uint, 0),
	OCL_VALUE(CL_DEVICE_MAX_ON_DEVICE_EVENTS, cl_uint, 0),
	/* Affinity domains */
	OCL_VALUE(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, cl_bitfield, 0),
	OCL_VALUE(CL_DEVICE_AFFINITY_DOMAINS_EXT, cl_device_partition_property_ext, 0),
	/* Built-in kernels */
	OCL_TEXT(CL_DEVICE_BUILT_IN_KERNELS, ""),
	OCL_EMPTY(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION),
	/* The rest */
	OCL_VALUE(CL_DEVICE_LUID_VALID_KHR, cl_bool, CL_FALSE),
	OCL_ARRAY(CL_DEVICE_LUID_KHR, no_luid, ARRAY_SIZE(no_luid)),
	OCL_VALUE(CL_DEVICE_NODE_MASK_KHR, cl_uint, 0),
	OCL_VALUE(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, cl_bool, CL_FALSE),
	OCL_VALUE(CL_DEVICE_ERROR_CORRECTION_SUPPORT, cl_bool, CL_FALSE),
	OCL_TEXT(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "v0000-01-01-00"),
};

static cl_uint native_width(const struct core_device *core, size_t element_size)
{
	const size_t width = core->vector_bytes / element_size;

	/* OpenCL C has no wider vector than 16. */
	return width > 16 ? 16 : width ?: 1;
}

static cl_int reply_partition(const struct ocl_call *call, const struct ocl_query *query,
			      cl_device_id device, uint32_t units)
{
	static const cl_device_partition_property none[1];
	static const cl_device_partition_property ways[] = { CL_DEVICE_PARTITION_EQUALLY,
							     CL_DEVICE_PARTITION_BY_COUNTS };
	static const cl_device_partition_property old_ways[] = {
		CL_DEVICE_PARTITION_EQUALLY_EXT, CL_DEVICE_PARTITION_BY_COUNTS_EXT
	};
	const bool divides = units > 1;
	const size_t way_count = divides ? ARRAY_SIZE(ways) : 1;
	const struct ocl_answer answers[] = {
		OCL_VALUE(CL_DEVICE_PARENT_DEVICE, cl_device_id, device->parent),
		OCL_VALUE(CL_DEVICE_PARENT_DEVICE_EXT, cl_device_id, device->parent),
		OCL_VALUE(CL_DEVICE_REFERENCE_COUNT, cl_uint, device->object.retained),
		OCL_VALUE(CL_DEVICE_REFERENCE_COUNT_EXT, cl_uint, device->object.retained),
		OCL_VALUE(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, cl_uint, divides ? units : 0),
		OCL_ARRAY(CL_DEVICE_PARTITION_PROPERTIES, divides ? ways : none, way_count),
		OCL_ARRAY(CL_DEVICE_PARTITION_TYPES_EXT, divides ? old_ways : none, way_count),
		OCL_ARRAY(CL_DEVICE_PARTITION_TYPE, device->partition, device->partition_length),
		OCL_ARRAY(CL_DEVICE_PARTITION_STYLE_EXT, device->parent ? device->partition : none,
			  device->partition_length ?: 1),
	};

	return ocl_reply_from(call, query, answers);
}

static cl_int reply_from_core(const struct ocl_call *call, const struct ocl_query *query,
			      cl_device_id device, const struct core_device *core)
{
	const size_t sizes[] = { core->max_group_size, core->max_group_size,
				 core->max_group_depth };
	const struct ocl_answer answers[] = {
		OCL_VALUE(CL_DEVICE_PLATFORM, cl_platform_id, device->platform),
		OCL_TEXT(CL_DEVICE_NAME, core->name),
		OCL_TEXT(CL_DEVICE_VENDOR, core->vendor),
		OCL_ARRAY(CL_DEVICE_UUID_KHR, core->uuid, CL_UUID_SIZE_KHR),
		OCL_ARRAY(CL_DRIVER_UUID_KHR, core->driver_uuid, CL_UUID_SIZE_KHR),
		OCL_ARRAY(CL_DEVICE_MAX_WORK_ITEM_SIZES, sizes, ARRAY_SIZE(sizes)),
		OCL_VALUE(CL_DEVICE_VENDOR_ID, cl_uint, core->vendor_id),
		OCL_VALUE(CL_DEVICE_TYPE, cl_device_type, ocl_device_type(core)),
		OCL_VALUE(CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint, core->units),
		OCL_VALUE(CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint, core->clock_mhz),
		OCL_VALUE(CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t, core->max_group_size),
		OCL_VALUE(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t,
			  core->group_multiple),
		OCL_VALUE(CL_DEVICE_MAX_PARAMETER_SIZE, size_t, core->max_arg_bytes),
		OCL_VALUE(CL_DEVICE_MAX_CONSTANT_ARGS, cl_uint,
			  core->max_arg_bytes / sizeof(void *)),
		OCL_VALUE(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, cl_ulong, core->max_alloc_bytes),
		OCL_VALUE(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong, core->max_alloc_bytes),
		OCL_VALUE(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, size_t, core->max_alloc_bytes),
		OCL_VALUE(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, size_t,
			  core->max_alloc_bytes),
		OCL_VALUE(CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint, core->memory_align * 8),
		OCL_VALUE(CL_DEVICE_GLOBAL_MEM_SIZE, cl_ulong, core->memory_bytes),
		OCL_VALUE(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, cl_uint,
			  core->cache_bytes ? CL_READ_WRITE_CACHE : CL_NONE),
		OCL_VALUE(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, cl_ulong, core->cache_bytes),
		OCL_VALUE(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, cl_uint, core->cache_line_bytes),
		OCL_VALUE(CL_DEVICE_LOCAL_MEM_TYPE, cl_uint,
			  core->has_dedicated_local_memory ? CL_LOCAL : CL_GLOBAL),
		OCL_VALUE(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong, core->local_bytes),
		OCL_VALUE(CL_DEVICE_HOST_UNIFIED_MEMORY, cl_bool, core->shares_host_memory),
		OCL_VALUE(CL_DEVICE_PROFILING_TIMER_RESOLUTION, size_t, core->timer_resolution_ns),
		OCL_VALUE(CL_DEVICE_SINGLE_FP_CONFIG, cl_bitfield,
			  IEEE_754 | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT |
				  (core->has_fma ? CL_FP_FMA : 0)),
		VECTOR_WIDTHS(CHAR, native_width(core, sizeof(cl_char))),
		VECTOR_WIDTHS(SHORT, native_width(core, sizeof(cl_short))),
		VECTOR_WIDTHS(INT, native_width(core, sizeof(cl_int))),
		VECTOR_WIDTHS(LONG, native_width(core, sizeof(cl_long))),
		VECTOR_WIDTHS(HALF, native_width(core, sizeof(cl_half))),
		VECTOR_WIDTHS(FLOAT, native_width(core, sizeof(cl_float))),
		VECTOR_WIDTHS(DOUBLE, native_width(core, sizeof(cl_double))),
	};
	const struct ocl_answer *answer = ocl_find_answer(query, answers, ARRAY_SIZE(answers));

	return answer ? ocl_reply(call, query, answer) :
			reply_partition(call, query, device, core->gpu ? 1 : core->units);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
		       size_t *size_ret)
{
	const struct ocl_query *query = OCL_QUERY(name, size, value, size_ret);
	struct ocl_call call = OCL_QUERY_CALL;
	const struct ocl_answer *answer;
	const struct core_device *core;
	cl_int err = ocl_open_device(&call, device, &core);

	if (err)
		return err;
	answer = core->gpu ? ocl_find_gpu_answer(query) : NULL;
	if (!answer)
		answer = ocl_find_answer(query, offered, ARRAY_SIZE(offered));
	if (!answer)
		answer = ocl_find_answer(query, absent, ARRAY_SIZE(absent));
	return answer ? ocl_reply(&call, query, answer) :
			reply_from_core(&call, query, device, core);
}
